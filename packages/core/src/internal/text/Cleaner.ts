import type { Size } from "../../ProcessBackend.ts"
import type { Work } from "../runtime/slices.ts"
import type { Taken } from "./Changes.ts"
import { Page } from "./Page.ts"
import { parseParameters, Tokenizer } from "./Tokenizer.ts"

/** Escape, backspace, bell, the shifts between character sets, and a carriage return that does not end a line. */
// oxlint-disable-next-line no-control-regex
const CONTROL = /[\x1b\x08\x07\x0e\x0f]|\r(?!\n)/g

/** Whether cleaning would do no more to this text than change its line ends. */
export const isPlain = (text: string): boolean => text.search(CONTROL) === -1

const ALTERNATE_SCREEN_MODES = new Set([47, 1047, 1049])
const ERASED_PARTS = ["after", "before", "all"] as const

/** However costly its sequences, a piece of this many characters takes only a few milliseconds. */
const STEP = 2048

export interface CleanerOptions {
  readonly size?: Size | undefined
  /** On a pipe CRLF is the program's own; on a terminal it is how LF arrives. */
  readonly keepCrlf?: boolean
  /** Leaves out what is drawn on the alternate screen. */
  readonly skipAlternate?: boolean
}

/** Plays output onto a `Page`, in time and memory that grow no faster than the output. It can be fed in any pieces. */
export class Cleaner {
  page: Page
  /** The alternate screen is active. */
  alternate = false
  /** Since these were last reset: the cursor was sent to a cell of the screen; some text was left out. */
  addressed = false
  skipped = false
  readonly #options: CleanerOptions
  #tokenizer = new Tokenizer()
  /** What came last, where that changes the meaning of what comes next. */
  #last: "return" | "home" | undefined
  /** The end of the text that came last, whose last character a sequence can repeat. */
  #lastText = ""
  /** A status bar, as in apt, is drawn below the scrolling rows while the cursor is saved. It is left out. */
  #scrollingRows = Infinity
  #cursor: "free" | "saved" | "in status bar" = "free"

  constructor(options: CleanerOptions = {}) {
    this.#options = options
    this.page = new Page(options.size)
  }

  get endsWithReturn(): boolean {
    return this.#last === "return"
  }

  /** Whether text has gone into a sequence that is not finished. A short one may well be finished by the next piece. */
  holdsBack(isLast: boolean): boolean {
    return (isLast || this.#tokenizer.isInString) && this.#tokenizer.unfinished.length > 1
  }

  *write(text: string): Work {
    const tokens = {
      text: (run: string) => this.#text(run),
      sequence: (name: string, parameters: string) => this.#sequence(name, parameters),
      stray: (body: string) => void (this.skipped ||= body.length > 1)
    }
    for (let start = 0; start < text.length;) {
      if (start > 0) yield
      // A character stays whole, and so does CRLF.
      const isInsidePair = text[start + STEP] === "\n" || (text.codePointAt(start + STEP - 1) ?? 0) > 0xffff
      const end = start + STEP + (isInsidePair ? 1 : 0)
      this.#tokenizer.write(text.slice(start, end), tokens)
      start = end
    }
  }

  /** Writes the text, and takes what is new. Long plain text passes by the page, but for the last `keep` characters. */
  *takeAfter(text: string, keep: number): Work<Taken> {
    const start = text.indexOf("\n") + 1
    const end = text.lastIndexOf("\n", text.length - keep) + 1
    const bulk = text.slice(start, end)
    yield* this.write(text.slice(0, start))
    if (bulk === "" || this.#isSkipping || !this.page.isOnNewLastLine || !isPlain(bulk)) {
      yield* this.write(text.slice(start))
      yield
      return this.page.take(keep)
    }
    const before = this.page.take(0)
    yield* this.write(text.slice(end))
    const after = this.page.take(keep)
    const lines = this.#options.keepCrlf === true ? bulk : bulk.replaceAll("\r\n", "\n")
    return { text: before.text + lines + after.text, folded: before.folded || after.folded }
  }

  /** Starts on a fresh page after omitted output, which ended with `leadIn`, or was no more than that. */
  *skipTo(leadIn: string, isWhole: boolean): Work {
    if (!isWhole) {
      this.#tokenizer = new Tokenizer()
      this.alternate = false
    }
    yield* this.write(leadIn)
    this.page = new Page(this.page.size)
  }

  clone(): Cleaner {
    const cleaner = new Cleaner(this.#options)
    cleaner.page = this.page.clone()
    cleaner.alternate = this.alternate
    cleaner.#last = this.#last
    cleaner.#lastText = this.#lastText
    cleaner.#scrollingRows = this.#scrollingRows
    cleaner.#cursor = this.#cursor
    cleaner.continueFrom(this)
    return cleaner
  }

  /** Takes over the sequence that `other` is in the middle of. */
  continueFrom(other: Cleaner): void {
    this.#tokenizer = other.#tokenizer.clone()
  }

  get #isSkipping(): boolean {
    return this.#cursor === "in status bar" || (this.alternate && this.#options.skipAlternate === true)
  }

  #text(text: string): void {
    let start = 0
    CONTROL.lastIndex = 0
    while (CONTROL.test(text)) {
      const end = CONTROL.lastIndex
      this.#printLines(text.slice(start, end - 1))
      this.#execute(text.charAt(end - 1))
      start = end
    }
    this.#printLines(text.slice(start))
  }

  #printLines(text: string): void {
    if (text === "") return
    // A status bar has one line.
    if (this.#cursor === "in status bar" && text.includes("\n")) this.#cursor = "free"
    if (this.#isSkipping) return void (this.skipped = true)
    let start = 0
    for (let end = text.indexOf("\n"); end !== -1; end = text.indexOf("\n", start)) {
      const hasReturn = end > start && text[end - 1] === "\r"
      const isCrlf = hasReturn || (end === 0 && this.endsWithReturn)
      this.page.print(text.slice(start, hasReturn ? end - 1 : end))
      this.page.newline(isCrlf && this.#options.keepCrlf === true ? "\r" : "")
      start = end + 1
    }
    this.page.print(text.slice(start))
    this.#last = undefined
    this.#lastText = text.slice(Math.max(start, text.length - 2))
  }

  #execute(control: string): void {
    if (this.#isSkipping) return
    this.#last = control === "\r" ? "return" : undefined
    this.#lastText = ""
    if (control === "\r") this.page.moveAcross(() => 0)
    if (control === "\b") this.page.moveAcross((col) => col - 1)
  }

  #sequence(name: string, parameters: string): void {
    if (name === "m") return
    const numbers = parseParameters(parameters)
    this.#followModes(name, numbers)
    const isAtHome = this.#last === "home"
    this.#last = undefined
    if (!this.#isSkipping) this.#draw(name, numbers, isAtHome)
    this.#lastText = ""
  }

  #followModes(name: string, numbers: ReadonlyArray<number>): void {
    const [first = 0, second = 0] = numbers
    switch (name) {
      case "?h":
      case "?l":
        if (numbers.some((mode) => ALTERNATE_SCREEN_MODES.has(mode))) this.alternate = name === "?h"
        return
      case "ESC c":
        this.alternate = false
        this.#scrollingRows = Infinity
        this.#cursor = "free"
        return
      case "r":
        this.#scrollingRows = second || Infinity
        this.#cursor = "free"
        return
      case "s":
      case "ESC 7":
        if (this.#cursor === "free") this.#cursor = "saved"
        return
      case "u":
      case "ESC 8":
        this.#cursor = "free"
        return
      case "H":
      case "f":
        if (this.#cursor === "free") return
        this.#cursor = !this.alternate && first > this.#scrollingRows ? "in status bar" : "saved"
    }
  }

  #draw(name: string, [first = 0, second = 0]: ReadonlyArray<number>, isAtHome: boolean): void {
    const { page } = this
    const count = Math.max(1, first)
    switch (name) {
      case "A":
      case "ESC M":
        return page.moveDown(-count)
      case "B":
        return page.moveDown(count)
      case "C":
        return page.moveAcross((col) => col + count)
      case "D":
        return page.moveAcross((col) => col - count)
      case "E":
      case "F":
        page.moveDown(name === "E" ? count : -count)
        return page.moveAcross(() => 0)
      case "G":
        return page.moveAcross(() => count - 1)
      case "H":
      case "f":
        // Going home is how plain programs start over too.
        if (count === 1 && second <= 1) this.#last = "home"
        else this.addressed = true
        page.moveToRow(count - 1)
        return page.moveAcross(() => second - 1)
      case "d":
        this.addressed ||= count > 1
        return page.moveToRow(count - 1)
      case "J":
      case "ESC c":
        if (first === 2 || name === "ESC c" || (first === 0 && isAtHome)) return page.clear()
        return first === 0 ? page.eraseBelow() : undefined
      case "K":
        return page.eraseInRow(ERASED_PARTS[first] ?? "after")
      case "X":
        return page.eraseCharacters(count)
      case "P":
        return page.deleteCharacters(count)
      case "@":
        return page.insertBlanks(count)
      case "b":
        if (!page.repeat(Array.from(this.#lastText).at(-1) ?? "", count)) this.skipped = true
        return
      case "s":
      case "ESC 7":
        return page.saveCursor()
      case "u":
      case "ESC 8":
        return page.restoreCursor()
    }
  }
}
