import * as Bytes from "effect/Bytes"
import * as Effect from "effect/Effect"
import { boundaryBefore, LF } from "../output/utf8.ts"
import { advance, type Position } from "../output/Position.ts"
import type { Output } from "../output/Output.ts"
import { runInSlices, type Work } from "../runtime/slices.ts"

export interface Stretch {
  /** Offsets in the output. Scanning begins earlier, with the piece that `start` is in. */
  readonly start: number
  readonly end: number
  /** The most that is worked on between two turns of the event loop. */
  readonly blockBytes?: number | undefined
}

/** Whole lines, or a part of one line that is longer than a block or next to a gap. */
export interface Block {
  readonly start: Position
  readonly end: Position
  readonly bytes: Uint8Array
  /** The line goes on after this block. */
  readonly cut: boolean
}

/** Shows `visit` what is kept of a stretch of output, until it answers "stop". */
export const scan = Effect.fnUntraced(function* (
  output: Output,
  { start: offset, end: endOffset, blockBytes = 64 * 1024 }: Stretch,
  visit: (block: Block) => Work<"stop" | undefined>
): Effect.fn.Return<void> {
  let start: Position = { offset: -1, line: 0, column: 0 }
  let bytes: Uint8Array = new Uint8Array(0)

  const stopsAfter = (length: number, cut: boolean): Effect.Effect<boolean> => {
    const block = bytes.subarray(0, length)
    const end = advance(start, block)
    const work = visit({ start, end, bytes: block, cut })
    start = end
    bytes = bytes.subarray(length)
    return Effect.map(runInSlices(work), (answer) => answer === "stop")
  }

  for (let next = offset; next < endOffset;) {
    const piece = yield* output.read(next, (lent) => ({ start: lent.start, bytes: new Uint8Array(lent.bytes) }))
    const wanted = piece.bytes.subarray(0, Math.max(0, endOffset - piece.start.offset))
    if (start.offset >= 0 && piece.start.offset <= next) {
      bytes = Bytes.concat([bytes, wanted.subarray(next - piece.start.offset)])
    } else {
      if (bytes.length > 0 && (yield* stopsAfter(bytes.length, true))) return
      start = piece.start
      bytes = wanted
    }
    next = piece.start.offset + piece.bytes.length

    while (true) {
      // The rest of a line that is already cut gets a block of its own.
      const window = bytes.subarray(0, blockBytes)
      const lineEnd = 1 + (start.column > 0 ? window.indexOf(LF) : window.lastIndexOf(LF))
      if (lineEnd === 0 && bytes.length <= blockBytes) break
      if (yield* stopsAfter(lineEnd || boundaryBefore(window), lineEnd === 0)) return
      yield* Effect.yieldNow
    }
  }
  if (bytes.length > 0) yield* stopsAfter(bytes.length, false)
})

/** The lines of a block with their numbers, and without their line feeds. An array of them would outlive the young heap. */
export function* linesOf({ start: { line }, bytes }: Block): Generator<readonly [number: number, bytes: Uint8Array]> {
  for (let start = 0, number = line; start < bytes.length; number++) {
    const found = bytes.indexOf(LF, start)
    const end = found === -1 ? bytes.length : found
    yield [number, bytes.subarray(start, end)]
    start = end + 1
  }
}
