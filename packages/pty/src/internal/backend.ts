import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { SpawnFailed } from "@unified-exec/core/Errors"
import type {
  Backend,
  Process,
  ProcessExit,
  ProcessFault,
  SpawnRequest,
  Workspace
} from "@unified-exec/core/ProcessBackend"
import { existsSync } from "node:fs"
import { type Confinement, UNCONFINED } from "./launch/Confinement.ts"
import { afterScript, planLaunch } from "./launch/Launch.ts"
import { existingDirectory } from "./launch/paths.ts"
import { byMarks } from "./linux/byMarks.ts"
import { makeInputProbe } from "./linux/inputProbe.ts"
import { makePipePool } from "./linux/PipePool.ts"
import { startOnPipe } from "./pipe/pipeProcess.ts"
import { deathBy } from "./signals.ts"
import type { Lifecycle } from "./Started.ts"
import { temporaryPrefix } from "./temporary.ts"
import { startOnTerminal } from "./terminal/terminalProcess.ts"
import { byGroups } from "./tree/byGroups.ts"
import { makeTrees } from "./tree/Trees.ts"

/** For a scope that closes on a running process. The engine terminates first, with the host's own grace. */
const RELEASE_GRACE = 1000

export interface Platform {
  readonly name: string
  /** Linux's `/proc` is there. Without it the backend keeps to POSIX. */
  readonly hasProc: boolean
}

export const thisPlatform = (): Platform => ({
  name: process.platform,
  hasProc: process.platform === "linux" && existsSync("/proc/self/stat")
})

export const makeBackend = Effect.fnUntraced(function* (
  options: Omit<Workspace, "sandbox">,
  platform: Platform = thisPlatform()
): Effect.fn.Return<Required<Backend>, never, Scope.Scope> {
  const tracking = (platform.hasProc ? byMarks() : undefined) ?? byGroups
  const trees = yield* makeTrees(tracking, temporaryPrefix())
  const pipes = platform.hasProc ? yield* makePipePool : undefined

  const spawn = Effect.fnUntraced(function* (
    request: SpawnRequest,
    passEnv: ReadonlySet<string>,
    { root, hidesSignals, confine }: Confinement
  ): Effect.fn.Return<Process, SpawnFailed, Scope.Scope> {
    if (platform.name === "win32") {
      return yield* new SpawnFailed({ reason: "unsupported", message: "Windows is unsupported. Run the host in WSL." })
    }
    // It may have gone while the command waited for approval.
    yield* existingDirectory(undefined, request.cwd, root)
    const planned = yield* planLaunch(request, passEnv, root)
    const tree = yield* trees.plant
    const { launch: confined, monitor } = yield* confine(planned, request)
    const launch = tracking.mark ? afterScript(tracking.mark(tree.id), confined) : confined

    const exited = Deferred.makeUnsafe<ProcessExit, ProcessFault>()
    // Such a code only proves a signal if we sent that one.
    const sent = new Set<string>()
    const explain = (exit: ProcessExit): ProcessExit =>
      (hidesSignals && [...sent].map(deathBy).find(({ code }) => code === exit.code)) || exit
    const sending = <A>(signal: string, effect: Effect.Effect<A>): Effect.Effect<A> =>
      Effect.suspend(() => (sent.add(signal), effect))
    const lifecycle: Lifecycle = {
      onOutput: request.onOutput,
      onStart: (pid) => {
        tree.started(pid, tracking.mark !== undefined)
        trees.changed()
      },
      onReaped: () => {
        tree.reaped()
        trees.changed()
      },
      onExit: (exit) => void Deferred.doneUnsafe(exited, Effect.succeed(explain(exit)))
    }
    const started = yield* request.stdio._tag === "Terminal"
      ? startOnTerminal(launch, request.stdio, platform.hasProc ? makeInputProbe : undefined, lifecycle)
      : startOnPipe(launch, request.stdio.stdin, pipes, lifecycle)
    yield* Effect.addFinalizer(() => trees.terminate(tree, "SIGTERM", RELEASE_GRACE))
    return {
      ...started,
      tree: tree.id,
      exited,
      monitor,
      interrupt: sending("SIGINT", started.interrupt),
      terminate: (signal, grace) => sending(signal, trees.terminate(tree, signal, grace))
    }
  }, Effect.uninterruptible)

  // All workspaces share the trees, and so one watchdog.
  const backendFor = (workspace: Workspace, confinement: Confinement): Required<Backend> => {
    const passEnv = new Set(workspace.passEnv)
    return {
      platform: platform.name,
      resolveDirectory: (cwd) => existingDirectory(workspace.cwd, cwd, confinement.root),
      spawn: (request) => spawn(request, passEnv, confinement),
      occupiedTrees: trees.occupied,
      within: Effect.fnUntraced(function* (own) {
        const cwd = own.cwd === undefined ? workspace.cwd : yield* existingDirectory(workspace.cwd, own.cwd)
        const sandbox = own.sandbox ?? workspace.sandbox
        const inner = { cwd, sandbox, passEnv: own.passEnv ?? workspace.passEnv }
        if (sandbox === undefined) return backendFor(inner, UNCONFINED)
        // Only those who use the sandbox load it.
        const { makeConfinement } = yield* Effect.promise(() => import("./sandbox/confinement.ts"))
        return backendFor(inner, yield* makeConfinement({ ...sandbox, cwd }))
      })
    }
  }

  return backendFor({ cwd: options.cwd, passEnv: options.passEnv }, UNCONFINED)
})
