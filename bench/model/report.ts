/** The table and the chart of some runs. */
import { Schema } from "effect"
import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { replaceInPage, table } from "../support/report.ts"
import { TaskResult } from "./Conversation.ts"
import { type Side, SIDES } from "./workspace.ts"

const Run = Schema.Struct({ side: Schema.Literals(SIDES), half: Schema.String, tasks: Schema.Array(TaskResult) })
export type Run = typeof Run.Type

export const readRun = (directory: string): Run =>
  Schema.decodeSync(Schema.fromJsonString(Run))(readFileSync(join(directory, "run.json"), "utf8"))

const LABELS = { "unified-exec": "unified-exec", codex: "Codex" }
const COLOURS = { "unified-exec": "#2f81f7", codex: "#8b949e" }

type Measure = (task: TaskResult) => number

const turns: Measure = (task) => task.turns
const billed: Measure = (task) => task.billed

interface Spread {
  readonly mean: number
  readonly low: number
  readonly high: number
}

const spreadOf = (runs: ReadonlyArray<Run>, side: Side, measure: Measure): Spread => {
  const sum = (values: ReadonlyArray<number>): number => values.reduce((total, value) => total + value, 0)
  const totals = runs.filter((run) => run.side === side).map(({ tasks }) => sum(tasks.map(measure)))
  return { mean: sum(totals) / totals.length, low: Math.min(...totals), high: Math.max(...totals) }
}

const figure = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 })

const spreadText = ({ mean, low, high }: Spread): string =>
  low === high ? figure(mean) : `${figure(mean)} (${figure(low)} to ${figure(high)})`

export const summary = (runs: ReadonlyArray<Run>): string => {
  const row = (title: string, measure: Measure): Array<string> => {
    const [ours, theirs] = [spreadOf(runs, "unified-exec", measure), spreadOf(runs, "codex", measure)]
    return [title, spreadText(ours), spreadText(theirs), (ours.mean / theirs.mean).toFixed(2)]
  }
  return table(
    ["", ...SIDES.map((side) => `${LABELS[side]}, ${runs.filter((run) => run.side === side).length} runs`), "Ratio"],
    [
      row("Tasks done right", ({ failure }) => Number(failure === undefined)),
      row("Billed input tokens", billed),
      row("Turns", turns),
      ...(runs[0]?.tasks ?? []).map(({ name }) =>
        row(`Turns for \`${name}\``, (task) => (task.name === name ? task.turns : 0))
      )
    ]
  )
}

const BAR_WIDTH = 280

const chart = (runs: ReadonlyArray<Run>): string => {
  const rows = Object.entries({ "Billed input tokens": billed, Turns: turns }).flatMap(([title, measure], group) => {
    const longest = Math.max(...SIDES.map((side) => spreadOf(runs, side, measure).high))
    const x = (value: number): number => 96 + Math.round((BAR_WIDTH * value) / longest)
    const top = 18 + group * 68
    const bars = SIDES.map((side, bar) => {
      const spread = spreadOf(runs, side, measure)
      const y = top + 8 + bar * 19
      return [
        `<text x="0" y="${y + 12}">${LABELS[side]}</text>`,
        `<rect x="96" y="${y}" width="${x(spread.mean) - 96}" height="15" rx="2" fill="${COLOURS[side]}"/>`,
        `<path d="M${x(spread.low)} ${y + 4}v7m0 -3.5H${x(spread.high)}m0 -3.5v7" stroke="#57606a" fill="none"/>`,
        `<text x="${x(spread.high) + 6}" y="${y + 12}">${spreadText(spread)}</text>`
      ].join("")
    })
    return [`<text x="0" y="${top}" font-weight="600">${title}</text>`, ...bars]
  })
  const label = "What a language model paid beside Codex: the mean and the range. Shorter is better"
  return `<svg xmlns="http://www.w3.org/2000/svg" width="600" height="140" font-family="sans-serif" font-size="13" fill="#768390" role="img" aria-label="${label}">\n${rows.join("\n")}\n</svg>\n`
}

export const publish = (runs: ReadonlyArray<Run>): void => {
  if (runs.some(({ half }) => half !== "reported")) throw new Error("Only runs of the reported half are published.")
  replaceInPage("model runs", summary(runs))
  writeFileSync(new URL("../../docs/benchmark.svg", import.meta.url), chart(runs))
}
