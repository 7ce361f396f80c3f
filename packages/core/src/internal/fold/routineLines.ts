/** Finds the lines of a log that a reader can do without, by comparing each with the others of its shape. */
import type { Work } from "../runtime/slices.ts"
import { type Shape, shapeOf } from "./lineShape.ts"

/** A shape is routine from this many lines up. */
const MIN_LINES = 6

/** A word is unusual if it is this rare, in a place where lines have only a few different words. */
const RARE = { lines: 2, share: 0.05 }
const LINES_PER_WORD = 10

/** What counts as nearly all. */
const MIN_SHARE = 0.8

/** Lines that come within this many milliseconds belong to one burst. */
const BURST = 10

/** A file or a search comes in one burst, or in those of a buffer. Only test runners print progress in batches. */
const MIN_BURSTS = 4
const LINES_PER_BURST = 12
const ENOUGH_BURSTS = 50

const LINES_PER_STEP = 64

const wordsOf = (shape: Shape): ReadonlyArray<string> => (shape._tag === "Progress" ? shape.words : [])

/** The lines of one shape. */
class Group {
  lines = 0
  #bursts = 0
  #burstStart = -Infinity
  /** For each place in a line, how often each word is there. */
  readonly #words: Array<Map<string, number>> = []

  #numbers: ReadonlyArray<number> = []
  /** How many lines differ from the one before by each step in their numbers. */
  readonly #steps = new Map<string, number>()

  /** Gives the step from the last line's numbers to this one's, which is empty if they are the same. */
  add(shape: Shape, time: number): string {
    this.lines++
    const words = wordsOf(shape)
    if (time - this.#burstStart >= BURST) [this.#bursts, this.#burstStart] = [this.#bursts + 1, time]
    for (const [place, word] of words.entries()) {
      const counts = (this.#words[place] ??= new Map())
      counts.set(word, (counts.get(word) ?? 0) + 1)
    }
    const numbers = "numbers" in shape ? shape.numbers : []
    const differences = numbers.map((number, place) => number - (this.#numbers[place] ?? number))
    const step = differences.some((difference) => difference !== 0) ? differences.join() : ""
    this.#numbers = numbers
    this.#steps.set(step, (this.#steps.get(step) ?? 0) + 1)
    return step
  }

  /** Whether nearly all its lines take this step, so that one of them tells nothing new. */
  isUsual(step: string): boolean {
    return (this.#steps.get(step) ?? 0) >= MIN_SHARE * this.lines
  }

  /** Whether its numbers stay the same, or take a few regular steps. */
  get hasNoResults(): boolean {
    return this.#steps.size <= 2 + this.lines / LINES_PER_WORD
  }

  cameGradually(mayComeInBatches: boolean): boolean {
    const needed = mayComeInBatches ? 0 : Math.min(ENOUGH_BURSTS, this.lines / LINES_PER_BURST)
    return this.#bursts >= Math.max(MIN_BURSTS, needed)
  }

  hasUnusual(words: ReadonlyArray<string>): boolean {
    const rare = Math.max(RARE.lines, RARE.share * this.lines)
    return words.some((word, place) => {
      const counts = this.#words[place]
      return counts !== undefined && counts.size <= 1 + this.lines / LINES_PER_WORD && (counts.get(word) ?? 0) <= rare
    })
  }
}

/** A line such as `read 1400 rows` is progress too. With a duration, it may be a measurement. */
const onlyCounts = ({ key, isTimed }: Extract<Shape, { _tag: "Other" }>, group: Group, step: string): boolean =>
  step !== "" && group.isUsual(step) && !isTimed && /[a-z]{3}/i.test(key)

/** `timeOf` tells when a line came. Without it, lines that came all at once count too. */
export function* routineLines(
  lines: ReadonlyArray<string>,
  timeOf: ((index: number) => number) | undefined
): Work<ReadonlyArray<boolean>> {
  const groups = new Map<string, Group>()
  const all: Array<{ readonly shape: Shape; readonly group: Group; readonly step: string }> = []
  for (const [index, line] of lines.entries()) {
    const shape = shapeOf(line)
    const key = "key" in shape ? `${shape._tag} ${shape.key}` : shape._tag
    const group = groups.get(key) ?? new Group()
    groups.set(key, group)
    all.push({ shape, group, step: group.add(shape, timeOf?.(index) ?? 0) })
    if (index % LINES_PER_STEP === 0 || line.length > 1000) yield
  }

  const routine = lines.map(() => false)
  /** The latest progress line, if nothing but blank and recurring lines has followed it. */
  let last: { readonly index: number; readonly group: Group } | undefined
  for (const [index, { shape, group, step }] of all.entries()) {
    if (index % LINES_PER_STEP === 0) yield
    if (shape._tag === "Other" && !onlyCounts(shape, group, step)) {
      // A test has a line for its start as well as for its result.
      const expected = last && (all[last.index]?.shape._tag === "Test" ? last.group.lines / 2 : last.group.lines)
      const recurs = step === "" && group.isUsual(step) && group.lines >= MIN_SHARE * (expected ?? Infinity)
      if (shape.key !== "" && !recurs) last = undefined
      continue
    }
    const isRoutine =
      shape._tag !== "Kept" &&
      group.lines >= MIN_LINES &&
      group.hasNoResults &&
      !group.hasUnusual(wordsOf(shape)) &&
      (timeOf === undefined || group.cameGradually(shape._tag === "Test"))
    if (isRoutine) routine.fill(true, last?.index ?? index, index + 1)
    last = isRoutine ? { index, group } : undefined
  }
  return routine
}
