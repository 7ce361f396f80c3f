import * as Effect from "effect/Effect"
import type { InvalidInput } from "../../Errors.ts"
import type { LogPage, LogRequest } from "../../Log.ts"
import type { LogState, Output } from "../output/Output.ts"
import { runInSlices } from "../runtime/slices.ts"
import { compilePattern } from "../text/Pattern.ts"
import { cleaned, escaped } from "./lineText.ts"
import { Listing } from "./Listing.ts"
import { rangeReader } from "./rangeReader.ts"
import { scan } from "./scan.ts"
import { searchReader } from "./searchReader.ts"

const DEFAULT_PAGE_BYTES = 1024 * 1024

/** Reads the output as it stood at the call, so that a flood cannot keep a search going. */
export const readLog = Effect.fnUntraced(function* (
  output: Output,
  log: LogState,
  request: LogRequest,
  tty: boolean
): Effect.fn.Return<LogPage, InvalidInput> {
  const { startByte = 0, maxLines = Infinity, context = 0, raw = false } = request
  const pattern = request.pattern === undefined ? undefined : yield* compilePattern(request.pattern)
  const end = log.end()
  const totalLines = end.column > 0 ? end.line : end.line - 1
  const asked = request.startLine ?? 1
  const startLine = Math.max(1, asked < 0 ? totalLines + 1 + asked : asked)

  const listing = new Listing(request.maxBytes ?? DEFAULT_PAGE_BYTES)
  const reader =
    pattern === undefined
      ? rangeReader(listing, { startLine, startByte, maxLines }, raw ? escaped : cleaned(!tty))
      : searchReader(listing, { pattern, startLine, maxMatches: maxLines, context, raw })
  const from = log
    .starts()
    .findLast(
      (start) => start.line < startLine || (start.line === startLine && start.column <= (pattern ? 0 : startByte))
    )
  yield* scan(output, { start: from?.offset ?? 0, end: end.offset, blockBytes: pattern?.slice }, reader.visit)
  if (listing.next === undefined) yield* runInSlices(reader.end())
  const dropReason = log.dropReason()

  return {
    lines: listing.lines,
    totalLines,
    unterminated: end.column > 0,
    ...(listing.next && { next: listing.next }),
    dropped: log.dropped(),
    ...(dropReason !== undefined && { dropReason }),
    notes: Array.from(listing.notes, (_tag) => ({ _tag }))
  }
})
