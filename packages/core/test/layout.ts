import { assert } from "@effect/vitest"
import { globSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"

/** Every file is in one of the folders, and each folder imports only from those before it. */
export const assertLayout = (internal: string, folders: Array<string>) => {
  const files = globSync("**/*.ts", { cwd: internal })
  assert.sameMembers([...new Set(files.map(dirname))], folders)
  for (const file of files) {
    for (const [, folder = ""] of readFileSync(join(internal, file), "utf8").matchAll(/from "\.\.\/(\w+)\//g)) {
      assert.isBelow(folders.indexOf(folder), folders.indexOf(dirname(file)), `${file} imports from ${folder}/`)
    }
  }
}
