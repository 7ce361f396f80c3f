import { defaultLimits } from "../../Limits.ts"
import type { Gap } from "../../Reply.ts"
import type { Setup } from "../../Setup.ts"
import { gapMarker } from "../output/Excerpt.ts"
import { boundaryAfter, boundaryBefore, decode, encode, LF } from "../output/utf8.ts"
import { BYTES_PER_TOKEN } from "../text/tokens.ts"

const DEFAULT_TOKENS = 10_000

/** How much output a reply may have. */
export interface Budget {
  readonly bytes: number
  /** The host's cap, if the call asked for more. */
  readonly cappedAt: number | undefined
}

export const budgetOf = (asked: number | undefined, { limits: { maxOutputTokens: cap } }: Setup): Budget => ({
  bytes: Math.min(asked ?? DEFAULT_TOKENS, cap) * BYTES_PER_TOKEN,
  cappedAt: asked !== undefined && asked > cap ? cap : undefined
})

export const budgetText = ({ limits: { maxOutputTokens: cap } }: Setup): string =>
  `Default ${Math.min(DEFAULT_TOKENS, cap)}${cap < defaultLimits.maxOutputTokens ? `, at most ${cap}` : ""}.`

/** A cut moves to a line's end if that gives up no more than this share of what its side could keep. */
const SLACK = 0.25

/** Keeps both ends of a text within `budget` bytes. The count in the marker includes a gap that it swallows. */
export const fitText = (text: string, gap: Gap | undefined, budget: number): string => {
  if (text.length * 3 <= budget) return text
  const bytes = encode(text)
  if (bytes.length <= budget) return text

  const half = Math.floor(budget / 2)
  let start = boundaryBefore(bytes, half)
  let end = boundaryAfter(bytes, bytes.length - (budget - half))
  const lineStart = bytes.subarray(0, start).lastIndexOf(LF) + 1
  const lineEnd = bytes.indexOf(LF, end - 1) + 1
  if (start - lineStart <= half * SLACK) start = lineStart
  if (lineEnd > 0 && lineEnd - end <= half * SLACK) end = lineEnd

  let missing = end - start
  if (gap !== undefined) {
    const gapStart = encode(text.slice(0, gap.start)).length
    const gapEnd = gapStart + gap.end - gap.start
    if (gapStart < end && gapEnd > start) {
      start = Math.min(start, gapStart)
      end = Math.max(end, gapEnd)
      missing = end - start - (gapEnd - gapStart) + gap.bytes
    }
  }
  const marker = gapMarker(missing).slice(bytes[start - 1] === LF ? 1 : 0)
  return decode(bytes.subarray(0, start)) + marker + decode(bytes.subarray(end))
}
