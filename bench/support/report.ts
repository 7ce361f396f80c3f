import type { Result } from "./Job.ts"

const figure = (value: number): string =>
  Math.abs(value) >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(3)

const table = (head: ReadonlyArray<string>, rows: ReadonlyArray<ReadonlyArray<string>>): string =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n")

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
    `### ${title}`,
    contenders.every(({ name }) => name.includes(" / "))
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
  ["MCP server", "unified-exec", "#2f81f7"],
  ["Codex", "Codex", "#8b949e"]
] as const

/** Our MCP server beside Codex, for each job that both ran. */
export const chart = (results: ReadonlyArray<Result>): string => {
  const jobs = results.filter(({ contenders }) => contenders.some(({ name }) => name === "Codex"))
  const rows = jobs.flatMap(({ title, unit, contenders }, job) => {
    const medians = BARS.map(([key]) => contenders.find(({ name }) => name === key)?.median ?? 0)
    const top = 18 + job * 68
    return [
      `<text x="0" y="${top}" font-weight="600">${title.replaceAll("`", "")}</text>`,
      ...BARS.map(([, label, colour], bar) => {
        const value = medians[bar] ?? 0
        const width = Math.max(2, Math.round((380 * value) / Math.max(...medians)))
        const y = top + 8 + bar * 19
        return `<text x="0" y="${y + 12}">${label}</text><rect x="96" y="${y}" width="${width}" height="15" rx="2" fill="${colour}"/><text x="${102 + width}" y="${y + 12}">${figure(value)} ${unit}</text>`
      })
    ]
  })
  return `<svg xmlns="http://www.w3.org/2000/svg" width="560" height="${jobs.length * 68 + 4}" font-family="sans-serif" font-size="13" fill="#768390" role="img" aria-label="Time beside Codex; shorter is better">\n${rows.join("\n")}\n</svg>\n`
}
