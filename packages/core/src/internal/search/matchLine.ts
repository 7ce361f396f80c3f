/** Searches one line of the log, and gives what to show of it. */
import type { LogLine } from "../../Log.ts"
import { decode, encode } from "../output/utf8.ts"
import type { Work } from "../runtime/slices.ts"
import { Cleaner, isPlain } from "../text/Cleaner.ts"
import { OVERLAP, type Pattern } from "../text/Pattern.ts"
import { candidatesIn, framesOf } from "./frames.ts"
import { cleaned, escape, type LineText } from "./lineText.ts"

/** Of a longer line, a search shows this many characters, starting shortly before the match. */
const EXCERPT = 1000
const LEAD = 200

/** The most characters that one byte is shown as: `\xNN`. */
const MAX_EXPANSION = 4

/** Few escape sequences are longer. */
const USUAL_SEQUENCE = 64

export interface Query {
  readonly pattern: Pattern
  readonly raw: boolean
}

export type Found = readonly [line: LogLine, note?: LineText["note"]]

/** A cheap test that spares most text any more work. */
export const cannotMatch = (text: string, { pattern, raw }: Query): boolean => {
  const candidates = raw ? text : candidatesIn(text)
  return candidates !== undefined && !pattern.test(candidates)
}

export const textToSearch = (bytes: Uint8Array, { raw }: Query): string => (raw ? escape(bytes) : decode(bytes))

export function* matchLine(number: number, bytes: Uint8Array, { pattern, raw }: Query): Work<Found> {
  const { text: shown, note }: LineText = raw ? { text: escape(bytes) } : yield* cleaned(false)(bytes)
  const text = shown.replace(/^\ufeff/, "")
  const at = pattern.find(text, {})
  // What a redraw or binary data hides was printed all the same, and may be just what is being looked for.
  const hidden = at < 0 && note !== undefined ? findFrame(decode(bytes), pattern) : undefined
  if (hidden !== undefined) return [excerpt(number, hidden, pattern.find(hidden, {}), () => 0), note]
  const locate = (index: number): number =>
    index > 0 && text === decode(bytes) ? bytesBefore(text, index) : Math.floor(index / MAX_EXPANSION)
  return [excerpt(number, text, at, locate), note]
}

const findFrame = (text: string, pattern: Pattern): string | undefined => {
  const frames = framesOf(text)
  return pattern.test(frames.join("\n")) ? frames.find(pattern.test) : undefined
}

const bytesBefore = (text: string, index: number): number =>
  text.includes("\ufffd") ? index : encode(text.slice(0, index)).length

/** `locate` turns an index in the text into a byte of the line: the very one, or where cleaning blurs that, an earlier one. */
const excerpt = (number: number, text: string, matchAt: number, locate: (index: number) => number): LogLine => {
  const from = wholeCharacter(text, text.length <= EXCERPT ? 0 : Math.max(0, matchAt - LEAD))
  const to = wholeCharacter(text, from + EXCERPT)
  const startByte = locate(from)
  return {
    number,
    text: text.slice(from, to),
    ...(startByte > 0 && { startByte }),
    ...(to < text.length && { cut: true }),
    ...(matchAt >= 0 && { match: true })
  }
}

const wholeCharacter = (text: string, index: number): number =>
  (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index

/** Searches a line that arrives in parts. Each is searched together with the end of those before it. */
export class LongLine {
  readonly number: number
  /** Its first match, or else its start. */
  found: LogLine | undefined
  readonly #query: Query
  #overlap = ""
  #startIsCut: boolean | undefined
  #lastPartStart: number | undefined
  #isVerbatim = true

  constructor(number: number, query: Query) {
    this.number = number
    this.#query = query
  }

  *feed(part: Uint8Array, column: number, cut: boolean): Work {
    if (this.found?.match) return
    const added = textToSearch(part, this.#query)
    const window = this.#overlap + added
    this.#isVerbatim &&= isPlain(added) && encode(added).length === part.length
    this.#startIsCut ??= column > 0
    if (this.found === undefined || !cannotMatch(window, this.#query)) {
      const locate = (text: string, index: number): number =>
        this.#isVerbatim ? column + part.length - encode(text.slice(index)).length : (this.#lastPartStart ?? column)
      yield* this.#search(window, cut, locate)
    }
    this.#lastPartStart = column
    const start = startOfOverlap(window)
    this.#overlap = window.slice(start)
    this.#startIsCut ||= start > 0
  }

  *#search(window: string, cut: boolean, locate: (text: string, index: number) => number): Work {
    const { pattern } = this.#query
    const cuts = { start: this.#startIsCut === true, end: cut }
    const cleaner = new Cleaner()
    yield* cleaner.write(window)
    let text = cleaner.page.lines().join("")
    let at = pattern.find(text, cuts)
    if (at < 0 && !this.#isVerbatim) {
      const frames = framesOf(window).join("\n")
      const inFrames = pattern.find(frames, cuts)
      if (inFrames >= 0) [text, at] = frameAround(frames, inFrames)
    }
    if (at < 0 && this.found !== undefined) return
    this.found = { ...excerpt(this.number, text, at, (index) => locate(text, index)), ...(cut && { cut }) }
  }
}

const frameAround = (frames: string, index: number): readonly [frame: string, index: number] => {
  const start = frames.lastIndexOf("\n", index - 1) + 1
  return [frames.slice(start).split("\n", 1)[0] ?? "", Math.max(0, index - start)]
}

/** It starts at a whole character, and not in the middle of a short sequence. */
const startOfOverlap = (window: string): number => {
  const start = wholeCharacter(window, Math.max(0, window.length - OVERLAP))
  const before = Math.max(0, start - USUAL_SEQUENCE)
  const escapeAt = window.slice(before, start).lastIndexOf("\x1b")
  return escapeAt === -1 ? start : before + escapeAt
}
