import * as Bytes from "effect/Bytes"
import { boundaryBefore, ESC } from "../output/utf8.ts"
import type { Work } from "../runtime/slices.ts"
import type { ShowLine } from "./lineText.ts"
import type { Listing, Reader } from "./Listing.ts"
import { linesOf } from "./scan.ts"

/** A line of redraws may clean down to a few words, so this much of it is gathered before giving up on it. */
const MIN_GATHERED = 1024 * 1024

interface Gathered {
  readonly number: number
  readonly startByte: number
  readonly parts: Array<Uint8Array>
  size: number
}

export interface Range {
  readonly startLine: number
  readonly startByte: number
  readonly maxLines: number
}

/** Lists consecutive lines. One that is longer than the whole page is cut, and the next page goes on inside it. */
export const rangeReader = (listing: Listing, range: Range, show: ShowLine): Reader => {
  let line: Gathered | undefined

  function* list(
    { number, startByte, parts }: Gathered,
    state: "whole" | "goes on" | "ends at a gap"
  ): Work<"stop" | undefined> {
    line = undefined
    if (listing.lines.length >= range.maxLines) return listing.stopAt(number, startByte)
    const place = { number, ...(startByte > 0 && { startByte }) }
    const bytes = Bytes.concat(parts)
    const all = yield* show(bytes)
    if (state !== "goes on" && listing.fits(all.text)) {
      listing.add({ ...place, text: all.text, ...(state !== "whole" && { cut: true }) }, all.note)
      return undefined
    }
    if (listing.lines.length > 0) return listing.stopAt(number, startByte)
    const length = yield* longestFit(bytes, listing, show)
    const { text, note } = yield* show(bytes.subarray(0, length))
    listing.add({ ...place, text, ...(length < bytes.length && { cut: true }) }, note)
    return length < bytes.length || state === "goes on" ? listing.stopAt(number, startByte + length) : undefined
  }

  function* gather(number: number, column: number, bytes: Uint8Array, cut: boolean): Work<"stop" | undefined> {
    const skip = number === range.startLine ? Math.max(0, range.startByte - column) : 0
    if (number < range.startLine || (cut && skip >= bytes.length)) return undefined
    const follows = line?.number === number && line.startByte + line.size === column
    if (line !== undefined && !follows && (yield* list(line, "ends at a gap")) === "stop") return "stop"
    line ??= { number, startByte: column + skip, parts: [], size: 0 }
    line.parts.push(bytes.subarray(skip))
    line.size += bytes.length - skip
    if (!cut) return yield* list(line, "whole")
    return line.size > Math.max(MIN_GATHERED, listing.room) ? yield* list(line, "goes on") : undefined
  }

  return {
    *visit(block) {
      if (block.end.line < range.startLine) return undefined
      for (const [number, part] of linesOf(block)) {
        if ((yield* gather(number, block.start.column, part, block.cut)) === "stop") return "stop"
        yield
      }
      return undefined
    },
    *end() {
      if (line !== undefined) yield* list(line, "ends at a gap")
    }
  }
}

/** How much of a line to show: at least a character, and no half of an escape sequence. */
function* longestFit(bytes: Uint8Array, listing: Listing, show: ShowLine): Work<number> {
  for (let limit = listing.room; ; limit = Math.floor(limit / 2)) {
    const end = boundaryBefore(bytes, Math.min(bytes.length, Math.max(limit, 4)))
    const escape = bytes.lastIndexOf(ESC, end)
    const length = escape > 0 && end - escape < 64 ? escape : end || bytes.length
    if (limit <= 4 || listing.fits((yield* show(bytes.subarray(0, length))).text)) return length
  }
}
