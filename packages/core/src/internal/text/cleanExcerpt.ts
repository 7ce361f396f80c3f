import * as Bytes from "effect/Bytes"
import type { Size } from "../../ProcessBackend.ts"
import type { Gap } from "../../Reply.ts"
import { type Excerpt, gapMarker } from "../output/Excerpt.ts"
import { boundaryAfter, boundaryBefore, decode, ESC } from "../output/utf8.ts"
import type { Work } from "../runtime/slices.ts"
import { Cleaner } from "./Cleaner.ts"
import { type Flaw, readable } from "./readable.ts"

/** Text already returned that is kept, because a redraw in the next reply may land on it. */
const CONTEXT = 16 * 1024

export type TextNote = Flaw | "Folded" | "Screen"

export interface CleanText {
  readonly text: string
  readonly gap?: Gap
  /** With the note `Screen`, the terminal's screen belongs after the text. */
  readonly notes: ReadonlyArray<TextNote>
}

export interface CleanOptions {
  /** No more output will follow. */
  readonly isLast: boolean
  /** Whether the terminal is on its alternate screen. Without this, the screen never stands for the text. */
  readonly alternate?: boolean | undefined
}

/** A cleaner for a session's output from its start. `size` is the terminal's, or `undefined` for a pipe. */
export const sessionCleaner = (size: Size | undefined): Cleaner =>
  new Cleaner({ size, keepCrlf: size === undefined, skipAlternate: size !== undefined })

/** Gives what a person would have read, and leaves the cleaner ready for the excerpt that follows. */
export function* cleanExcerpt(
  cleaner: Cleaner,
  excerpt: Excerpt,
  { isLast, alternate }: CleanOptions
): Work<CleanText> {
  const notes = new Set<TextNote>()
  let drawn = false
  function* clean(bytes: Uint8Array): Work<string> {
    const { text, flaw } = yield* readable(bytes)
    cleaner.addressed = false
    cleaner.skipped = false
    const taken = yield* cleaner.takeAfter(text, CONTEXT)
    // Text that has scrolled off is not on the screen, so the screen cannot stand for it.
    drawn = cleaner.addressed && fitsOn(cleaner.page.size, taken.text)
    if (flaw !== undefined) notes.add(flaw)
    if (taken.folded || (cleaner.skipped && !cleaner.alternate)) notes.add("Folded")
    return taken.text
  }

  const { before, gap, rest } =
    excerpt.omitted === 0 ? { before: "", rest: excerpt.head } : yield* crossOmission(cleaner, excerpt, clean)
  let text = yield* clean(rest)
  if (rest.length > 0 && cleaner.holdsBack(isLast)) notes.add("Folded")
  // On a pipe, a last carriage return that nothing was drawn over is the program's own text.
  if (isLast && text !== "" && cleaner.endsWithReturn && cleaner.page.size === undefined && !notes.has("Folded"))
    text += "\r"

  if (alternate !== undefined && excerpt.head.length > 0) {
    // The switch of screens may have been in the omitted part, which the terminal has seen and the cleaner has not.
    cleaner.alternate = alternate
    if (drawn) text = ""
    if (alternate || drawn) notes.add("Screen")
  }
  return { text: before + text, ...(gap && { gap }), notes: [...notes] }
}

/** Cleans the head and moves the cleaner to the tail. A character or an image that the omission cut counts as omitted. */
function* crossOmission(
  cleaner: Cleaner,
  { head, omitted, leadIn, tail }: Excerpt,
  clean: (bytes: Uint8Array) => Work<string>
): Work<{ readonly before: string; readonly gap?: Gap; readonly rest: Uint8Array }> {
  const headEnd = boundaryBefore(head)
  const stringEnd = leadIn.length < omitted && leadIn.every(isPayload) ? endOfCutString(tail) : undefined
  const tailStart = stringEnd ?? boundaryAfter(tail, 0)
  const bytes = omitted + head.length - headEnd + tailStart
  const start = yield* clean(head.subarray(0, headEnd))
  const before = start + gapMarker(bytes)
  const skipped = Bytes.concat([head.subarray(headEnd), leadIn, tail.subarray(0, tailStart)])
  yield* cleaner.skipTo(decode(skipped), leadIn.length === omitted)
  return { before, gap: { start: start.length, end: before.length, bytes }, rest: tail.subarray(tailStart) }
}

const BELL = 0x07
const BACKSLASH = 0x5c

/** An image is encoded in printable ASCII, with no space. */
const isPayload = (byte: number): boolean => byte > 0x20 && byte < 0x7f

/** A sequence that began too far back to be seen shows only by its terminator. */
const endOfCutString = (tail: Uint8Array): number | undefined => {
  const at = tail.findIndex((byte) => !isPayload(byte))
  if (tail[at] === BELL) return at + 1
  return tail[at] === ESC && tail[at + 1] === BACKSLASH ? at + 2 : undefined
}

const fitsOn = (size: Size | undefined, text: string): boolean =>
  size !== undefined &&
  text.length <= (size.cols + 1) * size.rows &&
  text.split("\n").reduce((rows, line) => rows + Math.max(1, Math.ceil(line.length / size.cols)), 0) <= size.rows

/** Puts `next` on a line of its own after `text`. */
export const joinLines = (text: string, next: string): string =>
  text === "" || text.endsWith("\n") ? text + next : `${text}\n${next}`
