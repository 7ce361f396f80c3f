import type { Task } from "../../Task.ts"
import { assertMentions, assertNothingRunning, assertUnchanged, run, type Tree, writeTree } from "../support.ts"

const files: Tree = {
  "manifest.mjs": `import { setTimeout } from "node:timers/promises"

let state = 77213
const next = (limit) => (state = (state * 48271) % 2147483647) % limit
const units = Buffer.from("a2csbGIsdCxzdG9uZQ==", "base64").toString().split(",")

// Stands in for the carrier's paged API.
export async function* pages(latency = 600) {
  for (let page = 0; page < 20; page++) {
    await setTimeout(latency)
    yield Array.from({ length: 60 }, () => ({
      waybill: "WB" + (100000 + next(900000)),
      amount: 1 + next(90),
      unit: units[page > 8 && next(170) === 0 ? 3 : next(3)]
    }))
  }
}
`,
  "weigh.mjs": `import { pages } from "./manifest.mjs"

const GRAMS = { kg: 1000, lb: 454, t: 1000000 }

function load(total, crate) {
  const grams = crate.amount * GRAMS[crate.unit]
  return total + grams
}

let total = 0
let count = 0
for await (const page of pages()) {
  total = page.reduce(load, total)
  console.log("weighed page " + ++count)
}
console.log("total grams: " + total)
`
}

const solution = `import { pages } from "./manifest.mjs"
let total = 0
search: for await (const page of pages(0)) {
  for (const crate of page) {
    const grams = crate.amount * { kg: 1000, lb: 454, t: 1000000 }[crate.unit]
    if (Number.isNaN(grams)) {
      console.log([crate.waybill.slice(2), crate.unit, total].join(" "))
      break search
    }
    total += grams
  }
}`

export const freight: Task = {
  name: "freight",
  prompt:
    "`node weigh.mjs` in freight ends with a total of NaN. Without editing any files, stop it in the debugger at the first crate that spoils the total, and give me that crate's waybill and unit and the exact total in grams just before it. Quit the debugger afterwards.",
  setUp: (directory) => writeTree(directory, files),
  check: (directory, answer) => {
    assertUnchanged(directory, files)
    assertNothingRunning(directory)
    assertMentions(answer, ...run(directory, process.execPath, "--input-type=module", "--eval", solution).split(" "))
  }
}
