import * as Effect from "effect/Effect"
import type { ProcessInput } from "@unified-exec/core/ProcessBackend"
import { writeSync } from "node:fs"
import { errorCode } from "../os/errors.ts"
import { discardUnreadInput, hasUnreadInput, isCanonical } from "../os/termios.ts"
import { realSleep } from "../os/time.ts"

const CTRL_C = Uint8Array.of(0x03)
const CTRL_D = Uint8Array.of(0x04)

/** Line feed, carriage return, Ctrl-C and Ctrl-D: each empties the line that the terminal is holding. */
const endsLine = (byte: number): boolean => byte === 0x0a || byte === 0x0d || byte === 0x03 || byte === 0x04

/** A little under what a terminal in canonical mode holds of one line. It silently drops the rest. */
const MAX_LINE = process.platform === "linux" ? 4000 : 1000

/** A longer line goes in pieces. Two must fit, since the mode may turn canonical just after one was typed. */
const PIECE = MAX_LINE / 2

/** A terminal that is not ready is tried again at doubling intervals up to this many milliseconds. */
const MAX_BACKOFF = 50

/** A reader that is also busy never shows as one, so a long line waits only this many milliseconds for it. */
const READER_PATIENCE = 3000

export interface Terminal {
  readonly master: number
  /** `undefined` once the terminal takes no more input. Its descriptors may then belong to other files. */
  readonly slave: () => number | undefined
  /** Whether a program is waiting to read, or there is no telling. */
  readonly hasReader: () => boolean
}

export interface Keyboard extends ProcessInput {
  readonly interrupt: Effect.Effect<void>
  /** The program is known to have taken all input. */
  readonly allRead: () => void
}

export const makeKeyboard = ({ master, slave, hasReader }: Terminal): Keyboard => {
  /** Bytes typed since the line was last emptied. */
  let column = 0
  let perhapsUnread = 0

  const holds = (question: (slave: number) => boolean): boolean => {
    const fd = slave()
    return fd !== undefined && question(fd)
  }

  /** How many bytes the terminal took, or `undefined` if it will take no more. */
  const offer = (bytes: Uint8Array): number | undefined => {
    if (slave() === undefined) return undefined
    try {
      return writeSync(master, bytes)
    } catch (error) {
      return errorCode(error) === "EAGAIN" ? 0 : undefined
    }
  }

  /** Gives whether the terminal took it all. */
  const type = Effect.fnUntraced(function* (bytes: Uint8Array, onTaken?: (count: number) => void) {
    for (let rest = bytes, backoff = 0; rest.length > 0;) {
      const taken = offer(rest)
      if (taken === undefined) return false
      const lastEnd = rest.subarray(0, taken).findLastIndex(endsLine)
      column = lastEnd === -1 ? column + taken : taken - lastEnd - 1
      perhapsUnread += taken
      onTaken?.(taken)
      rest = rest.subarray(taken)
      backoff = taken > 0 ? 1 : longer(backoff)
      if (rest.length > 0) yield* realSleep(backoff)
    }
    return true
  })

  /** What was typed earlier may start a program that changes the mode, so each piece waits until that has been read. */
  const typePiece = Effect.fnUntraced(function* (
    piece: Uint8Array,
    onTaken: (count: number) => void,
    patientUntil: number
  ) {
    yield* Effect.yieldNow
    yield* waitWhile(() => holds(hasUnreadInput))
    // An unread Ctrl-D would turn into a NUL, if a program that is still starting went into raw mode.
    const mustHandOver = (): boolean => column + piece.length > MAX_LINE && holds(isCanonical)
    yield* waitWhile(() => mustHandOver() && !hasReader() && performance.now() < patientUntil)
    if (!holds(isCanonical)) column = 0
    if (column + piece.length <= MAX_LINE) return yield* type(piece, onTaken)
    // Ctrl-D hands the program the line so far. On an empty line it would be EOF, so a byte goes first.
    yield* type(piece.subarray(0, 1), onTaken)
    yield* type(CTRL_D)
    return yield* type(piece.subarray(1), onTaken)
  })

  return {
    write: Effect.fnUntraced(function* (bytes, onTaken) {
      const patientUntil = performance.now() + READER_PATIENCE
      for (const { part, isPiece } of splitLongLines(bytes, column)) {
        // Asked first, because the program may leave raw mode as soon as it has read this.
        const isRaw = !holds(isCanonical)
        if (!(yield* isPiece ? typePiece(part, onTaken, patientUntil) : type(part, onTaken))) return
        if (isRaw && !isPiece) column = 0
      }
    }),
    end: Effect.gen(function* () {
      // After an unfinished line, the first Ctrl-D only hands that over.
      if (column > 0 && holds(isCanonical)) yield* type(CTRL_D)
      yield* type(CTRL_D)
    }),
    interrupt: Effect.sync(() => {
      const fd = slave()
      // Behind a full terminal, Ctrl-C would never be seen.
      if (fd !== undefined && perhapsUnread >= MAX_LINE) discardUnreadInput(fd)
      offer(CTRL_C)
      column = perhapsUnread = 0
    }),
    allRead: () => void (perhapsUnread = 0)
  }
}

const longer = (backoff: number): number => Math.min(MAX_BACKOFF, Math.max(1, backoff * 2))

const waitWhile = Effect.fnUntraced(function* (holds: () => boolean) {
  for (let backoff = 1; holds(); backoff = longer(backoff)) yield* realSleep(backoff)
})

/** Gives runs of short lines whole, and each long line in pieces. The first line has `column` bytes already. */
function* splitLongLines(bytes: Uint8Array, column: number): Generator<{ part: Uint8Array; isPiece: boolean }> {
  let given = 0
  for (let start = -column, end = 0; end <= bytes.length; end++) {
    if (end < bytes.length && !endsLine(bytes[end] ?? 0)) continue
    if (end - start > MAX_LINE) {
      if (start > given) yield { part: bytes.subarray(given, start), isPiece: false }
      for (let at = Math.max(start, 0); at < end; at += PIECE) {
        yield { part: bytes.subarray(at, Math.min(end, at + PIECE)), isPiece: true }
      }
      given = end
    }
    start = end + 1
  }
  if (given < bytes.length) yield { part: bytes.subarray(given), isPiece: false }
}
