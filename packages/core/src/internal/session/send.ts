import * as Bytes from "effect/Bytes"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { InvalidInput, SessionFinished } from "../../Errors.ts"
import type { WriteRequest } from "../../Request.ts"
import { encode } from "../output/utf8.ts"
import { encodeKeys } from "../terminal/keys.ts"
import type { Session } from "./Session.ts"

const CTRL_C = 0x03

export interface Typed {
  /** `input`, without the keys. */
  readonly text: Uint8Array
  readonly keys: ReadonlyArray<string>
  readonly eof: boolean
}

export const typedBy = ({ input = "", keys = [], eof = false }: WriteRequest): Typed => {
  const plain = Redacted.isRedacted(input) ? Redacted.value(input) : input
  // Bytes are copied, since they may be queued long after the caller has reused them.
  return { text: typeof plain === "string" ? encode(plain) : new Uint8Array(plain), keys, eof }
}

export const isEmpty = ({ text, keys, eof }: Typed): boolean => text.length === 0 && keys.length === 0 && !eof

/** Checks that the session can take this now, and gives the bytes for it. */
export const prepare = Effect.fnUntraced(function* (
  session: Session,
  { text, keys, eof }: Typed
): Effect.fn.Return<{ readonly bytes: Uint8Array; readonly onlyInterrupts: boolean }, InvalidInput | SessionFinished> {
  const { begin, process, input, emulator, dialogue, engine } = session
  if (Deferred.isDoneUnsafe(process.exited)) {
    return yield* new SessionFinished({ id: begin.id, code: (yield* Deferred.await(session.outcome)).code })
  }
  const bytes = Bytes.concat([text, encode(yield* encodeKeys(keys, emulator?.applicationCursor === true))])
  if (bytes.length === 1 && bytes[0] === CTRL_C && !eof) return { bytes, onlyInterrupts: true }

  const refuse = (why: string): InvalidInput => new InvalidInput({ message: `Session ${begin.id} ${why}` })
  if (input === undefined) {
    return yield* refuse("takes no input but Ctrl-C. Start the command with tty: true, or with stdin: true for a pipe.")
  }
  if (dialogue.inputEnded) return yield* refuse("has had its stdin closed by eof, and takes no more input but Ctrl-C.")
  if (keys.length > 0 && emulator === undefined) {
    return yield* refuse("is on a pipe, which has no keys but Ctrl+C. Send text or eof, or start it with tty: true.")
  }
  if (input.queued() + bytes.length > engine.limits.inputBytes) {
    return yield* refuse(
      `cannot queue ${bytes.length} bytes of input behind ${input.queued()}: the limit is ${engine.limits.inputBytes}. ` +
        "Wait for the program to read, or give it a file."
    )
  }
  return { bytes, onlyInterrupts: false }
})

/** Hands input to the process without waiting for it to be read. Runs under the lock. */
export const send = Effect.fnUntraced(function* (
  session: Session,
  typed: Typed,
  callId: string | undefined
): Effect.fn.Return<void, InvalidInput | SessionFinished> {
  const { begin, process, input, emulator, dialogue, engine } = session
  const { bytes, onlyInterrupts } = yield* prepare(session, typed)
  yield* engine.events.publish({
    _tag: "Interaction",
    id: begin.id,
    callId,
    input: Redacted.make(bytes),
    eof: typed.eof
  })
  dialogue.promptAt = undefined

  // On a terminal Ctrl-C goes ahead of whatever is backed up, and drops it, as it does for a person.
  const interrupts = onlyInterrupts || (emulator !== undefined && bytes[0] === CTRL_C)
  if (interrupts) {
    if (input?.isIdle() === false && !dialogue.inputEnded) yield* input.discard
    yield* process.interrupt
  }
  const rest = bytes.subarray(interrupts ? 1 : 0)
  if (rest.length > 0) input?.send(rest)
  if (typed.eof) input?.send("eof")
  // A terminal's EOF is only a keystroke.
  if (typed.eof && emulator === undefined) dialogue.inputEnded = true
}, Effect.uninterruptible)
