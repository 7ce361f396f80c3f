import * as Effect from "effect/Effect"
import { SpawnFailed } from "@unified-exec/core/Errors"
import type { SpawnRequest } from "@unified-exec/core/ProcessBackend"
import { findProgram } from "../os/paths.ts"
import type { Environment, Launch } from "../os/Starter.ts"
import { commandEnvironment } from "./environment.ts"

/** Linux's limit on one argument or variable, and a total that macOS allows too. */
const MAX_STRING_BYTES = 128 * 1024 - 1
const MAX_TOTAL_BYTES = 900 * 1024

/** Checks all that can be checked ahead, because on a terminal a failed `exec` would pass for the command's output. */
export const planLaunch = Effect.fnUntraced(function* (
  request: SpawnRequest,
  passEnv: ReadonlySet<string>,
  root: string
): Effect.fn.Return<Launch, SpawnFailed> {
  const { command, cwd } = request
  const env = { ...commandEnvironment(request.env, request.stdio._tag === "Terminal", passEnv), PWD: cwd }
  const argv =
    typeof command === "string"
      ? [yield* findShell(request.shell, cwd, root), ...shellArguments(command, request.login, env)]
      : yield* checkProgram(command, env, cwd, root)
  yield* checkSize(argv, env)
  return { argv, env, cwd }
})

const findShell = (named: string | undefined, cwd: string, root: string): Effect.Effect<string, SpawnFailed> => {
  // Service accounts have a "shell" that only refuses.
  const users = [process.env["SHELL"] ?? ""].filter((shell) => shell !== "" && !/(nologin|false)$/.test(shell))
  for (const name of named === undefined ? [...users, "bash", "/bin/sh"] : [named]) {
    const path = findProgram(name, process.env["PATH"], cwd, root)
    if (path !== undefined) return Effect.succeed(path)
  }
  return new SpawnFailed({
    reason: "program",
    message: `The shell ${JSON.stringify(named ?? "/bin/sh")} was not found, or is not executable. Name another, or leave it out.`
  })
}

const shellArguments = (line: string, login: boolean, env: Environment): ReadonlyArray<string> => {
  // A profile may rebuild PATH, which would hide the tools that the host put first.
  if (login && env["PATH"]) return ["-l", "-c", `export PATH=${quote(env["PATH"])}:"$PATH"; ${line}`]
  return [...(login ? ["-l"] : []), "-c", /^[-+]/.test(line) ? ` ${line}` : line]
}

const quote = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`

const checkProgram = (
  argv: ReadonlyArray<string>,
  env: Environment,
  cwd: string,
  root: string
): Effect.Effect<ReadonlyArray<string>, SpawnFailed> =>
  findProgram(argv[0] ?? "", env["PATH"], cwd, root) !== undefined
    ? Effect.succeed(argv)
    : new SpawnFailed({
        reason: "program",
        message: `The program ${JSON.stringify(argv[0])} was not found, or is not executable. Check its name and PATH.`
      })

const checkSize = (argv: ReadonlyArray<string>, env: Environment): Effect.Effect<void, SpawnFailed> => {
  const refuse = (what: string, bytes: number, limit: number): SpawnFailed =>
    new SpawnFailed({
      reason: "too-large",
      message: `${what} is ${bytes} bytes long, and the limit is ${limit}. Pass long text in a file, or through stdin.`
    })
  let total = 0
  for (const [name, value] of [...argv.map((argument) => ["", argument] as const), ...Object.entries(env)]) {
    const bytes = Buffer.byteLength(value) + (name === "" ? 0 : name.length + 1)
    if (bytes > MAX_STRING_BYTES)
      return refuse(name === "" ? "The command" : `The variable ${name}`, bytes, MAX_STRING_BYTES)
    total += bytes + 9
  }
  return total > MAX_TOTAL_BYTES ? refuse("The command with its environment", total, MAX_TOTAL_BYTES) : Effect.void
}
