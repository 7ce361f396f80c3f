import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Scope from "effect/Scope"
import * as Struct from "effect/Struct"
import { KillFailed, type UnknownSession } from "../../Errors.ts"
import { Pause } from "../../Pause.ts"
import type { Rules } from "../../Policy.ts"
import { KillRequest, ResizeRequest } from "../../Request.ts"
import type { SessionId } from "../../SessionInfo.ts"
import { Setup } from "../../Setup.ts"
import type { Shell } from "../../Shell.ts"
import type { Host } from "../host/Host.ts"
import { validator } from "../schema/validate.ts"
import type { Session } from "../session/Session.ts"
import type { SessionConfig } from "../session/start.ts"
import { makeAuthorize } from "./authorize.ts"
import { makeCalls } from "./calls.ts"
import { makeEventBus } from "./EventBus.ts"
import { makeLauncher } from "./Launcher.ts"
import { makeSessionTable } from "./SessionTable.ts"
import { displayOf, makeViews } from "./views.ts"

const validate = { kill: validator("kill", KillRequest), resize: validator("size", ResizeRequest) }

export interface ShellConfig extends Omit<SessionConfig, "storage" | "observers"> {
  readonly policies: ReadonlyArray<Rules>
}

/** One tenant's shell. It shares nothing with another's but the host's budgets. */
export const makeShell = Effect.fnUntraced(function* (
  host: Host,
  { policies, ...config }: ShellConfig
): Effect.fn.Return<{ readonly shell: Shell; readonly pause: Pause["Service"] }, never, Scope.Scope> {
  const { backend, limits } = config

  // Closing runs from the bottom up: questions and pauses end, so calls can return, so sessions can end, and then
  // the events do.
  const bus = yield* Scope.provide(makeEventBus(limits.subscriberBytes), yield* Scope.fork(yield* Effect.scope))
  const table = yield* makeSessionTable(backend.occupiedTrees)
  const launch = yield* makeLauncher(host, table, { ...config, storage: host.storage, observers: bus })
  const pause = yield* Pause.make
  const authorize = yield* makeAuthorize(pause, policies)

  const find = (id: SessionId): Effect.Effect<Session, UnknownSession> =>
    Effect.andThen(Effect.annotateCurrentSpan("session.id", id), table.get(id))

  const kill: Shell["kill"] = Effect.fn("UnifiedExec.kill")(function* (id, input = {}) {
    const { signal } = yield* validate.kill(input)
    const { terminate, outcome } = yield* find(id)
    const pids = yield* terminate("kill", signal)
    return yield* pids.length > 0 ? new KillFailed({ id, pids }) : Fiber.join(outcome)
  })

  const resize: Shell["resize"] = Effect.fn("UnifiedExec.resize")(function* (id, input) {
    const { cols, rows } = yield* validate.resize(input)
    const session = yield* find(id)
    const display = yield* displayOf(session)
    const size = { cols: cols ?? display.size().cols, rows: rows ?? display.size().rows }
    yield* display.resize(size)
    yield* session.process.terminal?.resize(size) ?? Effect.void
  })

  // Every tool call asks for it.
  const setup: Shell["setup"] = yield* Effect.cached(
    Effect.map(backend.surroundings ?? Effect.succeed({}), (surroundings) => ({
      ...surroundings,
      platform: backend.platform,
      limits: Struct.pick(limits, Struct.keys(Setup.fields.limits.fields))
    }))
  )

  const calls = makeCalls({ backend, limits, pause, authorize, launch, find })
  const views = makeViews({ table, bus, find, backlog: limits.subscriberBytes })
  return { pause, shell: { ...calls, ...views, setup, kill, resize } }
})
