/** Every size, time and count that bounds the engine. */
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { InvalidInput } from "./Errors.ts"
import { millis, Time } from "./internal/time.ts"
import { validator } from "./internal/validate.ts"

const KiB = 1024
const MiB = 1024 * KiB

const time = (description: string) => Schema.optional(Time).annotate({ description })

const count = (minimum: number, description: string) =>
  Schema.optional(Schema.Int.check(Schema.isGreaterThanOrEqualTo(minimum))).annotate({ description })

/** Limits as a host gives them. What is left out keeps its default. */
export const LimitOptions = Schema.Struct({
  execWait: time("Wait of the first call"),
  writeWait: time("Wait after writing input"),
  minWait: time("Shortest wait of a first call or a write"),
  maxWait: time("Longest wait of a first call or a write"),
  pollWait: time("Wait of an empty poll"),
  minPollWait: time("Shortest wait of an empty poll"),
  maxPollWait: time("Longest wait of an empty poll"),
  closeWait: time("A call's wait for the output to close after exit"),
  drainGrace: time("How long output after exit still joins the transcript"),
  monitorGrace: time("How long after exit a monitor may still fail its command"),
  killGrace: time("Time between SIGTERM and SIGKILL"),
  replyBytes: count(8, "Output kept by a reply"),
  transcriptBytes: count(8, "Output kept by the transcript"),
  deltaBytes: count(4, "Size of a Delta event"),
  deltaCount: count(0, "Delta events for one command"),
  subscriberBytes: count(1, "Events held for a subscriber that has fallen behind"),
  inputBytes: count(1, "Input queued for one session"),
  logBytes: count(64, "Log of one session"),
  totalLogBytes: count(64, "Logs of all sessions"),
  liveSessions: count(1, "Commands running at once"),
  finishedSessions: count(1, "Finished sessions that stay readable")
})
export type LimitOptions = typeof LimitOptions.Type

/** Limits as the engine uses them: complete, and with times in milliseconds. */
export type Limits = { readonly [Name in keyof LimitOptions]-?: number }

export const defaultLimits: Limits = {
  execWait: 10_000,
  writeWait: 250,
  minWait: 250,
  maxWait: 30_000,
  pollWait: 5_000,
  minPollWait: 5_000,
  maxPollWait: 300_000,
  closeWait: 50,
  drainGrace: 100,
  monitorGrace: 2_000,
  killGrace: 1_000,
  replyBytes: MiB,
  transcriptBytes: MiB,
  deltaBytes: 8 * KiB,
  deltaCount: 10_000,
  subscriberBytes: 16 * MiB,
  inputBytes: 16 * MiB,
  logBytes: 64 * MiB,
  totalLogBytes: 1024 * MiB,
  liveSessions: 64,
  finishedSessions: 64
}

const validate = validator("limits", LimitOptions)

const RANGES = [
  ["minWait", "maxWait"],
  ["minPollWait", "maxPollWait"]
] as const

/** Checks the options and fills in the defaults. */
export const resolveLimits = Effect.fnUntraced(function* (
  options: LimitOptions
): Effect.fn.Return<Limits, InvalidInput> {
  const given = Object.entries<Duration.Input | undefined>(yield* validate(options)).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, typeof value === "number" ? value : millis(value)] as const]
  )
  const limits: Limits = { ...defaultLimits, ...Object.fromEntries(given) }
  for (const [low, high] of RANGES) {
    if (limits[low] > limits[high]) {
      return yield* new InvalidInput({
        message: `Invalid limits: ${low} (${limits[low]} ms) is above ${high} (${limits[high]} ms). Set both.`
      })
    }
  }
  return limits
})
