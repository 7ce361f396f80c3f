/** What the calls give back. */
import * as Schema from "effect/Schema"

export const SessionId = Schema.Int
export type SessionId = typeof SessionId.Type

/** A shell line, or an argument vector that no shell parses. */
export const Command = Schema.Union([Schema.String, Schema.Array(Schema.String)])
export type Command = typeof Command.Type

export const Running = Schema.TaggedStruct("Running", {})

/** Death by a signal has the code 128 + its number, and a timeout has 124. */
export const Exited = Schema.TaggedStruct("Exited", {
  code: Schema.Int,
  signal: Schema.optionalKey(Schema.String),
  timedOut: Schema.optionalKey(Schema.Literal(true))
})
export type Exited = typeof Exited.Type

export const Failed = Schema.TaggedStruct("Failed", { code: Schema.Literal(-1), message: Schema.String })

export const Status = Schema.Union([Running, Exited])
export type Status = typeof Status.Type

/** How a command ended. */
export const Outcome = Schema.Union([Exited, Failed])
export type Outcome = typeof Outcome.Type

/** Why a wait ended. */
export const WaitEnd = Schema.Literals(["exit", "deadline", "input", "pattern", "idle"])
export type WaitEnd = typeof WaitEnd.Type

/** Something that the text alone would not tell its reader. */
export const Note = Schema.TaggedUnion({
  /** The deadline was not the one asked for. */
  WaitClamped: { requested: Schema.Duration, used: Schema.Duration },
  /** Input that the program has not taken yet. It stays queued. */
  InputQueued: { bytes: Schema.Int },
  /** Input that will never arrive, because of Ctrl-C, an exit or a closed stdin. */
  InputDropped: { bytes: Schema.Int },
  /** The command has exited, but processes that it started still hold its output. */
  OutputHeld: {},
  /** Redraws hid some text. */
  Folded: {},
  NotUtf8: {},
  Binary: {},
  /** The text ends with the terminal's screen, in place of the redraws that made it. */
  Screen: {}
})
export type Note = typeof Note.Type

/** The part of a text that stands for omitted output: `text.slice(start, end)` replaces `bytes` bytes. */
export const Gap = Schema.Struct({ start: Schema.Int, end: Schema.Int, bytes: Schema.Int })
export type Gap = typeof Gap.Type

export const Reply = Schema.Struct({
  id: SessionId,
  chunkId: Schema.String,
  wallTime: Schema.Duration,
  status: Status,
  ended: WaitEnd,
  /** What a person would have read since the last reply. */
  text: Schema.String,
  gap: Schema.optionalKey(Gap),
  /** The raw bytes since the last reply, with a marker line where some were omitted. */
  output: Schema.Uint8Array,
  omitted: Schema.Int,
  /** A quarter of all the bytes, omitted ones included. */
  tokens: Schema.Int,
  /** How much of the session's output `readLog` can give. */
  log: Schema.Literals(["complete", "incomplete", "off"]),
  notes: Schema.Array(Note)
})
export type Reply = typeof Reply.Type

export const SessionInfo = Schema.Struct({
  id: SessionId,
  pid: Schema.Int,
  command: Command,
  cwd: Schema.String,
  tty: Schema.Boolean,
  age: Schema.Duration,
  unreadBytes: Schema.Int,
  status: Schema.Union([Running, Exited, Failed]),
  /** The command has ended, and processes that it started live on. */
  background: Schema.Boolean
})
export type SessionInfo = typeof SessionInfo.Type

/** A terminal as it looks now. The cursor's row and column count from 1. */
export const Screen = Schema.Struct({
  text: Schema.String,
  cursor: Schema.Struct({ row: Schema.Int, col: Schema.Int }),
  cols: Schema.Int,
  rows: Schema.Int,
  /** A full-screen program has switched to the alternate screen. */
  alternate: Schema.Boolean
})
export type Screen = typeof Screen.Type
