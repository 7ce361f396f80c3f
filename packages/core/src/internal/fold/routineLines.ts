/** Finds the lines of a log that a reader can do without, by comparing each with the others of its shape. */
import type { Work } from "../runtime/slices.ts"
import { type Group, groupIn, type Member } from "./Group.ts"
import { type Shape, shapeOf, templateOf } from "./lineShape.ts"

/** A shape is routine from this many lines up. */
const MIN_LINES = 6

/** What counts as nearly all. */
const MIN_SHARE = 0.8

/** What stands between two progress lines is looked at only if it is this short. */
const MAX_INTERLUDE = 12

/** A log has at least this many sections, each with at least this many progress lines. */
const MIN_SECTIONS = 4
const MIN_SECTION_LINES = 4

const LINES_PER_STEP = 64
const LONG_LINE = 1000

interface Line {
  readonly shape: Shape
  readonly group: Group
  readonly step: string
}

/** Other lines that stand between two progress lines, and the group of such interludes that look alike. */
interface Interlude extends Member {
  readonly from: number
  readonly to: number
  readonly lines: number
  readonly after: Line
  readonly group: Group
}

/** `timeOf` tells when a line came. Without it, lines that came all at once count too. */
export function* routineLines(
  texts: ReadonlyArray<string>,
  timeOf: ((index: number) => number) | undefined
): Work<ReadonlyArray<boolean>> {
  const groups = new Map<string, Group>()
  const lines: Array<Line> = []
  for (const [index, text] of texts.entries()) {
    const shape = shapeOf(text)
    const group = groupIn(groups, `${shape._tag} ${shape.key}`)
    lines.push({ shape, group, step: group.add(shape, timeOf?.(index) ?? 0) })
    if (index % LINES_PER_STEP === 0 || text.length > LONG_LINE) yield
  }

  const routine = texts.map(() => false)
  const interludes: Array<Interlude> = []
  let last: { readonly index: number; readonly line: Line } | undefined
  for (const [to, line] of lines.entries()) {
    if (to % LINES_PER_STEP === 0 || (texts[to - 1] ?? "").length > LONG_LINE) yield
    if (line.shape._tag === "Kept") last = undefined
    if (!isProgress(line) || (timeOf && !line.group.cameGradually(line.shape._tag === "Test"))) continue
    routine[to] = true
    if (last !== undefined && to - last.index > 1 && to - last.index <= MAX_INTERLUDE) {
      const from = last.index + 1
      const { key, ...template } = templateOf(texts.slice(from, to))
      const group = groupIn(groups, `after ${last.line.shape._tag}: ${key}`)
      group.add(template, 0)
      // The first of its kind shows what the others say.
      if (template.lines === 0 || group.size > 1) interludes.push({ ...template, from, to, after: last.line, group })
    }
    last = { index: to, line }
  }

  for (const [index, interlude] of interludes.entries()) {
    if (index % LINES_PER_STEP === 0) yield
    if (recurs(interlude)) routine.fill(true, interlude.from, interlude.to)
  }
  return routine
}

const isProgress = ({ shape, group, step }: Line): boolean => {
  if (shape._tag === "Kept" || group.size < MIN_LINES || group.hasResults || group.isUnusual(shape)) return false
  // A line that only counts, such as `read 1400 rows`, is progress too.
  return shape._tag !== "Other" || (shape.mayCount && step !== "" && group.shareOfStep(step) >= MIN_SHARE)
}

/** An interlude tells nothing if it is blank, is nearly always the same, or only divides tests or a build into sections. */
const recurs = (interlude: Interlude): boolean => {
  const { lines, after, group } = interlude
  const isTest = after.shape._tag === "Test"
  if (lines === 0) return true
  // One that follows only some of a loop's steps tells which.
  if (group.shareOfWords(interlude) >= MIN_SHARE)
    return group.size >= (isTest ? MIN_SECTIONS : MIN_SHARE * after.group.size)
  const hasSections = isTest || (after.shape._tag === "Progress" && after.shape.isCommand)
  const isSection = lines > 1 && group.size >= MIN_SECTIONS && group.size * MIN_SECTION_LINES <= after.group.size
  return hasSections && isSection && !group.hasResults && !group.isUnusual(interlude)
}
