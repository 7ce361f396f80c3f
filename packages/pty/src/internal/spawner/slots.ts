/** Effect's several ways to configure a command's descriptors, as one list. */
import * as Effect from "effect/Effect"
import type { PlatformError } from "effect/PlatformError"
import * as ChildProcess from "effect/process/ChildProcess"
import * as Sink from "effect/Sink"
import * as Stream from "effect/Stream"
import { badArgument } from "./errors.ts"

export type Bytes = Stream.Stream<Uint8Array, PlatformError>

export interface Input {
  readonly source?: Bytes | undefined
  readonly endOnDone?: boolean | undefined
}

export interface Output {
  readonly sink?: Sink.Sink<Uint8Array, Uint8Array, never, PlatformError> | undefined
}

/** A descriptor of the host's, or a channel to the host in one or both directions. With neither it is `/dev/null`. */
export interface Slot {
  readonly inherits?: number
  readonly input?: Input
  readonly output?: Output
}

const named = (how: string | number, fd: number, piped: Slot): Slot =>
  typeof how === "number" ? { inherits: how } : how === "inherit" ? { inherits: fd } : how === "ignore" ? {} : piped

const stdinSlot = (given: ChildProcess.CommandOptions["stdin"] = "pipe"): Slot => {
  const config: ChildProcess.StdinConfig =
    typeof given !== "object" || Stream.isStream(given) ? { stream: given } : given
  const { stream, endOnDone } = config
  return typeof stream === "object"
    ? { input: { source: stream, endOnDone } }
    : named(stream, 0, { input: { endOnDone } })
}

const outputSlot = (fd: number, given: ChildProcess.CommandOptions["stdout"] = "pipe"): Slot => {
  const how = typeof given !== "object" || Sink.isSink(given) ? given : (given.stream ?? "pipe")
  return typeof how === "object" ? { output: { sink: how } } : named(how, fd, { output: {} })
}

const additionalSlot = (config: ChildProcess.AdditionalFdConfig): Slot =>
  typeof config === "number"
    ? { inherits: config }
    : {
        ...(config.type !== "output" && { input: { source: config.stream } }),
        ...(config.type !== "input" && { output: { sink: config.sink } })
      }

export const slotsOf = (options: ChildProcess.CommandOptions): Effect.Effect<ReadonlyArray<Slot>, PlatformError> => {
  const slots: Array<Slot | undefined> = [
    stdinSlot(options.stdin),
    outputSlot(1, options.stdout),
    outputSlot(2, options.stderr)
  ]
  for (const [name, config] of Object.entries(options.additionalFds ?? {})) {
    const fd = ChildProcess.parseFdName(name)
    if (fd !== undefined) slots[fd] = additionalSlot(config)
  }
  const invalid = slots
    .map((slot) => slot?.inherits ?? 0)
    .find((fd) => fd !== undefined && !(Number.isInteger(fd) && fd >= 0))
  return invalid === undefined
    ? Effect.succeed(Array.from(slots, (slot) => slot ?? {}))
    : Effect.fail(badArgument(`${invalid} is no file descriptor`))
}

/** The same, with this stream as one descriptor's input. */
export const feeding = (slots: ReadonlyArray<Slot>, fd: number, source: Bytes): Array<Slot> => {
  const fed = Array.from({ length: Math.max(slots.length, fd + 1) }, (_, index) => slots[index] ?? {})
  const { input, output } = fed[fd] ?? {}
  return fed.with(fd, { input: { ...input, source }, ...(input && output && { output }) })
}
