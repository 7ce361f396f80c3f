import * as Effect from "effect/Effect"
import { SpawnFailed } from "@unified-exec/core/Errors"
import type { SpawnRequest } from "@unified-exec/core/ProcessBackend"
import { findProgram } from "../os/paths.ts"
import type { Environment, Launch } from "../os/Starter.ts"
import { commandEnvironment, hostEnvironment, without } from "./environment.ts"
import { mergePaths } from "./searchPath.ts"
import { defaultShell, invokeShell } from "./shells.ts"

/** Linux's limit on one argument or variable, and a total that macOS allows too. */
const MAX_STRING_BYTES = 128 * 1024 - 1
const MAX_TOTAL_BYTES = 900 * 1024

/** What a command's variables come from, besides the caller. */
export interface Inheritance {
  readonly passEnv: ReadonlySet<string>
  /** In place of the host's own. */
  readonly env?: Environment | undefined
  /** What the user's profile sets, if the command is to have that. */
  readonly profile: Environment | undefined
}

/** Checks all that can be checked ahead, because on a terminal a failed `exec` would pass for the command's output. */
export const planLaunch = Effect.fnUntraced(function* (
  request: SpawnRequest,
  { passEnv, profile, env: base }: Inheritance,
  root: string
): Effect.fn.Return<Launch, SpawnFailed> {
  const { command, cwd, login } = request
  const inherited = withProfile(base ?? hostEnvironment(), profile)
  const overrides = { ...request.env, PWD: cwd }
  const { env: all, withheld } = commandEnvironment(inherited, {
    overrides,
    tty: request.stdio._tag === "Terminal",
    passEnv
  })
  const env = without(all, request.unset)
  const launch =
    typeof command === "string"
      ? invokeShell(command, {
          shell: yield* findShell(request.shell, inherited["PATH"], cwd, root),
          isDefault: request.shell === undefined,
          hasProfile: Object.keys(profile ?? {}).length > 0,
          login,
          env,
          withheld
        })
      : { argv: yield* checkProgram(command, env, cwd, root), env }
  yield* checkSize(launch.argv, launch.env)
  return { ...launch, cwd }
})

const withProfile = (host: Environment, profile: Environment | undefined): Environment => {
  if (profile === undefined) return host
  const path = profile["PATH"]
  return { ...profile, ...host, ...(path !== undefined && { PATH: mergePaths(host["PATH"] ?? "", path) }) }
}

const findShell = (
  named: string | undefined,
  searchPath: string | undefined,
  cwd: string,
  root: string
): Effect.Effect<string, SpawnFailed> => {
  const path = named === undefined ? defaultShell(root) : findProgram(named, searchPath, cwd, root)
  if (path !== undefined) return Effect.succeed(path)
  return new SpawnFailed({
    reason: "program",
    message: `The shell ${JSON.stringify(named ?? "/bin/sh")} was not found, or is not executable. Name another, or leave it out.`
  })
}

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
