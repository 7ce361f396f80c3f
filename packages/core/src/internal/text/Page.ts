import type { Size } from "../../ProcessBackend.ts"
import { type Cells, overwrite } from "./cells.ts"

/** How far a cursor may be sent on a pipe, which has no size. */
const PIPE: Size = { cols: 256, rows: 200 }

/** Overwritten lines are compared with their last state, up to this many. More than that surely hid something. */
const MAX_OVERWRITTEN = 32

/**
 * Lines of text under a cursor. Unlike a terminal's screen it keeps tabs and trailing spaces, and never breaks a long
 * line: wrapping only decides where the cursor lands. A line stays a plain string until the cursor moves in it.
 */
export class Page {
  /** The terminal's size, or `undefined` on a pipe. */
  size: Size | undefined
  #lines: Array<string | Cells> = [""]
  #row = 0
  /** Meaningful while the cursor's line is `Cells`. In a string the cursor is at the end. */
  #col = 0
  /** The cursor came here by printing, so at the right margin it has not wrapped yet. */
  #printed = false
  #overwritten: Array<readonly [row: number, text: string]> = []
  /** The lines as the last `take` left them. */
  #taken: ReadonlyArray<string> = [""]
  /** From this line on all is new since the last `take`, even if it reads the same. */
  #clearedFrom = Infinity
  /** Where `saveCursor` found the cursor, while that line is still in its place. */
  #saved: readonly [row: number, col: number] | undefined

  clone(): Page {
    const page = new Page()
    page.size = this.size
    page.#lines = this.#lines.map((line) => line.slice())
    page.#row = this.#row
    page.#col = this.#col
    page.#printed = this.#printed
    page.#overwritten = [...this.#overwritten]
    page.#taken = this.#taken
    page.#clearedFrom = this.#clearedFrom
    page.#saved = this.#saved
    return page
  }

  get height(): number {
    return this.#lines.length
  }

  get isOnNewLastLine(): boolean {
    return this.#row === this.#lines.length - 1 && this.#lines[this.#row] === ""
  }

  /** Prints text that has no control characters but tabs. */
  print(text: string): void {
    if (text === "") return
    const line = this.#lines[this.#row] ?? ""
    if (typeof line === "string") {
      this.#lines[this.#row] = line + text
      return
    }
    if (!this.#printed && this.#col < line.length) this.#remember(this.#row)
    this.#col = overwrite(line, this.#col, text)
    this.#printed = true
  }

  /** Starts the next line. `ending` stays at the end of this one. */
  newline(ending: string): void {
    const line = this.#lines[this.#row] ?? ""
    if (typeof line !== "string" && this.#rowStart() + this.#width < line.length) {
      this.#moveTo(this.#row, this.#rowStart() + this.#width)
      return
    }
    if (typeof line === "string") this.#lines[this.#row] = line + ending
    else if (ending !== "" && line.at(-1) !== ending) line.push(ending)
    if (this.#row === this.#lines.length - 1) this.#row = this.#lines.push("") - 1
    else this.#moveTo(this.#row + 1, 0)
  }

  /** Moves within the cursor's row of the screen. `to` gets and gives a column that counts from 0. */
  moveAcross(to: (col: number) => number): void {
    const start = this.#rowStart()
    const col = this.#col - start
    const limit = Math.max(col, (this.size ?? PIPE).cols - 1)
    this.#moveTo(this.#row, start + Math.max(0, Math.min(limit, to(col))))
  }

  /** Moves by rows of the screen, of which a wrapped line has several. */
  moveDown(rows: number): void {
    const width = this.#width
    const bottom = Math.max(this.#lines.length, (this.size ?? PIPE).rows) - 1
    for (let left = Math.min(Math.abs(rows), (this.size ?? PIPE).rows); left > 0; left--) {
      const start = this.#rowStart()
      const offset = this.#col - start
      if (rows > 0 && start + width < this.#cells(this.#row).length) this.#moveTo(this.#row, this.#col + width)
      else if (rows > 0) this.#moveTo(Math.min(this.#row + 1, bottom), offset)
      else if (start > 0) this.#moveTo(this.#row, this.#col - width)
      else if (this.#row > 0)
        this.#moveTo(this.#row - 1, this.#rowStartOf(this.#cells(this.#row - 1).length - 1) + offset)
    }
  }

  /** Moves to a row of the screen, which shows the last lines of the page. */
  moveToRow(row: number): void {
    const { rows } = this.size ?? PIPE
    this.#moveTo(Math.max(0, this.#lines.length - rows) + Math.min(row, rows - 1), 0)
  }

  saveCursor(): void {
    this.#cells(this.#row)
    this.#saved = [this.#row, this.#col]
  }

  restoreCursor(): void {
    if (this.#saved === undefined) return
    const [row, col] = this.#saved
    this.#moveTo(Math.min(row, this.#lines.length), col)
  }

  eraseInRow(part: "after" | "before" | "all"): void {
    const start = this.#rowStart()
    const from = part === "after" ? this.#col : start
    this.#erase(from, part === "before" ? this.#col + 1 : start + this.#width)
  }

  eraseCharacters(count: number): void {
    this.#cells(this.#row)
    this.#erase(this.#col, this.#col + count)
  }

  eraseBelow(): void {
    this.eraseCharacters(Infinity)
    for (let row = this.#row + 1; row < this.#lines.length; row++) this.#remember(row)
    this.#lines.length = this.#row + 1
  }

  /** Starts the screen afresh, as a watcher does before each run. */
  clear(): void {
    this.moveToRow(0)
    this.eraseBelow()
    this.#clearedFrom = Math.min(this.#clearedFrom, this.#row)
  }

  /** Deletes characters at the cursor or inserts blanks there, as line editors do. */
  shift(deleted: number, inserted: number): void {
    const blanks = Array.from({ length: Math.min(inserted, (this.size ?? PIPE).cols) }, () => " ")
    const cells = this.#cells(this.#row)
    this.#remember(this.#row)
    cells.splice(this.#col, deleted, ...blanks)
  }

  /** All the lines, less the blank ones that a redraw left below the cursor. */
  lines(): Array<string> {
    const lines = this.#lines.map(textOf)
    while (lines.length - 1 > this.#row && lines.at(-1) === "") lines.pop()
    return lines
  }

  /** The text that is new since the last take, from the start of the first line that was redrawn. */
  take(keep: number): { readonly text: string; readonly folded: boolean } {
    const lines = this.lines()
    const taken = this.#taken
    let first = 0
    while (first < Math.min(taken.length - 1, this.#clearedFrom) && lines[first] === taken[first]) first++
    const known = taken[first] ?? ""
    const grew = first === taken.length - 1 && first < this.#clearedFrom && lines[first]?.startsWith(known) === true
    const text = lines.slice(first).join("\n")
    const folded =
      this.#overwritten.length > MAX_OVERWRITTEN ||
      this.#overwritten.some(([row, was]) => ![lines[row], taken[row]].some((line) => line?.startsWith(was)))
    this.forget(keep)
    // A slice of a string keeps the whole of it in memory.
    if (keep > 0) this.#lines = structuredClone(this.#lines)
    this.#taken = this.lines()
    this.#clearedFrom = Infinity
    return { text: grew ? text.slice(known.length) : text, folded }
  }

  /** Keeps about `keep` characters for later redraws to land on. Tells whether that cut into a line. */
  forget(keep: number): boolean {
    this.#overwritten = []
    let first = this.#lines.length - 1
    let kept = this.#lines[first]?.length ?? 0
    while (first > 0 && (first > this.#row || kept + (this.#lines[first - 1]?.length ?? 0) < keep)) {
      kept += (this.#lines[--first]?.length ?? 0) + 1
    }
    if (first > 0) {
      this.#lines = this.#lines.slice(first)
      this.#saved = undefined
    }
    this.#row -= first
    const line = this.#lines[0] ?? ""
    // Whole rows, so that the rest still wraps where the terminal wrapped it.
    const excess = this.size === undefined ? line.length - keep : this.#rowStartOf(line.length - keep)
    if (excess <= 0) return false
    this.#lines[0] = line.slice(excess)
    if (this.#row === 0) this.#col = Math.max(0, this.#col - excess)
    return true
  }

  get #width(): number {
    return this.size?.cols ?? Infinity
  }

  #rowStart(): number {
    this.#cells(this.#row)
    return this.#rowStartOf(this.#printed ? this.#col - 1 : this.#col)
  }

  #rowStartOf(col: number): number {
    return col <= 0 ? 0 : col - (col % this.#width)
  }

  #moveTo(row: number, col: number): void {
    while (this.#lines.length <= row) this.#lines.push("")
    this.#cells(row)
    this.#row = row
    this.#col = col
    this.#printed = false
  }

  #cells(row: number): Cells {
    const line = this.#lines[row] ?? ""
    if (typeof line !== "string") return line
    const cells: Cells = []
    const end = overwrite(cells, 0, line)
    if (row === this.#row) [this.#col, this.#printed] = [end, true]
    return (this.#lines[row] = cells)
  }

  #erase(from: number, to: number): void {
    const cells = this.#cells(this.#row)
    if (from >= cells.length) return
    this.#remember(this.#row)
    if (to >= cells.length) cells.length = from
    else cells.fill(" ", from, to)
  }

  #remember(row: number): void {
    if (this.#overwritten.length > MAX_OVERWRITTEN) return
    const text = textOf(this.#lines[row] ?? "").trimEnd()
    if (text !== "") this.#overwritten.push([row, text])
  }
}

const textOf = (line: string | Cells): string => (typeof line === "string" ? line : line.join(""))
