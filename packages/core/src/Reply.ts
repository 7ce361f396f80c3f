/** What `exec`, `write` and `poll` give back. */
import * as Schema from "effect/Schema"
import { SessionId } from "./SessionInfo.ts"
import { Status } from "./Status.ts"

/** Why a wait ended. `superseded`: it gave way to another call, as a poll does to a write. */
export const WaitEnd = Schema.Literals(["exit", "deadline", "input", "pattern", "idle", "superseded"])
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
  /** A monitor, such as the sandbox's, has something to say. */
  Remark: { message: Schema.String },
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
