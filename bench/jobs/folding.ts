/** Folding the most that a reply can hold, in shapes that are costly to it. */
import assert from "node:assert/strict"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { atMost, type Contender, type Job } from "../support/Job.ts"
import { scratchIn, shellIn } from "../support/setting.ts"
import { longestStall, time } from "../support/stats.ts"

const LINES: Readonly<Record<string, (n: number) => string>> = {
  "A build": (n) => `[${n}/99999] Building C object src/module${n % 37}/unit_${n * 7919}.c.o`,
  "Every line a shape of its own": (n) =>
    `INFO w${n.toString(26).replaceAll(/\d/g, (digit) => "qrstuvwxyz"[+digit] ?? "")} done`,
  "Short counters": (n) => `row ${n}0`,
  "Long lines of prefixes": () => "a: ".repeat(1300),
  "Long lines of numbers": (n) => `sum ${`${n} `.repeat(600)}`,
  "Blank lines": () => ""
}

const textOf = (line: (n: number) => string, bytes: number): string => {
  let text = ""
  for (let n = 1; text.length < bytes; n++) text += `${line(n)}\n`
  return text
}

const worst = (figure: (shape: string) => number): number => Math.max(...Object.keys(LINES).map(figure))

export const folding: Job = {
  name: "folding",
  title: "A tool call whose reply is folded",
  unit: "ms",
  rounds: 5,
  prepare: async (cleanup) => {
    const shell = await shellIn(cleanup)
    const directory = scratchIn(cleanup)
    const contenders: Record<string, Contender> = {}
    for (const [name, line] of Object.entries(LINES)) {
      const callOn = (bytes: number) => {
        const path = join(directory, `${name} ${bytes}`)
        writeFileSync(path, textOf(line, bytes))
        return () => shell.callTool("exec_command", { cmd: `cat '${path}'` })
      }
      const [small, large] = [callOn(100_000), callOn(1_000_000)]
      const check = ({ text }: { readonly text: string }): void => assert.match(text, /^Exit 0/)
      contenders[`${name} / 100 kB`] = () => time(small, check)
      contenders[`${name} / 1 MB`] = () => time(large, check)
      contenders[`${name} / Longest stall`] = () => longestStall(large)
    }
    return contenders
  },
  targets: [
    atMost(10, "Time of 1 MB over that of 100 kB, at worst", (of) =>
      worst((name) => of(`${name} / 1 MB`) / of(`${name} / 100 kB`))
    ),
    atMost(50, "The longest stall, in ms", (of) => worst((name) => of(`${name} / Longest stall`)))
  ]
}
