/** Overwritten rows are compared with their last state, up to this many. More than that surely hid something. */
const MAX_OVERWRITTEN = 32

interface Overwritten {
  readonly line: number
  readonly text: string
  /** Where the row starts in the line. After a wide character this is too far, and the row counts as hidden. */
  readonly start: number
}

export interface Taken {
  readonly text: string
  /** Some text was drawn over before anyone took it. */
  readonly folded: boolean
}

/** What has happened to a page's lines since they were last taken. */
export class Changes {
  /** The lines as they were then. */
  readonly #before: ReadonlyArray<string>
  #overwritten: Array<Overwritten> = []
  /** From this line on all is new, even if it reads the same. */
  #clearedFrom = Infinity

  constructor(before: ReadonlyArray<string> = [""]) {
    this.#before = before
  }

  clone(): Changes {
    const changes = new Changes(this.#before)
    changes.#overwritten = [...this.#overwritten]
    changes.#clearedFrom = this.#clearedFrom
    return changes
  }

  /** Once this is so, nothing more need be noted. */
  get hasSurelyFolded(): boolean {
    return this.#overwritten.length > MAX_OVERWRITTEN
  }

  noteOverwritten(overwritten: Overwritten): void {
    if (overwritten.text !== "") this.#overwritten.push(overwritten)
  }

  noteCleared(line: number): void {
    this.#clearedFrom = Math.min(this.#clearedFrom, line)
  }

  /** The text that is new in `lines`, from the start of the first line that was redrawn. */
  newIn(lines: ReadonlyArray<string>): Taken {
    const before = this.#before
    let first = 0
    while (first < Math.min(before.length - 1, this.#clearedFrom) && lines[first] === before[first]) first++
    const known = before[first] ?? ""
    const grew = first === before.length - 1 && first < this.#clearedFrom && lines[first]?.startsWith(known) === true
    const text = lines.slice(first).join("\n")
    const isShown = ({ line, text: was, start }: Overwritten): boolean =>
      [lines[line], before[line]].some((shown = "") => shown.startsWith(was, start))
    return {
      text: grew ? text.slice(known.length) : text,
      folded: this.hasSurelyFolded || !this.#overwritten.every(isShown)
    }
  }
}
