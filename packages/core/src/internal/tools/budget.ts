import type { Gap } from "../../Reply.ts"
import type { Setup } from "../../Setup.ts"
import { gapMarker } from "../output/Excerpt.ts"
import { boundaryAfter, boundaryBefore, decode, encode, LF } from "../output/utf8.ts"
import { BYTES_PER_TOKEN, tokensIn } from "../text/tokens.ts"

const DEFAULT_TOKENS = 10_000

/** How much output a reply may have. */
export interface Budget {
  readonly tokens: number
  /** The host's cap, if the call asked for more. */
  readonly cappedAt: number | undefined
}

export const budgetOf = (asked: number | undefined, { limits: { maxOutputTokens: cap } }: Setup): Budget => ({
  tokens: Math.min(asked ?? DEFAULT_TOKENS, cap),
  cappedAt: asked !== undefined && asked > cap ? cap : undefined
})

/** A cut moves to a line's end if that gives up no more than this share of what its side could keep. */
const SLACK = 0.25

/** How many bytes of one end of a text come to `tokens`. The second pass is for an end that is denser than the rest. */
const bytesWorth = (tokens: number, end: (length: number) => Uint8Array): number => {
  let length = Math.floor(tokens * BYTES_PER_TOKEN)
  for (let pass = 0; pass < 2 && length > 0; pass++) {
    const part = end(length)
    length = Math.min(length, Math.floor((part.length * tokens) / tokensIn(part)))
  }
  return length
}

/** Keeps both ends of a text within a budget of tokens. The count in the marker includes a gap that it swallows. */
export const fitText = (text: string, gap: Gap | undefined, tokens: number): string => {
  if (text.length * 3 <= tokens) return text
  const bytes = encode(text)
  if (bytes.length <= tokens * BYTES_PER_TOKEN && tokensIn(bytes) <= tokens) return text

  const head = bytesWorth(tokens / 2, (length) => bytes.subarray(0, length))
  const tail = bytesWorth(tokens / 2, (length) => bytes.subarray(Math.max(0, bytes.length - length)))
  if (head + tail >= bytes.length) return text
  let start = boundaryBefore(bytes, head)
  let end = boundaryAfter(bytes, bytes.length - tail)
  const lineStart = bytes.subarray(0, start).lastIndexOf(LF) + 1
  const lineEnd = bytes.indexOf(LF, end - 1) + 1
  if (start - lineStart <= head * SLACK) start = lineStart
  if (lineEnd > 0 && lineEnd - end <= tail * SLACK) end = lineEnd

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
