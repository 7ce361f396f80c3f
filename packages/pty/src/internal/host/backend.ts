import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Latch from "effect/Latch"
import type * as Scope from "effect/Scope"
import type { SpawnFailed } from "@unified-exec/core/Errors"
import type { Backend, Workspace } from "@unified-exec/core/ProcessBackend"
import { realpathSync } from "node:fs"
import { attempt } from "../os/errors.ts"
import { existingDirectory } from "../os/paths.ts"
import { detectPlatform, type Platform } from "../os/Platform.ts"
import type { Environment } from "../os/Starter.ts"
import { type Confinement, UNCONFINED } from "../process/Confinement.ts"
import { WITHHELD_VARIABLE } from "../process/environment.ts"
import { defaultShell } from "../process/shells.ts"
import { captureProfile } from "./profile.ts"
import { makeSpawner, type Spawner } from "./spawner.ts"

export interface BackendOptions extends Omit<Workspace, "sandbox"> {
  /**
   * When the environment of the user's profile is captured: `true` at once, `false` never. By default it is when a
   * command first asks for it, or a sandbox is set up.
   */
  readonly profile?: boolean | undefined
  /** Files that no sandbox can read or replace, such as a host's socket and its tokens. */
  readonly hide?: ReadonlyArray<string> | undefined
}

/** On a platform that cannot work, the backend is still made, and each command fails with the reason. */
export const makeBackend = Effect.fnUntraced(function* (
  options: BackendOptions,
  detect: Effect.Effect<Platform, SpawnFailed> = detectPlatform
): Effect.fn.Return<Backend & Required<Pick<Backend, "within">>, never, Scope.Scope> {
  const platform = yield* Effect.exit(detect)
  const spawner = yield* Effect.matchEffect(platform, {
    onSuccess: makeSpawner,
    onFailure: (error) => Effect.succeed<Spawner>({ spawn: () => error, occupiedTrees: Effect.succeed(new Set()) })
  })
  const { profile } = yield* makeProfile(spawner, options.profile)
  // A link that a command removes must not uncover what it pointed to.
  const hide = (options.hide ?? []).flatMap((path) => [path, attempt(() => realpathSync(path)) ?? path])

  const backendFor = (workspace: Workspace, confinement: Confinement): Backend & Required<Pick<Backend, "within">> => {
    const passEnv = new Set(workspace.passEnv)
    const resolveDirectory: Backend["resolveDirectory"] = (cwd) =>
      existingDirectory(workspace.cwd, cwd, confinement.root)
    return {
      platform: process.platform,
      resolveDirectory,
      surroundings: Effect.map(
        Effect.orElseSucceed(resolveDirectory(undefined), () => undefined),
        (cwd) => ({
          cwd,
          shell: defaultShell(confinement.root),
          withheldVariable: WITHHELD_VARIABLE,
          sandbox: confinement.sandbox
        })
      ),
      spawn: (request) =>
        Effect.flatMap(request.profile ? profile : Effect.undefined, (variables) =>
          spawner.spawn(request, { passEnv, confinement, env: request.inherited ?? workspace.env, profile: variables })
        ),
      occupiedTrees: spawner.occupiedTrees,
      within: Effect.fnUntraced(function* (own) {
        const cwd = own.cwd === undefined ? workspace.cwd : yield* existingDirectory(workspace.cwd, own.cwd)
        const sandbox = own.sandbox ?? workspace.sandbox
        const inner = { cwd, sandbox, env: own.env ?? workspace.env, passEnv: own.passEnv ?? workspace.passEnv }
        if (sandbox === undefined) return backendFor(inner, UNCONFINED)
        const { start } = yield* platform
        // It runs outside, so it must be over before a command inside could change it.
        yield* profile
        // Only those who use the sandbox load it.
        const { makeConfinement, trySandbox } = yield* Effect.promise(() => import("../sandbox/index.ts"))
        const confined = backendFor(inner, yield* makeConfinement(start, { ...sandbox, cwd, hide }))
        yield* trySandbox(confined)
        return confined
      })
    }
  }

  return backendFor({ cwd: options.cwd, env: options.env, passEnv: options.passEnv }, UNCONFINED)
})

/** The capture belongs to the backend, so a caller that is interrupted does not waste it. */
const makeProfile = Effect.fnUntraced(function* (
  { spawn }: Spawner,
  when: BackendOptions["profile"]
): Effect.fn.Return<{ readonly profile: Effect.Effect<Environment | undefined> }, never, Scope.Scope> {
  if (when === false) return { profile: Effect.undefined }
  const wanted = yield* Latch.make(when === true)
  const capture = captureProfile((request) =>
    spawn(request, { passEnv: new Set(), confinement: UNCONFINED, profile: undefined })
  )
  const captured = yield* Effect.forkScoped(wanted.whenOpen(capture))
  return { profile: Effect.andThen(wanted.open, Fiber.join(captured)) }
})
