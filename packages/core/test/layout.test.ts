import { assert, it } from "@effect/vitest"
import { globSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"

const internal = join(import.meta.dirname, "../src/internal")

/** Each folder may import from those before it. */
const FOLDERS = [
  "runtime",
  "schema",
  "output",
  "text",
  "search",
  "terminal",
  "until",
  "session",
  "host",
  "shell",
  "tools"
]

it("the folders of internal/ import one way, and nothing lies loose in it", () => {
  const files = globSync("**/*.ts", { cwd: internal })
  assert.sameMembers([...new Set(files.map(dirname))], FOLDERS)
  for (const file of files) {
    for (const [, folder = ""] of readFileSync(join(internal, file), "utf8").matchAll(/from "\.\.\/(\w+)\//g)) {
      assert.isBelow(FOLDERS.indexOf(folder), FOLDERS.indexOf(dirname(file)), `${file} imports from ${folder}/`)
    }
  }
})
