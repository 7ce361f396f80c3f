import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { SpawnFailed } from "@unified-exec/core/Errors"
import type { Backend, Workspace } from "@unified-exec/core/ProcessBackend"
import { existingDirectory } from "../os/paths.ts"
import { detectPlatform, type Platform } from "../os/Platform.ts"
import { type Confinement, UNCONFINED } from "../process/Confinement.ts"
import { makeSpawner, type Spawner } from "./spawner.ts"

/** On a platform that cannot work, the backend is still made, and each command fails with the reason. */
export const makeBackend = Effect.fnUntraced(function* (
  options: Omit<Workspace, "sandbox">,
  detect: Effect.Effect<Platform, SpawnFailed> = detectPlatform
): Effect.fn.Return<Required<Backend>, never, Scope.Scope> {
  const platform = yield* Effect.exit(detect)
  const spawner = yield* Effect.matchEffect(platform, {
    onSuccess: makeSpawner,
    onFailure: (error) => Effect.succeed<Spawner>({ spawn: () => error, occupiedTrees: Effect.succeed(new Set()) })
  })

  const backendFor = (workspace: Workspace, confinement: Confinement): Required<Backend> => {
    const passEnv = new Set(workspace.passEnv)
    return {
      platform: process.platform,
      resolveDirectory: (cwd) => existingDirectory(workspace.cwd, cwd, confinement.root),
      spawn: (request) => spawner.spawn(request, passEnv, confinement),
      occupiedTrees: spawner.occupiedTrees,
      within: Effect.fnUntraced(function* (own) {
        const cwd = own.cwd === undefined ? workspace.cwd : yield* existingDirectory(workspace.cwd, own.cwd)
        const sandbox = own.sandbox ?? workspace.sandbox
        const inner = { cwd, sandbox, passEnv: own.passEnv ?? workspace.passEnv }
        if (sandbox === undefined) return backendFor(inner, UNCONFINED)
        const { start } = yield* platform
        // Only those who use the sandbox load it.
        const { makeConfinement } = yield* Effect.promise(() => import("../sandbox/confinement.ts"))
        return backendFor(inner, yield* makeConfinement(start, { ...sandbox, cwd }))
      })
    }
  }

  return backendFor({ cwd: options.cwd, passEnv: options.passEnv }, UNCONFINED)
})
