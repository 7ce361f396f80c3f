import * as Effect from "effect/Effect"
import type { ProcessInput } from "@unified-exec/core/ProcessBackend"
import { writeSync } from "node:fs"
import { runChild } from "../children.ts"
import { errorCode, realSleep } from "../os.ts"

const CTRL_C = Uint8Array.of(0x03)
const CTRL_D = Uint8Array.of(0x04)

/** Line feed, carriage return, Ctrl-C and Ctrl-D: each empties the line that the terminal is holding. */
const ENDS_LINE = new Set([0x0a, 0x0d, 0x03, 0x04])

/** A little under what a terminal in canonical mode holds of one line. It silently drops the rest. */
const MAX_LINE = process.platform === "linux" ? 4000 : 1000

/** A full terminal is tried again at doubling intervals up to this many milliseconds. */
const MAX_BACKOFF = 50

export interface Line {
  readonly master: number
  /** The slave's path. */
  readonly path: string
  readonly isOpen: () => boolean
  readonly beforeWrite: () => void
  readonly discardUnread: () => void
}

export interface Keyboard extends ProcessInput {
  readonly interrupt: Effect.Effect<void>
  /** The program is known to have taken all input. */
  readonly allRead: () => void
}

export const makeKeyboard = ({ master, path, isOpen, beforeWrite, discardUnread }: Line): Keyboard => {
  /** Bytes typed since the line was last emptied. */
  let column = 0
  let perhapsUnread = 0

  /** How many bytes the terminal took, or `undefined` if it will take no more. */
  const offer = (bytes: Uint8Array): number | undefined => {
    if (!isOpen()) return undefined
    try {
      return writeSync(master, bytes)
    } catch (error) {
      return errorCode(error) === "EAGAIN" ? 0 : undefined
    }
  }

  const type = Effect.fnUntraced(function* (bytes: Uint8Array, onTaken?: (count: number) => void) {
    for (let rest = bytes, backoff = 0; rest.length > 0;) {
      if (backoff <= 1) beforeWrite()
      const taken = offer(rest)
      if (taken === undefined) return false
      const lastEnd = rest.subarray(0, taken).findLastIndex((byte) => ENDS_LINE.has(byte))
      column = lastEnd === -1 ? column + taken : taken - lastEnd - 1
      perhapsUnread += taken
      onTaken?.(taken)
      rest = rest.subarray(taken)
      backoff = taken > 0 ? 1 : Math.min(MAX_BACKOFF, Math.max(1, backoff * 2))
      if (rest.length > 0) yield* realSleep(backoff)
    }
    return true
  })

  /** How much can be typed before a line would overflow. */
  const fitting = (bytes: Uint8Array): number => {
    let length = column
    const overflow = bytes.findIndex((byte) => (length = ENDS_LINE.has(byte) ? 0 : length + 1) > MAX_LINE)
    return overflow === -1 ? bytes.length : overflow
  }

  return {
    write: Effect.fnUntraced(function* (bytes, onTaken) {
      // Asking takes a few milliseconds, and short whole lines are typed alike in either mode.
      const isSimple = fitting(bytes) === bytes.length && ENDS_LINE.has(bytes.at(-1) ?? 0)
      if (isSimple || !(yield* isCanonical(path))) {
        yield* type(bytes, onTaken)
        column = 0
        return
      }
      for (let rest = bytes; rest.length > 0;) {
        const piece = rest.subarray(0, fitting(rest))
        rest = rest.subarray(piece.length)
        // Ctrl-D hands the program the line so far.
        if (!(yield* type(piece, onTaken)) || (rest.length > 0 && !(yield* type(CTRL_D)))) return
      }
    }),
    end: Effect.gen(function* () {
      // After an unfinished line, the first Ctrl-D only hands that over.
      if (column > 0 && (yield* isCanonical(path))) yield* type(CTRL_D)
      yield* type(CTRL_D)
    }),
    interrupt: Effect.sync(() => {
      // Behind a full terminal, Ctrl-C would never be seen.
      if (perhapsUnread >= MAX_LINE) discardUnread()
      beforeWrite()
      offer(CTRL_C)
      column = perhapsUnread = 0
    }),
    allRead: () => void (perhapsUnread = 0)
  }
}

const isCanonical = Effect.fnUntraced(function* (path: string): Effect.fn.Return<boolean> {
  let settings = ""
  const args = [process.platform === "linux" ? "-F" : "-f", path, "-a"]
  yield* Effect.ignore(
    runChild("stty", args, ["ignore", "pipe", "ignore"], ({ stdout }) =>
      stdout?.on("data", (text: Buffer) => (settings += text.toString()))
    )
  )
  // If there is no telling, a stray Ctrl-D in raw input is easier to notice than a line that was cut.
  return !/\s-icanon\b/.test(settings)
})
