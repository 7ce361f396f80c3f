import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Scope from "effect/Scope"
import * as Struct from "effect/Struct"
import { KillFailed, type UnknownSession } from "../../Errors.ts"
import { Pause } from "../../Pause.ts"
import type { Rules } from "../../Policy.ts"
import type { SessionId } from "../../SessionInfo.ts"
import { Setup, type ToolFormat } from "../../Setup.ts"
import type { Shell } from "../../Shell.ts"
import type { Host } from "../host/Host.ts"
import { takeEndsOf } from "../notices/Watcher.ts"
import { Notifier } from "../runtime/Notifier.ts"
import { isClosing } from "../runtime/scopes.ts"
import { validate } from "../schema/requests.ts"
import type { Session } from "../session/Session.ts"
import type { SessionConfig } from "../session/start.ts"
import { makeAuthorize } from "./authorize.ts"
import { makeCalls } from "./calls.ts"
import { makeEventBus } from "./EventBus.ts"
import { makeLauncher } from "./Launcher.ts"
import { makeRun } from "./run.ts"
import { makeSessionTable } from "./SessionTable.ts"
import { displayOf, makeViews } from "./views.ts"
import { makeWaiting } from "./waiting.ts"

export interface ShellConfig extends Omit<SessionConfig, "storage" | "observers" | "onChange"> {
  readonly policies: ReadonlyArray<Rules>
  readonly format: ToolFormat
}

/** One tenant's shell. It shares nothing with another's but the host's budgets. */
export const makeShell = Effect.fnUntraced(function* (
  host: Host,
  { policies, format, ...config }: ShellConfig
): Effect.fn.Return<{ readonly shell: Shell; readonly pause: Pause["Service"] }, never, Scope.Scope> {
  const { backend, limits } = config

  // Closing runs from the bottom up: questions and pauses end, so calls can return, so sessions can end, and then
  // the events do.
  const bus = yield* Scope.provide(makeEventBus(limits.subscriberBytes), yield* Scope.fork(yield* Effect.scope))
  const scope = yield* Effect.scope
  const changed = new Notifier()
  const onChange = (): void => changed.notify()
  const table = yield* makeSessionTable(backend.occupiedTrees, onChange)
  const launcher = yield* makeLauncher(host, table, {
    ...config,
    storage: host.storage,
    observers: bus,
    onChange
  })
  const pause = yield* Pause.make
  const authorize = yield* makeAuthorize(pause, policies)

  const find = (id: SessionId): Effect.Effect<Session, UnknownSession> =>
    Effect.andThen(Effect.annotateCurrentSpan("session.id", id), table.get(id))

  const kill: Shell["kill"] = Effect.fn("UnifiedExec.kill")(function* (id, input = {}) {
    const { signal, private: isPrivate } = yield* validate.kill(input)
    const { terminate, outcome, told } = yield* find(id)
    yield* told.attend
    const pids = yield* terminate("kill", signal)
    if (pids.length > 0) return yield* new KillFailed({ id, pids })
    const result = yield* Fiber.join(outcome)
    if (!isPrivate) told.add({ exit: true, backgroundEnd: true })
    return result
  }, Effect.scoped)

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
      format,
      limits: Struct.pick(limits, Struct.keys(Setup.fields.limits.fields))
    }))
  )

  const takeEnds = takeEndsOf(table.entries)
  const parts = { backend, limits, pause, authorize, launcher, find, takeEnds }
  const waiting = makeWaiting({ table, changed, isClosed: () => isClosing(scope), pause, limits })
  const views = makeViews({ table, bus, find, backlog: limits.subscriberBytes })
  return {
    pause,
    shell: {
      ...makeCalls(parts),
      ...views,
      ...waiting,
      run: makeRun(parts, host.storage),
      takeEnds,
      setup,
      kill,
      resize
    }
  }
})
