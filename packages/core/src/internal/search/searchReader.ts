import type { LogLine } from "../../Log.ts"
import { decode, encode } from "../output/utf8.ts"
import { Cleaner, isPlain } from "../text/Cleaner.ts"
import { OVERLAP, type Pattern } from "../text/Pattern.ts"
import { cleaned, escaped, type LineText } from "./lineText.ts"
import type { Listing, Reader } from "./Listing.ts"
import { type Block, splitLines } from "./scan.ts"

/** Of a longer line, a search shows this many characters, starting shortly before the match. */
const EXCERPT = 1000
const LEAD = 200

/** The most characters that one byte is shown as: `\xNN`. */
const MAX_EXPANSION = 4

/** Colours, and the erasing that comes with them. Where nothing moves the cursor, they change no text. */
// oxlint-disable-next-line no-control-regex
const STYLE = /\x1b\[(?:[\d;:]*m|0?K)/g
// oxlint-disable-next-line no-control-regex
const BETWEEN_FRAMES = /\x1b\[[0-?]*[@-~]|[\x00-\x08\x0b-\x1f]/
const BYTE_ORDER_MARK = /^\ufeff/gm

export interface Search {
  readonly pattern: Pattern
  readonly startLine: number
  readonly maxMatches: number
  readonly context: number
  readonly raw: boolean
}

type Found = readonly [line: LogLine, note?: LineText["note"]]

/** Lists the lines that match, with their context. It holds one block, however long the lines are. */
export const searchReader = (listing: Listing, search: Search): Reader => {
  const { context, startLine } = search
  let before: Array<Found> = []
  let owed = 0
  let matches = 0
  let long: LongLine | undefined

  const consider = (found: Found): "stop" | undefined => {
    const [line] = found
    if (line.number < startLine) return undefined
    if (!line.match && owed === 0) {
      if (before.push(found) > 2 * context) before = before.slice(before.length - context)
      return undefined
    }
    const group = [...before.filter(([{ number }]) => number >= line.number - context), found]
    const fits = listing.fits(group.map(([{ text }]) => text).join("\n"))
    if ((line.match && matches++ === search.maxMatches) || (!fits && listing.lines.length > 0)) {
      return listing.stopAt(group[0]?.[0].number ?? line.number)
    }
    for (const [member, note] of fits ? group : [found]) listing.add(member, note)
    before = []
    owed = line.match ? context : owed - 1
    return undefined
  }

  const finishLongLine = (): "stop" | undefined => {
    const found = long?.found
    long = undefined
    return found && consider([found])
  }

  const visitPart = ({ start, bytes, cut }: Block): "stop" | undefined => {
    long ??= new LongLine(start.line, search)
    long.feed(splitLines(bytes)[0] ?? bytes, start.column, cut)
    return cut ? undefined : finishLongLine()
  }

  const visitLines = ({ start, bytes }: Block): "stop" | undefined => {
    const canSkip = owed === 0 && hasNoMatch(bytes, search)
    if (canSkip && context === 0) return undefined
    const lines = splitLines(bytes)
    const first = canSkip ? Math.max(0, lines.length - context) : 0
    const stops = lines
      .slice(first)
      .some((line, index) => consider(searchLine(start.line + first + index, line, search)) === "stop")
    return stops ? "stop" : undefined
  }

  return {
    visit: (block) => {
      if (long !== undefined && long.number !== block.start.line && finishLongLine() === "stop") return "stop"
      if (block.end.line < startLine) return undefined
      return block.cut || block.start.column > 0 ? visitPart(block) : visitLines(block)
    },
    end: () => void finishLongLine()
  }
}

/** One test of a whole block spares most lines any work. */
const hasNoMatch = (bytes: Uint8Array, { pattern, raw }: Search): boolean => {
  if (raw) return !pattern.test(escaped(bytes).text)
  const text = decode(bytes).replaceAll(STYLE, "")
  return (
    isPlain(text) && !text.includes("\0") && !pattern.test(text.replaceAll("\r", "").replaceAll(BYTE_ORDER_MARK, ""))
  )
}

const searchLine = (number: number, bytes: Uint8Array, { pattern, raw }: Search): Found => {
  const { text: shown, note } = raw ? escaped(bytes) : cleaned(false)(bytes)
  const text = shown.replace(BYTE_ORDER_MARK, "")
  const at = pattern.find(text, {})
  // What a redraw or binary data hides was printed all the same, and may be just what is being looked for.
  const hidden =
    at < 0 && note !== undefined
      ? decode(bytes).replaceAll(STYLE, "").split(BETWEEN_FRAMES).find(pattern.test)
      : undefined
  if (hidden !== undefined) return [excerpt(number, hidden, pattern.find(hidden, {}), () => 0), note]
  return [
    excerpt(number, text, at, (index) =>
      text === decode(bytes) ? bytesBefore(text, index) : Math.floor(index / MAX_EXPANSION)
    ),
    note
  ]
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

/** Searches a line that arrives in parts. */
class LongLine {
  readonly number: number
  /** Its first match, or else its start. */
  found: LogLine | undefined
  readonly #search: Search
  readonly #cleaner = new Cleaner()
  #startIsCut: boolean | undefined
  #lastPartStart: number | undefined
  #isVerbatim = true

  constructor(number: number, search: Search) {
    this.number = number
    this.#search = search
  }

  feed(part: Uint8Array, column: number, cut: boolean): void {
    if (this.found?.match) return
    const added = this.#search.raw ? escaped(part).text : decode(part)
    this.#isVerbatim &&= isPlain(added) && encode(added).length === part.length
    this.#cleaner.write(added)
    const text = this.#cleaner.page.lines().join("")
    const at = this.#search.pattern.find(text, { start: (this.#startIsCut ??= column > 0), end: cut })
    const locate = (index: number): number =>
      this.#isVerbatim ? column + part.length - encode(text.slice(index)).length : (this.#lastPartStart ?? column)
    if (at >= 0 || this.found === undefined)
      this.found = { ...excerpt(this.number, text, at, locate), ...(cut && { cut }) }
    this.#lastPartStart = column
    if (this.#cleaner.page.forget(OVERLAP)) this.#startIsCut = true
  }
}
