/** Finds the lines of a log that a reader can do without, by comparing each with the others of its shape. */
import type { Work } from "../runtime/slices.ts"
import { type Shape, shapeOf } from "./lineShape.ts"

/** A shape is routine from this many lines up. */
const MIN_LINES = 6

/** A word is unusual if it is this rare, in a place where lines have only a few different words. */
const RARE = 2
const LINES_PER_WORD = 10

/** A line that is not progress must come with this share of the progress lines, as the rest of a record does. */
const MIN_SHARE = 0.8

/** Lines that come within this many milliseconds belong to one burst. */
const BURST = 10

/** A file or a search comes in one burst, or in those of a buffer. Only test runners print progress in batches. */
const MIN_BURSTS = 4
const LINES_PER_BURST = 12
const ENOUGH_BURSTS = 50

const LINES_PER_STEP = 64

/** The lines of one shape. */
class Group {
  lines = 0
  #bursts = 0
  #burstStart = -Infinity
  /** For each place in a line, how often each word is there. */
  readonly #words: Array<Map<string, number>> = []

  add(words: ReadonlyArray<string>, time: number): void {
    this.lines++
    if (time - this.#burstStart >= BURST) [this.#bursts, this.#burstStart] = [this.#bursts + 1, time]
    for (const [place, word] of words.entries()) {
      const counts = (this.#words[place] ??= new Map())
      counts.set(word, (counts.get(word) ?? 0) + 1)
    }
  }

  cameGradually(mayComeInBatches: boolean): boolean {
    const needed = mayComeInBatches ? 0 : Math.min(ENOUGH_BURSTS, this.lines / LINES_PER_BURST)
    return this.#bursts >= Math.max(MIN_BURSTS, needed)
  }

  hasUnusual(words: ReadonlyArray<string>): boolean {
    return words.some((word, place) => {
      const counts = this.#words[place]
      return counts !== undefined && counts.size <= 1 + this.lines / LINES_PER_WORD && (counts.get(word) ?? 0) <= RARE
    })
  }
}

const wordsOf = (shape: Shape): ReadonlyArray<string> => (shape._tag === "Progress" ? shape.words : [])

/** `timeOf` tells when a line came. Without it, lines that came all at once count too. */
export function* routineLines(
  lines: ReadonlyArray<string>,
  timeOf: ((index: number) => number) | undefined
): Work<ReadonlyArray<boolean>> {
  const groups = new Map<string, Group>()
  const all: Array<{ readonly shape: Shape; readonly group: Group }> = []
  for (const [index, line] of lines.entries()) {
    const shape = shapeOf(line)
    const key = "key" in shape ? `${shape._tag} ${shape.key}` : shape._tag
    const group = groups.get(key) ?? new Group()
    groups.set(key, group)
    group.add(wordsOf(shape), timeOf?.(index) ?? 0)
    all.push({ shape, group })
    if (index % LINES_PER_STEP === 0 || line.length > 1000) yield
  }

  const routine = lines.map(() => false)
  /** The latest progress line, if nothing but blank and recurring lines has followed it. */
  let last: { readonly index: number; readonly group: Group } | undefined
  for (const [index, { shape, group }] of all.entries()) {
    if (index % LINES_PER_STEP === 0) yield
    if (shape._tag === "Other") {
      // A test has a line for its start as well as for its result.
      const expected = last && (all[last.index]?.shape._tag === "Test" ? last.group.lines / 2 : last.group.lines)
      if (shape.key !== "" && group.lines < MIN_SHARE * (expected ?? Infinity)) last = undefined
      continue
    }
    const isRoutine =
      shape._tag !== "Alarm" &&
      group.lines >= MIN_LINES &&
      !group.hasUnusual(wordsOf(shape)) &&
      (timeOf === undefined || group.cameGradually(shape._tag === "Test"))
    if (isRoutine) routine.fill(true, last?.index ?? index, index + 1)
    last = isRoutine ? { index, group } : undefined
  }
  return routine
}
