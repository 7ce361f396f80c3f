import AnsiParser from "node-ansiparser"
import type { Size } from "../../ProcessBackend.ts"
import { Page } from "./Page.ts"

/** Escape, backspace, bell, the shifts between character sets, and a carriage return that does not end a line. */
// oxlint-disable-next-line no-control-regex
const CONTROL = /[\x1b\x08\x07\x0e\x0f]|\r(?!\n)/g

/** Whether cleaning would do no more to this text than change its line ends. */
export const isPlain = (text: string): boolean => text.search(CONTROL) === -1

const ALTERNATE_SCREEN_MODES = new Set([47, 1047, 1049])
const ERASED_PARTS = ["after", "before", "all"] as const

/** A sequence that runs on for longer is taken for a stray escape, so that it cannot swallow the output. */
const MAX_SEQUENCE = 1 << 20

export interface CleanerOptions {
  readonly size?: Size | undefined
  /** On a pipe CRLF is the program's own; on a terminal it is how LF arrives. */
  readonly keepCrlf?: boolean
  /** Leaves out what is drawn on the alternate screen. */
  readonly skipAlternate?: boolean
}

/** Plays output onto a `Page`. It can be fed in any pieces: an unfinished sequence waits for the next one. */
export class Cleaner {
  page = new Page()
  /** The alternate screen is active. */
  alternate = false
  /** Since these were last reset: the cursor was sent to a cell of the screen; some text was left out. */
  addressed = false
  skipped = false
  readonly #options: CleanerOptions
  #parser: AnsiParser | undefined
  #sequenceLength = 0
  /** What came last, where that changes the meaning of what comes next. */
  #last: "return" | "home" | undefined
  /** Rows below the scrolling ones are a status bar, as in apt. It is left out. */
  #scrollingRows = Infinity
  #inStatusBar = false

  constructor(options: CleanerOptions = {}) {
    this.#options = options
    this.page.size = options.size
  }

  get endsWithReturn(): boolean {
    return this.#last === "return"
  }

  write(text: string): void {
    let position = this.#finishSequence(text, 0)
    while (position < text.length) {
      CONTROL.lastIndex = position
      const control = CONTROL.exec(text)
      if (control === null) return this.#printLines(text.slice(position))
      this.#printLines(text.slice(position, control.index))
      position = control.index + 1
      if (control[0] === "\x1b") {
        this.#sequenceLength = 0
        this.#sequenceParser.parse("\x1b")
        position = this.#finishSequence(text, position)
      } else {
        this.#execute(control[0])
      }
    }
  }

  /** Writes the text, and takes what is new. Long plain text passes by the page, but for the last `keep` characters. */
  takeAfter(text: string, keep: number): ReturnType<Page["take"]> {
    const start = text.indexOf("\n") + 1
    const end = text.lastIndexOf("\n", text.length - keep) + 1
    const bulk = text.slice(start, end)
    this.write(text.slice(0, start))
    if (bulk === "" || this.#skipping || !this.page.isOnNewLastLine || !isPlain(bulk)) {
      this.write(text.slice(start))
      return this.page.take(keep)
    }
    const before = this.page.take(0)
    this.write(text.slice(end))
    const after = this.page.take(keep)
    const lines = this.#options.keepCrlf === true ? bulk : bulk.replaceAll("\r\n", "\n")
    return { text: before.text + lines + after.text, folded: before.folded || after.folded }
  }

  /** Starts on a fresh page after omitted output, which ended with `leadIn`, or was no more than that. */
  skipTo(leadIn: string, isWhole: boolean): void {
    const { size } = this.page
    if (!isWhole) {
      this.#parser?.reset()
      this.alternate = false
    }
    this.write(leadIn)
    this.page = new Page()
    this.page.size = size
  }

  clone(): Cleaner {
    const cleaner = new Cleaner(this.#options)
    cleaner.page = this.page.clone()
    cleaner.alternate = this.alternate
    cleaner.#last = this.#last
    cleaner.#scrollingRows = this.#scrollingRows
    cleaner.#inStatusBar = this.#inStatusBar
    cleaner.continueFrom(this)
    return cleaner
  }

  /** Takes over the sequence that `other` is in the middle of. */
  continueFrom(other: Cleaner): void {
    if (other.#parser === undefined || other.#parser.current_state === 0) return
    const { current_state, collected, params } = other.#parser
    Object.assign(this.#sequenceParser, { current_state, collected, params: [...params] })
    this.#sequenceLength = other.#sequenceLength
  }

  get #sequenceParser(): AnsiParser {
    return (this.#parser ??= new AnsiParser({
      inst_x: (control) => this.#execute(control),
      inst_c: (prefix, params, final) => this.#controlSequence(prefix + final, params),
      inst_e: (prefix, final) => this.#controlSequence(`ESC ${prefix}${final}`, [])
    }))
  }

  // The parser sees sequences only. Text bypasses it, for speed and so that it takes no C1 character for a control.
  #finishSequence(text: string, start: number): number {
    const parser = this.#parser
    let position = start
    while (parser !== undefined && parser.current_state !== 0 && position < text.length) {
      const character = text.charAt(position)
      if (character === "\n" || this.#sequenceLength++ > MAX_SEQUENCE) {
        this.skipped = true
        parser.reset()
      } else {
        parser.parse(text.charAt(position++))
      }
    }
    return position
  }

  get #skipping(): boolean {
    return this.#inStatusBar || (this.alternate && this.#options.skipAlternate === true)
  }

  #printLines(text: string): void {
    if (text === "") return
    if (this.#skipping) return void (this.skipped = true)
    const lines = text.split("\n")
    const last = lines.pop() ?? ""
    for (const line of lines) {
      const crlf = line.endsWith("\r") || (line === "" && this.endsWithReturn)
      this.page.print(crlf ? line.slice(0, -1) : line)
      this.page.newline(crlf && this.#options.keepCrlf === true ? "\r" : "")
      this.#last = undefined
    }
    this.page.print(last)
    this.#last = undefined
  }

  #execute(control: string): void {
    if (this.#skipping) return
    this.#last = control === "\r" ? "return" : undefined
    if (control === "\r") this.page.moveAcross(() => 0)
    if (control === "\b") this.page.moveAcross((col) => col - 1)
  }

  #controlSequence(name: string, params: ReadonlyArray<number>): void {
    if (name === "m") return
    const [first = 0, second = 0] = params
    const count = Math.max(1, first)
    const atHome = this.#last === "home"
    this.#last = undefined
    if ((name === "?h" || name === "?l") && params.some((mode) => ALTERNATE_SCREEN_MODES.has(mode))) {
      this.alternate = name === "?h"
    }
    if (name === "r") this.#scrollingRows = second || Infinity
    if (name === "H" || name === "f") this.#inStatusBar = !this.alternate && count > this.#scrollingRows
    if (name === "u" || name === "ESC 8" || name === "r") this.#inStatusBar = false
    if (this.#skipping) return
    const { page } = this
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
      case "d":
        // Going home is how plain programs start over too.
        if (count === 1 && second <= 1) this.#last = "home"
        else this.addressed = true
        page.moveToRow(count - 1)
        return page.moveAcross(() => second - 1)
      case "J":
      case "ESC c":
        if (first === 2 || name === "ESC c" || (first === 0 && atHome)) return page.clear()
        return first === 0 ? page.eraseBelow() : undefined
      case "K":
        return page.eraseInRow(ERASED_PARTS[first] ?? "after")
      case "X":
        return page.eraseCharacters(count)
      case "P":
        return page.shift(count, 0)
      case "@":
        return page.shift(0, count)
      case "s":
      case "ESC 7":
        return page.saveCursor()
      case "u":
      case "ESC 8":
        return page.restoreCursor()
    }
  }
}
