import type { Result } from "./Job.ts"

const figure = (value: number): string =>
  Math.abs(value) >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(3)

const table = (head: ReadonlyArray<string>, rows: ReadonlyArray<ReadonlyArray<string>>): string =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n")

const isCrossed = (contenders: Result["contenders"]): boolean => contenders.every(({ name }) => name.includes(" / "))

/** Contenders that are named "row / column" make a table of their medians. */
const crossTable = (contenders: Result["contenders"]): string => {
  const cells = contenders.map(({ name, median }) => ({ keys: name.split(" / "), median }))
  const [rows = [], columns = []] = [0, 1].map((axis) => [...new Set(cells.map(({ keys }) => keys[axis] ?? ""))])
  const cell = (row: string, column: string): string => {
    const value = cells.find(({ keys }) => keys[0] === row && keys[1] === column)?.median
    return value === undefined ? "" : Number.isInteger(value) ? value.toLocaleString("en") : figure(value)
  }
  return table(
    ["", ...columns],
    rows.map((row) => [row, ...columns.map((column) => cell(row, column))])
  )
}

export const markdown = ({ title, unit, contenders, targets }: Result): string =>
  [
    `### ${title}${isCrossed(contenders) && unit !== "" ? `, in ${unit}` : ""}`,
    isCrossed(contenders)
      ? crossTable(contenders)
      : table(
          ["", `Median, ${unit}`, "Middle half"],
          contenders.map(({ name, median, low, high }) => [name, figure(median), `${figure(low)} to ${figure(high)}`])
        ),
    targets
      .map(({ text, figure: value, met }) => `- ${text}: ${figure(value)}, ${met ? "met" : "**missed**"}`)
      .join("\n")
  ]
    .join("\n\n")
    .trimEnd()

const BARS = [
  ["Our", "unified-exec", "#2f81f7"],
  ["Codex's", "Codex", "#8b949e"]
] as const

const MEASURES = [
  ["calls", "Model calls"],
  ["tokens", "Tokens of arguments and replies"]
] as const

/** What the everyday tasks cost, beside Codex. */
export const chart = (results: ReadonlyArray<Result>): string => {
  const contenders = results.find(({ name }) => name === "tasks")?.contenders ?? []
  const rows = MEASURES.flatMap(([measure, title], job) => {
    const medians = BARS.map(
      ([whose]) => contenders.find(({ name }) => name === `All / ${whose} ${measure}`)?.median ?? 0
    )
    const top = 18 + job * 68
    return [
      `<text x="0" y="${top}" font-weight="600">${title}</text>`,
      ...BARS.map(([, label, colour], bar) => {
        const value = medians[bar] ?? 0
        const width = Math.max(2, Math.round((380 * value) / Math.max(...medians)))
        const y = top + 8 + bar * 19
        return `<text x="0" y="${y + 12}">${label}</text><rect x="96" y="${y}" width="${width}" height="15" rx="2" fill="${colour}"/><text x="${102 + width}" y="${y + 12}">${value.toLocaleString("en")}</text>`
      })
    ]
  })
  return `<svg xmlns="http://www.w3.org/2000/svg" width="560" height="${MEASURES.length * 68 + 4}" font-family="sans-serif" font-size="13" fill="#768390" role="img" aria-label="Calls and tokens beside Codex; shorter is better">\n${rows.join("\n")}\n</svg>\n`
}
