/** Longer input is data, whose echo is searched like any output. */
export const MAX_ECHO = 16 * 1024

// oxlint-disable-next-line no-control-regex
const NOT_ECHOED_AS_TYPED = /[\s\x00-\x1f\x7f]/g

const ENDS_PROMPT = /(?:[$#>%)❯➜]|\.\.\.:?)\s*$/

export interface ExpectedEcho {
  readonly text: string
  /** A line editor takes the first line. Later ones are echoed only if it is still there, and then after its prompt. */
  readonly isLineByLine: boolean
}

/** Finds the echo of typed lines, each once and in order. Blanks are ignored, since editors add and change them. */
export class Echo {
  /** With the next one last. */
  readonly #expected: Array<string>
  /** Where the echo lies in a line, by the line's number. */
  readonly #found = new Map<number, readonly [start: number, end: number]>()
  readonly #isLineByLine: boolean
  #nextLine: number

  /** `firstLine` is the number of the line that the cursor was on. */
  constructor({ text, isLineByLine }: ExpectedEcho, firstLine: number) {
    this.#isLineByLine = isLineByLine
    const lines = text.split(/[\r\n]/).map(withoutBlanks)
    this.#expected = lines.filter((line) => line !== "").toReversed()
    this.#nextLine = firstLine
  }

  /** How many characters of the last line may yet turn out to be an echo. */
  get pending(): number {
    return 2 * (this.#expected.at(-1)?.length ?? 0)
  }

  /** The lines less their echoes. `first` is the number of the first, and the last may be unfinished. */
  remove(lines: ReadonlyArray<string>, first: number): Array<string> {
    return lines.flatMap((line, index) => {
      const number = first + index
      if (number >= this.#nextLine && (this.#find(line, number) || index < lines.length - 1))
        this.#nextLine = number + 1
      const [start = 0, end = 0] = this.#found.get(number) ?? []
      const rest = line.slice(0, start) + line.slice(end)
      return end > 0 && rest === "" && index < lines.length - 1 ? [] : [rest]
    })
  }

  /** Whether the unfinished last line ends with the start of the next echo. */
  mayHaveBegun(line: string): boolean {
    const expected = this.#expected.at(-1) ?? ""
    const shown = withoutBlanks(line)
    for (let at = Math.max(0, shown.length - expected.length); at < shown.length; at++) {
      if (shown[at] === expected[0] && expected.startsWith(shown.slice(at))) return true
    }
    return false
  }

  #find(line: string, number: number): boolean {
    const expected = this.#expected.at(-1)
    const start = expected === undefined ? undefined : startOfEnding(line, expected)
    if (start === undefined) return false
    if (this.#isLineByLine && this.#found.size > 0 && !ENDS_PROMPT.test(line.slice(0, start))) return false
    this.#found.set(number, [start, line.length])
    this.#expected.pop()
    return true
  }
}

const withoutBlanks = (text: string): string => text.replaceAll(NOT_ECHOED_AS_TYPED, "")

/** Where `ending` starts, if the line ends with it. */
const startOfEnding = (line: string, ending: string): number | undefined => {
  let start = line.length
  for (let left = ending.length; left > 0;) {
    const character = line.charAt(--start)
    if (character === ending[left - 1]) left--
    else if (!/\s/.test(character)) return undefined
  }
  return start
}
