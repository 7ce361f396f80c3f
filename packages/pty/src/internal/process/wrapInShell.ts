import { findProgram } from "../os/paths.ts"
import { environmentPairs, type Launch } from "../os/Starter.ts"
import { helperEnvironment } from "./helper.ts"

/** Has `script` run first, with the launch as its arguments, and with its variables unchanged. */
export const wrapInShell = (launch: Launch, script: string, flags: ReadonlyArray<string> = []): Launch => {
  // Unlike dash, bash passes on variables that it cannot name. With -p it reads no start-up file.
  const bash = findProgram("bash", helperEnvironment()["PATH"])
  const shell = bash === undefined ? ["/bin/sh"] : [bash, "--norc", "-p"]
  // That bash would pass on its own options in place of these.
  const { SHELLOPTS, BASHOPTS, ...env } = launch.env
  const options = environmentPairs({ ...(SHELLOPTS && { SHELLOPTS }), ...(BASHOPTS && { BASHOPTS }) })
  const restore = options.length > 0 ? ["/usr/bin/env", ...options] : []
  return { argv: [...shell, ...flags, "-c", script, "sh", ...restore, ...launch.argv], env, cwd: launch.cwd }
}
