/** Prepares one run of the tests. Its workers inherit the variables that this sets. */
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { bundle } from "../../../scripts/bundle.ts"

export default async () => {
  // Not under /tmp, which a sandbox does not see.
  const directory = mkdtempSync("/var/tmp/unified-exec-test-")

  // No test reads the user's profile, or writes their files.
  const home = join(directory, "home")
  mkdirSync(home)
  for (const name of Object.keys(process.env))
    if (/^(XDG_\w+_HOME|ZDOTDIR|GNUPGHOME)$/.test(name)) delete process.env[name]
  process.env["HOME"] = home

  // The tests start the executable a hundred times. As it is shipped, it starts five times as fast as from source.
  await bundle("bin", directory)
  symlinkSync(join(import.meta.dirname, "../node_modules"), join(directory, "node_modules"))
  writeFileSync(join(directory, "package.json"), '{ "type": "module" }')
  process.env["UNIFIED_EXEC_TEST_BIN"] = join(directory, "bin.js")

  return () => rmSync(directory, { recursive: true, force: true })
}
