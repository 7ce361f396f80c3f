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

export interface Search {
  readonly pattern: Pattern
  readonly startLine: number
  readonly maxMatches: number
  readonly context: number
  readonly raw: boolean
}

type Found = readonly [line: LogLine, note?: LineText["note"]]

/** Lists the lines that match, with their context. It holds one block, however long the lines are. */
export const searchReader = (listing: Listing, search: Search): Reader<Block> => {
  const { pattern, context, startLine } = search
  const show = search.raw ? escaped : cleaned(false)
  let before: Array<Found> = []
  let owed = 0
  let matches = 0
  let long: LongLine | undefined

  const consider = (found: Found): "stop" | undefined => {
    const [line] = found
    if (line.number < startLine) return
    if (!line.match && owed === 0) return void (before = context === 0 ? [] : [...before, found].slice(-context))
    if (line.match && matches++ === search.maxMatches) return listing.stopAt(line.number)
    const group = [...before.filter(([{ number }]) => number >= line.number - context), found]
    const fits = listing.fits(group.map(([{ text }]) => text).join("\n"))
    if (!fits && listing.lines.length > 0) return listing.stopAt(group[0]?.[0].number ?? line.number)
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
    long ??= new LongLine(start.line, pattern)
    const [part = bytes] = splitLines(bytes)
    long.feed(search.raw ? escaped(part).text : part, start.column + part.length, start.column > 0, cut)
    return cut ? undefined : finishLongLine()
  }

  const visitLines = ({ start, bytes }: Block): "stop" | undefined => {
    const whole = search.raw ? undefined : decode(bytes)
    // One test of the whole block spares most lines any work.
    const canSkip = owed === 0 && whole !== undefined && isPlain(whole) && !pattern.test(whole.replaceAll("\r", ""))
    if (canSkip && context === 0) return
    const lines = splitLines(bytes)
    for (let index = canSkip ? Math.max(0, lines.length - context) : 0; index < lines.length; index++) {
      const { text, note } = show(lines[index] ?? bytes)
      // A search must find text even on a line that would be shown as binary data.
      const searched = note === "Binary" ? escaped(lines[index] ?? bytes).text : text
      const at = pattern.find(searched, {})
      if (consider([excerpt(start.line + index, at < 0 ? text : searched, at), note]) === "stop") return "stop"
    }
    return undefined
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

/** `textStart` is where `text` starts in its line, in bytes. */
const excerpt = (number: number, text: string, matchAt: number, textStart: number = 0): LogLine => {
  const from = wholeCharacter(text, text.length <= EXCERPT ? 0 : Math.max(0, matchAt - LEAD))
  const to = wholeCharacter(text, from + EXCERPT)
  const startByte = textStart + (from === 0 ? 0 : encode(text.slice(0, from)).length)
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
  readonly #pattern: Pattern
  readonly #cleaner = new Cleaner()
  #startIsCut: boolean | undefined

  constructor(number: number, pattern: Pattern) {
    this.number = number
    this.#pattern = pattern
  }

  feed(part: Uint8Array | string, endByte: number, follows: boolean, cut: boolean): void {
    if (this.found?.match) return
    this.#cleaner.write(typeof part === "string" ? part : decode(part))
    const text = this.#cleaner.page.lines().join("")
    const at = this.#pattern.find(text, { start: (this.#startIsCut ??= follows), end: cut })
    if (at >= 0 || this.found === undefined) {
      const textStart = this.#startIsCut ? Math.max(0, endByte - encode(text).length) : 0
      this.found = { ...excerpt(this.number, text, at, textStart), ...(cut && { cut }) }
    }
    if (this.#cleaner.page.forget(OVERLAP)) this.#startIsCut = true
  }
}
