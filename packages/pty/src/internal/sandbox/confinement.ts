import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import type * as Scope from "effect/Scope"
import type { InvalidInput, SpawnFailed } from "@unified-exec/core/Errors"
import type { SandboxOptions, Workspace } from "@unified-exec/core/ProcessBackend"
import { realpathSync } from "node:fs"
import { tmpdir } from "node:os"
import { spawnFailure } from "../os/errors.ts"
import { existingDirectory, isInside } from "../os/paths.ts"
import { allPrivateDirectories, type PrivateDirectory } from "../os/PrivateDirectory.ts"
import type { Starter } from "../os/Starter.ts"
import { openNameless } from "../os/temporary.ts"
import type { Confinement, SandboxMonitor } from "../process/Confinement.ts"
import { without } from "../process/environment.ts"
import { helperLaunch } from "../process/helper.ts"
import { findCredentials, hide } from "./credentials.ts"
import { type GitGuard, guardGit } from "./git.ts"
import { parseRules } from "./hosts.ts"
import { listenInside } from "./listener.ts"
import { bind, pinAncestors } from "./mounts.ts"
import { holdNamespaces } from "./namespaces.ts"
import { type Pass, serveProxy } from "./proxy.ts"
import { watchForReplacement } from "./replacement.ts"
import { findPrograms, sandboxFailure } from "./requirements.ts"
import { seccompFilter } from "./seccomp.ts"
import { hideSockets } from "./sockets.ts"
import { innerStage, SHIELD, withoutDescriptors } from "./stages.ts"
import { sandboxVariables } from "./variables.ts"

export interface ConfinementOptions extends SandboxOptions, Pick<Workspace, "cwd"> {
  readonly hide: ReadonlyArray<string>
  /** Commands can read it. */
  readonly files?: PrivateDirectory
}

export const makeConfinement = Effect.fnUntraced(function* (
  start: Starter,
  options: ConfinementOptions
): Effect.fn.Return<Confinement, InvalidInput | SpawnFailed, Scope.Scope> {
  const programs = yield* findPrograms()
  const rules = yield* parseRules(options.allowHost ?? [])
  const workspace = realpathSync(yield* existingDirectory(options.cwd))
  const alsoWritable = yield* Effect.forEach(options.allowWrite ?? [], (path) => existingDirectory(workspace, path))
  const filter = seccompFilter(options.allowUnixSockets === true)
  if (filter === undefined) return yield* sandboxFailure(`it does not know the system calls of ${process.arch}.`)

  const seccomp = yield* namelessFile(filter)
  const writable = [workspace, ...alsoWritable.map((path) => realpathSync(path))].toSorted()
  const git = yield* guardGit(writable)
  const ownFiles = yield* Effect.try({ try: () => (options.files ? [options.files.path()] : []), catch: spawnFailure })
  const namespaces = yield* holdNamespaces(start, programs, { writable, readOnly: ownFiles }, seccomp)
  // Commands outside any sandbox run what is in their services' private directories.
  const othersFiles = (): Array<string> =>
    writable.some((root) => isInside(realpathSync(tmpdir()), root))
      ? allPrivateDirectories().filter((path) => !ownFiles.includes(path))
      : []
  const { issuePass } = yield* serveProxy(yield* listenInside(namespaces), rules)

  const confine: Confinement["confine"] = Effect.fnUntraced(function* (
    launch,
    { env: overrides, unset, stdio, descriptors = 3 }
  ) {
    if (!namespaces.isAlive()) return yield* sandboxFailure("its first process was killed. Restart the service.")
    const pass = yield* issuePass
    const env = without(sandboxVariables(launch.env, overrides, pass.url, rules), unset)
    const inner = innerStage(programs, launch.argv, env, stdio._tag === "Terminal", descriptors)
    const readOnly = yield* Effect.try({ try: git.readOnlyPaths, catch: spawnFailure })
    const breach = yield* watchForReplacement(readOnly)
    const credentials = yield* Effect.try({
      try: () => findCredentials(namespaces.root, [...options.hide, ...othersFiles()]),
      catch: spawnFailure
    })
    const mounts = yield* Effect.try({
      // The credentials come last, since they hide whole directories.
      try: () => [
        ...pinAncestors([...credentials, ...readOnly], writable),
        ...readOnly.flatMap((path) => bind("--ro-bind", path)),
        ...(options.allowUnixSockets ? hideSockets(namespaces.root, [process.cwd(), ...writable]) : []),
        ...credentials.flatMap(hide)
      ],
      catch: spawnFailure
    })
    // The command's variables only take effect inside: `LD_PRELOAD` must not reach what sets the sandbox up.
    // They travel in a file, since anyone can read a process's arguments.
    const settings = [
      ["--dev-bind", "/", "/", "--dev", "/dev", "--bind", "/dev/shm", "/dev/shm", "--proc", "/proc", ...mounts],
      ["--cap-drop", "ALL", "--chdir", launch.cwd, "--clearenv"],
      Object.entries(inner.env).flatMap(([name, value]) => ["--setenv", name, value])
    ].flat()
    const settingsFile = yield* namelessFile(settings.map((word) => `${word}\0`).join(""))
    const files = Object.entries({
      args: settingsFile,
      seccomp,
      userns: `${namespaces.inner}/user`,
      pidns: `${namespaces.inner}/pid`
    }).map(([flag, path], index) => ({ flag, path, fd: descriptors + index }))
    const script = `${SHIELD}\nexec ${files.map(({ fd, path }) => `${fd}<${path}`).join(" ")}`
    const bubblewrap = [programs.bwrap, ...files.flatMap(({ flag, fd }) => [`--${flag}`, `${fd}`]), "--"]
    const outer = [...withoutDescriptors(programs.bash, script, descriptors), ...namespaces.enter, ...bubblewrap]
    return { launch: helperLaunch([...outer, ...inner.argv]), monitor: watch(pass, git), breach }
  })

  return {
    root: namespaces.root,
    hidesSignals: true,
    sandbox: { writable, allowHost: options.allowHost ?? [] },
    confine
  }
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

const watch =
  ({ refusals, caughtUp }: Pass, git: GitGuard): SandboxMonitor =>
  ({ drained, hasInput, remark }) => {
    // A session that is typed into, such as a shell, holds state that one refused request should not cost.
    const tell = (message: string): Effect.Effect<void, { readonly message: string }> =>
      Effect.flatMap(hasInput, (isTyped) => (isTyped ? remark(message) : Effect.fail({ message })))
    const refusal = Effect.forever(Effect.flatMap(Queue.take(refusals), tell), { disableYield: true })
    const settled = Effect.gen(function* () {
      yield* drained
      const changed = git.repair()
      if (changed !== undefined)
        return yield* Effect.fail({ message: `The sandbox undid a change to ${changed}, which decides what git runs.` })
      yield* caughtUp
      for (const message of yield* Queue.clear(refusals)) yield* tell(message)
    })
    return Effect.raceFirst(refusal, settled)
  }
