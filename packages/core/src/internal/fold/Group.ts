/** A word is unusual if it is this rare, in a place where lines have only a few different words. */
const RARE = { lines: 2, share: 0.05 }
const LINES_PER_VALUE = 10

/** Lines that come within this many milliseconds belong to one burst. */
const BURST = 10

/** A file or a search comes in one burst, or in those of a buffer. Only test runners print progress in batches. */
const MIN_BURSTS = 4
const LINES_PER_BURST = 12
const ENOUGH_BURSTS = 50

export interface Member {
  readonly words?: ReadonlyArray<string>
  readonly numbers?: ReadonlyArray<number>
}

const increment = (counts: Map<string, number>, key: string): void => void counts.set(key, (counts.get(key) ?? 0) + 1)

/** What the lines of one shape have in common. */
export class Group {
  size = 0
  #bursts = 0
  #burstStart = -Infinity
  /** For each place in a line, how often each word is there. */
  readonly #words: Array<Map<string, number>> = []
  #lastNumbers: ReadonlyArray<number> = []
  /** How many lines differ from the one before by each step in their numbers. */
  readonly #steps = new Map<string, number>()

  /** Gives the step from the last line's numbers to this one's, which is empty if they are the same. */
  add({ words = [], numbers = [] }: Member, time: number): string {
    this.size++
    if (time - this.#burstStart >= BURST) {
      this.#bursts++
      this.#burstStart = time
    }
    for (const [place, word] of words.entries()) increment((this.#words[place] ??= new Map()), word)
    const differences = numbers.map((number, place) => number - (this.#lastNumbers[place] ?? number))
    const step = differences.some((difference) => difference !== 0) ? differences.join() : ""
    this.#lastNumbers = numbers
    increment(this.#steps, step)
    return step
  }

  shareOfStep(step: string): number {
    return (this.#steps.get(step) ?? 0) / this.size
  }

  /** Its numbers vary by more than a few regular steps. */
  get hasResults(): boolean {
    return this.#steps.size > 2 + this.size / LINES_PER_VALUE
  }

  /** The share of the lines that have a member's rarest word. */
  shareOfWords({ words = [] }: Member): number {
    return Math.min(...words.map((word, place) => this.#words[place]?.get(word) ?? 0)) / this.size
  }

  cameGradually(mayComeInBatches: boolean): boolean {
    const needed = mayComeInBatches ? 0 : Math.min(ENOUGH_BURSTS, this.size / LINES_PER_BURST)
    return this.#bursts >= Math.max(MIN_BURSTS, needed)
  }

  isUnusual({ words = [] }: Member): boolean {
    const rare = Math.max(RARE.lines, RARE.share * this.size)
    const few = Math.max(2, 1 + this.size / LINES_PER_VALUE)
    return words.some((word, place) => {
      const counts = this.#words[place]
      return counts !== undefined && counts.size <= few && (counts.get(word) ?? 0) <= rare
    })
  }
}

export const groupIn = (groups: Map<string, Group>, key: string): Group => {
  const group = groups.get(key) ?? new Group()
  groups.set(key, group)
  return group
}
