import * as Bytes from "effect/Bytes"
import type { Size } from "../../ProcessBackend.ts"
import type { Gap, Note, Screen } from "../../Reply.ts"
import { type Excerpt, gapMarker } from "../output/HeadTail.ts"
import { boundaryAfter, boundaryBefore, decode } from "../output/utf8.ts"
import { Cleaner } from "./Cleaner.ts"
import { type Flaw, readable } from "./readable.ts"

/** Text already returned that is kept, because a redraw in the next reply may land on it. */
const CONTEXT = 16 * 1024

export interface Narration {
  readonly text: string
  readonly gap?: Gap
  readonly notes: ReadonlyArray<Note>
}

/** Turns one excerpt after another into what a person would have read. */
export class Narrator {
  readonly cleaner: Cleaner

  /** `size` is the terminal's, or `undefined` for a pipe. */
  constructor(size: Size | undefined) {
    this.cleaner = new Cleaner({ size, keepCrlf: size === undefined, skipAlternate: size !== undefined })
  }

  /** With `screen`, a program that draws on the whole terminal is shown by its screen. */
  narrate(excerpt: Excerpt, isLast: boolean, screen?: { readonly alternate: boolean; read(): Screen }): Narration {
    const { cleaner } = this
    const notes = new Set<Flaw | "Folded" | "Screen">()
    let drawn = false
    const clean = (bytes: Uint8Array): string => {
      const { text, flaw } = readable(bytes)
      cleaner.addressed = cleaner.skipped = false
      cleaner.write(text)
      const taken = cleaner.page.take(CONTEXT)
      // Text that has scrolled off is not on the screen, so the screen cannot stand for it.
      drawn = cleaner.addressed && fitsOn(cleaner.page.size, taken.text)
      if (flaw !== undefined) notes.add(flaw)
      if (taken.folded || (cleaner.skipped && !cleaner.alternate)) notes.add("Folded")
      return taken.text
    }

    const { before, gap, rest } =
      excerpt.omitted === 0 ? { before: "", rest: excerpt.head } : this.#bridge(excerpt, clean)
    let text = clean(rest)
    // On a pipe, a last carriage return that nothing was drawn over is the program's own text.
    if (isLast && text !== "" && cleaner.endsWithReturn && cleaner.page.size === undefined && !notes.has("Folded"))
      text += "\r"

    if (screen !== undefined && excerpt.head.length > 0) {
      // The switch of screens may have been in the omitted part, which the terminal has seen and the cleaner has not.
      cleaner.alternate = screen.alternate
      if (screen.alternate || drawn) {
        text = joinLines(drawn ? "" : text, screen.read().text)
        notes.add("Screen")
      }
    }
    return { text: before + text, ...(gap && { gap }), notes: Array.from(notes, (_tag) => ({ _tag })) }
  }

  /** Cleans the head and crosses the omission. Characters that it cut in two count as omitted. */
  #bridge(
    { head, omitted, leadIn, tail }: Excerpt,
    clean: (bytes: Uint8Array) => string
  ): { readonly before: string; readonly gap?: Gap; readonly rest: Uint8Array } {
    const headEnd = boundaryBefore(head)
    const tailStart = boundaryAfter(tail, 0)
    const bytes = omitted + head.length - headEnd + tailStart
    const start = clean(head.subarray(0, headEnd))
    const before = start + gapMarker(bytes)
    const skipped = Bytes.concat([head.subarray(headEnd), leadIn, tail.subarray(0, tailStart)])
    this.cleaner.skipTo(decode(skipped), leadIn.length === omitted)
    return { before, gap: { start: start.length, end: before.length, bytes }, rest: tail.subarray(tailStart) }
  }
}

const fitsOn = (size: Size | undefined, text: string): boolean =>
  size !== undefined &&
  text.split("\n").reduce((rows, line) => rows + Math.max(1, Math.ceil(line.length / size.cols)), 0) <= size.rows

/** Puts `next` on a line of its own after `text`. */
export const joinLines = (text: string, next: string): string =>
  text === "" || text.endsWith("\n") ? text + next : `${text}\n${next}`
