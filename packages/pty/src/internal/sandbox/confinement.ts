import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { InvalidInput, SpawnFailed } from "@unified-exec/core/Errors"
import type { Monitor } from "@unified-exec/core/Monitor"
import type { ProcessExit } from "@unified-exec/core/ProcessBackend"
import { realpathSync } from "node:fs"
import { setImmediate as nextTurn } from "node:timers/promises"
import type { BackendOptions } from "../../NodeProcessBackend.ts"
import type { SandboxOptions } from "../../Sandbox.ts"
import type { Confinement } from "../backend.ts"
import { helperEnvironment } from "../children.ts"
import type { Environment } from "../launch/environment.ts"
import { afterScript } from "../launch/Launch.ts"
import { existingDirectory } from "../launch/paths.ts"
import { spawnFailure } from "../os.ts"
import { deathBy } from "../Started.ts"
import { openNameless } from "../temporary.ts"
import { type HostRule, parseRules } from "./hosts.ts"
import { listenInside } from "./listener.ts"
import { holdNamespaces } from "./namespaces.ts"
import { hideCredentials, protectGit, reserveHooks } from "./protections.ts"
import { type Pass, serveProxy } from "./proxy.ts"
import { findPrograms, sandboxFailure } from "./requirements.ts"
import { seccompFilter } from "./seccomp.ts"

/** The command's bubblewrap stays as its parent, and must outlast the signals that are meant for the command. */
const SHIELDED = ["HUP", "INT", "QUIT", "TERM"]

const LAST_SIGNAL = 31
const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"]

export const makeConfinement = Effect.fnUntraced(function* (
  options: BackendOptions & SandboxOptions
): Effect.fn.Return<Confinement, InvalidInput | SpawnFailed, Scope.Scope> {
  const programs = yield* findPrograms()
  const rules = yield* parseRules(options.allowHost ?? [])
  const workspace = realpathSync(yield* existingDirectory(options.cwd))
  const alsoWritable = yield* Effect.forEach(options.allowWrite ?? [], (path) => existingDirectory(workspace, path))
  const filter = seccompFilter()
  if (filter === undefined) return yield* sandboxFailure(`it does not know the system calls of ${process.arch}.`)

  yield* reserveHooks(workspace)
  const seccomp = yield* namelessFile(filter)
  const writable = [workspace, ...alsoWritable.map((path) => realpathSync(path))].toSorted()
  const namespaces = yield* holdNamespaces(programs, writable, seccomp)
  const { issuePass } = yield* serveProxy(yield* listenInside(namespaces), rules)

  const confine: Confinement["confine"] = Effect.fnUntraced(function* ({ argv, env, cwd }) {
    if (!namespaces.isAlive()) return yield* sandboxFailure("its first process was killed. Restart the service.")
    const pass = yield* issuePass
    const variables = { ...env, TMPDIR: "/tmp", ...proxyVariables(pass, rules) }
    const mounts = yield* Effect.try({
      try: () => [...protectGit(workspace), ...hideCredentials(namespaces.root)],
      catch: spawnFailure
    })
    // The command's variables only take effect inside: `LD_PRELOAD` must not reach what sets the sandbox up.
    // They travel in a file, since anyone can read a process's arguments.
    const settings = [
      ["--dev-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", ...mounts],
      ["--cap-drop", "ALL", "--chdir", cwd, "--clearenv"],
      Object.entries(variables).flatMap(([name, value]) => ["--setenv", name, value])
    ].flat()
    const settingsFile = yield* namelessFile(settings.map((word) => `${word}\0`).join(""))
    const script = `trap '' ${SHIELDED.join(" ")}
exec 3<${settingsFile} 4<${seccomp} 5<${namespaces.inner}/user 6<${namespaces.inner}/pid`
    const bubblewrap = [programs.bwrap, "--args", "3", "--seccomp", "4", "--userns", "5", "--pidns", "6", "--"]
    const unshield = [programs.env, `--default-signal=${SHIELDED.join()}`, "/bin/sh", "-c", 'exec "$@" 5<&- 6<&-', "sh"]
    return {
      launch: afterScript(script, {
        argv: [...namespaces.enter, ...bubblewrap, ...unshield, ...argv],
        env: helperEnvironment(),
        cwd: "/"
      }),
      monitor: refusalMonitor(pass),
      unwrapExit
    }
  })

  return { root: namespaces.root, confine }
})

/** A file that only the host has open. Its children open it anew through the path that this gives. */
const namelessFile = Effect.fnUntraced(function* (
  content: string | Uint8Array
): Effect.fn.Return<string, SpawnFailed, Scope.Scope> {
  const file = yield* Effect.acquireRelease(Effect.tryPromise({ try: openNameless, catch: spawnFailure }), (opened) =>
    Effect.promise(() => opened.close())
  )
  yield* Effect.tryPromise({ try: () => file.writeFile(content), catch: spawnFailure })
  return `/proc/${process.pid}/fd/${file.fd}`
})

/** The loopback is the sandbox's own, unless the host has allowed a name of its own loopback. */
const proxyVariables = ({ url }: Pass, rules: ReadonlyArray<HostRule>): Environment => {
  const direct = LOOPBACK.filter((name) => !rules.some(({ host }) => host === name))
    .join()
    .replace("[::1]", "::1")
  const lower = { http_proxy: url, https_proxy: url, all_proxy: url, no_proxy: direct }
  const upper = Object.entries(lower).map(([name, value]) => [name.toUpperCase(), value] as const)
  return { ...lower, ...Object.fromEntries(upper), NODE_USE_ENV_PROXY: "1" }
}

const refusalMonitor =
  ({ refused }: Pass): Monitor =>
  ({ drained }) => {
    // A request sent just before the exit takes one turn of the event loop to accept, and one more to read.
    const settled = Effect.andThen(
      drained,
      Effect.repeat(
        Effect.promise(() => nextTurn()),
        { times: 2 }
      )
    )
    return Effect.raceFirst(
      Effect.flatMap(Deferred.await(refused), (message) => Effect.fail({ message })),
      settled
    )
  }

/** Like a shell, bubblewrap reports death by a signal as 128 + its number. */
const unwrapExit = (exit: ProcessExit): ProcessExit =>
  exit.signal === undefined && exit.code > 128 && exit.code <= 128 + LAST_SIGNAL ? deathBy(exit.code - 128) : exit
