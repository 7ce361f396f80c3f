/** Longer input is data, whose echo is searched like any output. */
export const MAX_ECHO = 16 * 1024

// oxlint-disable-next-line no-control-regex
const NOT_ECHOED_AS_TYPED = /[\s\x00-\x1f\x7f]/g

const ENDS_PROMPT = /(?:[$#>%)❯➜]|\.\.\.:?)\s*$/

/** An echo does not start inside a word. The terminal's own "^C" may come just before it. */
const ENDS_WORD = /(?<!\^)[\p{Letter}\p{Number}]$/u

export interface EchoedLine {
  /** Without blanks, since editors add and change those. */
  readonly text: string
  /** Only a line editor would echo it, and that after its prompt. Another program may read it and print the same. */
  readonly needsPrompt: boolean
}

/** "terminal" echoes all at once. "editor" takes a line at a time. "both" is for input ahead of a busy shell's prompt. */
export const expectedEcho = (typed: string, by: "terminal" | "editor" | "both"): ReadonlyArray<EchoedLine> => {
  const texts = typed
    .split(/[\r\n]/)
    .map(withoutBlanks)
    .filter((text) => text !== "")
  const first = texts.map((text, index) => ({ text, needsPrompt: by === "editor" && index > 0 }))
  return by === "both" ? [...first, ...texts.map((text) => ({ text, needsPrompt: true }))] : first
}

/** Finds the echo of typed lines, each once and in order. */
export class Echo {
  /** With the next one last. */
  readonly #expected: Array<EchoedLine>
  /** Where the echo lies in a line, by the line's number. */
  readonly #found = new Map<number, readonly [start: number, end: number]>()
  #nextLine: number

  /** `firstLine` is the number of the line that the cursor was on. */
  constructor(expected: ReadonlyArray<EchoedLine>, firstLine: number) {
    this.#expected = expected.toReversed()
    this.#nextLine = firstLine
  }

  /** How many characters of the last line may yet turn out to be an echo. */
  get pending(): number {
    return 2 * (this.#expected.at(-1)?.text.length ?? 0)
  }

  /** The lines less their echoes. `first` is the number of the first, and the last may be unfinished. */
  remove(lines: ReadonlyArray<string>, first: number): Array<string> {
    return lines.flatMap((line, index) => {
      const number = first + index
      const isFinished = index < lines.length - 1
      if (number >= this.#nextLine && (this.#find(line, number, isFinished) || isFinished)) this.#nextLine = number + 1
      const [start = 0, end = 0] = this.#found.get(number) ?? []
      const rest = line.slice(0, start) + line.slice(end)
      return end > 0 && rest === "" && isFinished ? [] : [rest]
    })
  }

  /** Whether the unfinished last line ends with the start of the next echo. */
  mayHaveBegun(line: string): boolean {
    return this.#begunIn(line.replace(/\\$/, "")) !== ""
  }

  #find(line: string, number: number, isFinished: boolean): boolean {
    const expected = this.#expected.at(-1)
    if (expected === undefined) return false
    // Python's editor breaks a long line itself, with a backslash.
    const isBroken = isFinished && line.endsWith("\\") && startOfEnding(line, expected.text) === undefined
    const shown = isBroken ? this.#begunIn(line.slice(0, -1)) : expected.text
    const start = shown === "" ? undefined : startOfEnding(isBroken ? line.slice(0, -1) : line, shown)
    if (start === undefined) return false
    const before = line.slice(Math.max(0, start - 8), start)
    if (expected.needsPrompt ? !ENDS_PROMPT.test(before) : ENDS_WORD.test(before)) return false
    this.#found.set(number, [start, line.length])
    this.#expected.pop()
    if (shown !== expected.text) this.#expected.push({ text: expected.text.slice(shown.length), needsPrompt: false })
    return true
  }

  /** The longest start of the next echo that the line ends with. */
  #begunIn(line: string): string {
    const expected = this.#expected.at(-1)?.text ?? ""
    const shown = withoutBlanks(line)
    for (let at = Math.max(0, shown.length - expected.length); at < shown.length; at++) {
      if (shown[at] === expected[0] && expected.startsWith(shown.slice(at))) return shown.slice(at)
    }
    return ""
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
