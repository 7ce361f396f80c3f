/** The conditions that go by what a command's processes do: `Until.listening` and `Until.quiet`. */
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type { Activity, Listener } from "../../ProcessBackend.ts"
import type { WaitEnd } from "../../Reply.ts"
import type { Address } from "../../SessionInfo.ts"
import { readRuns } from "../output/Excerpt.ts"
import { decode } from "../output/utf8.ts"
import { deliverPending } from "../runtime/clock.ts"
import { isUnchangedSince, type StartWatch, type Watched } from "./Watch.ts"

/** All times are in milliseconds. A short command is over before the first reading. */
const FIRST_READING = 250
const INTERVAL = 500

/** Only the time of the latest output counts, so a flood is looked at this seldom. */
const OUTPUT_INTERVAL = 25

/** How long a server must rest before it counts as ready, and any other command before it counts as quiet. */
const READY_AFTER = 1000
const QUIET_AFTER = 10_000

/** Idle runtimes and watchers that poll stay under these. */
const MAX_IDLE_CPU_SHARE = 0.05
const MAX_IDLE_BYTES = 4096

/** The kernel picks ports from here up. */
const FIRST_EPHEMERAL_PORT = 32_768

/** A server names its port within this many bytes of the end of its output. */
const RECENT_OUTPUT = 16 * 1024

const UNKNOWN: Activity = { cpuTime: 0, bytesWritten: 0, listening: [], isSleeping: false, readsStdin: false }

const hasWorked = (before: Activity, after: Activity, elapsed: number): boolean =>
  Math.abs(after.cpuTime - before.cpuTime) > elapsed * MAX_IDLE_CPU_SHARE ||
  Math.abs(after.bytesWritten - before.bytesWritten) > MAX_IDLE_BYTES

export interface Wanted {
  readonly listening: boolean
  readonly quiet: boolean
}

export const watchActivity = (wanted: Wanted): StartWatch =>
  Effect.fnUntraced(function* (watched) {
    const { output, flow, clock, reported } = watched
    const held = yield* Deferred.make<WaitEnd>()
    let listeners: ReadonlyArray<Listener> = []
    let seen = output.end
    let printedAt = yield* clock.now

    const follow = Effect.gen(function* (): Effect.fn.Return<WaitEnd> {
      let last: { readonly activity: Activity; readonly time: number } | undefined
      let changedAt = printedAt
      let sleptAt = printedAt
      for (let due = printedAt + FIRST_READING; ; due = (last?.time ?? due) + INTERVAL) {
        yield* clock.sleepUntil(due)
        const activity = yield* watched.activity ?? Effect.succeed(UNKNOWN)
        yield* deliverPending
        const time = yield* clock.now
        const untold = activity.listening.filter(({ socket }) => !reported.sockets.includes(socket))
        const hasChanged = last === undefined || hasWorked(last.activity, activity, time - last.time)
        if (hasChanged || untold.length !== listeners.length) changedAt = time
        if (activity.isSleeping) sleptAt = time
        // A program is not silent while its output is held back.
        if (output.end > seen || flow.isHeld()) printedAt = time
        listeners = untold
        last = { activity, time }

        const times = { idle: time - changedAt, silent: time - printedAt, awake: time - sleptAt }
        if (wanted.listening && untold.length > 0 && (yield* isReady(watched, untold, times))) return "listening"
        if (!wanted.quiet) continue
        if (activity.readsStdin && !isUnchangedSince(reported.prompt, watched)) return "input"
        const isQuiet = Math.min(times.idle, times.silent, times.awake) >= QUIET_AFTER
        if (isQuiet && !isUnchangedSince(reported.quiet, watched)) return "quiet"
      }
    })
    yield* Effect.forkScoped(Deferred.complete(held, follow))

    return {
      inSilence: Deferred.await(held),
      listeners: () => listeners,
      read: Effect.fnUntraced(function* (end) {
        if (end > seen) printedAt = yield* clock.now
        seen = end
        const reason = (yield* Deferred.isDone(held)) ? yield* Deferred.await(held) : undefined
        return { offset: end, reason, nextReadAfter: OUTPUT_INTERVAL }
      })
    }
  })

/**
 * Tests open ports too, and so does `server & sleep 2; curl …`. So a port that the kernel picked and no one printed, or one
 * beside a sleep, takes as long as silence does. So does a server that never stops logging.
 */
const isReady = Effect.fnUntraced(function* (
  { output }: Pick<Watched, "output">,
  addresses: ReadonlyArray<Address>,
  { idle, silent, awake }: Readonly<Record<"idle" | "silent" | "awake", number>>
): Effect.fn.Return<boolean> {
  if (idle < READY_AFTER) return false
  const { last } = yield* readRuns(output, { from: Math.max(0, output.end - RECENT_OUTPUT), to: output.end })
  const printed = decode(last)
  const isForCaller = addresses.some(({ port }) => port < FIRST_EPHEMERAL_PORT || printed.includes(String(port)))
  if (!isForCaller) return Math.min(idle, silent) >= QUIET_AFTER
  return idle >= QUIET_AFTER || Math.min(silent, awake) >= READY_AFTER
})
