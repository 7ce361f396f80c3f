import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberSet from "effect/FiberSet"
import * as Latch from "effect/Latch"
import * as Random from "effect/Random"
import * as Ref from "effect/Ref"
import * as Schedule from "effect/Schedule"
import * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import { ServiceClosed, type SpawnFailed, TooManySessions } from "../../Errors.ts"
import type { SessionId } from "../../SessionInfo.ts"
import { type Host, makePlaces } from "../host/Host.ts"
import { orLog } from "../runtime/callbacks.ts"
import { apartFromCaller } from "../runtime/apartFromCaller.ts"
import { isClosing, makeChildScopes } from "../runtime/scopes.ts"
import type { Session } from "../session/Session.ts"
import { type SessionConfig, type Start, startSession } from "../session/start.ts"
import { forgetOldSessions } from "./retention.ts"
import { mayHaveBackground, type SessionTable } from "./SessionTable.ts"

/** Ids start at a random point, so that one from an earlier run or another tenant names no session here. */
const FIRST_IDS = [1000, 900_000] as const

const ALL_PERMITS = Number.MAX_SAFE_INTEGER

export interface Launcher {
  /** The id for a session, where that is needed before the start. */
  readonly reserveId: Effect.Effect<SessionId>
  /**
   * Starts a session within the limits. The caller attends to it until the scope closes. If that is not with success,
   * the session goes too: no one learnt its id.
   */
  readonly launch: (
    request: Start["request"],
    options?: Partial<Pick<Start, "id" | "whole">>
  ) => Effect.Effect<Session, SpawnFailed | TooManySessions | ServiceClosed, Scope.Scope>
  /** Looks whether processes of a command that has just exited live on. */
  readonly leavesJobs: (session: Pick<Session, "begin" | "process">) => Effect.Effect<boolean>
}

/** A process that has let go of its output, or has just been signalled, takes a moment to be gone. */
const UNTIL_GONE = { schedule: Schedule.exponential(10), times: 4 }

/** Closing the scope ends every session that was started. */
export const makeLauncher = Effect.fnUntraced(function* (
  host: Host,
  table: SessionTable,
  config: SessionConfig
): Effect.fn.Return<Launcher, never, Scope.Scope> {
  const { liveSessions, finishedSessions, backgroundSessions, replyBytes, memoryBytes } = config.limits
  const scope = yield* Effect.scope
  yield* Effect.addFinalizer(() => table.clear)
  const makeSessionScope = yield* makeChildScopes
  const nextId = yield* Ref.make(yield* Random.nextIntBetween(...FIRST_IDS))
  const reserveId = Ref.getAndUpdate(nextId, (last) => last + 1)
  const places = yield* makePlaces(liveSessions, "live")

  const someEnded = yield* Latch.make()
  const tidy = Effect.gen(function* () {
    // The reply that tells of the end goes first.
    yield* Effect.yieldNow
    yield* someEnded.close
    yield* forgetOldSessions(table, finishedSessions)
  })
  yield* someEnded
    .whenOpen(tidy)
    .pipe(orLog("Could not forget a session", undefined), Effect.forever, Effect.forkScoped)

  // Closing waits for the starts that are under way, so that none of them finds its scope closed under it.
  const starting = yield* Semaphore.make(ALL_PERMITS)
  yield* Effect.addFinalizer(() => starting.withPermits(ALL_PERMITS)(Effect.void))

  const isAtBackgroundLimit = (entries: SessionTable["entries"]): Effect.Effect<boolean> =>
    Effect.map(entries, (all) => all.filter(mayHaveBackground).length >= backgroundSessions)

  const hasUnreadOutput = Effect.map(table.entries, (all) => {
    const unread = all.reduce((sum, { session }) => sum + session.unread.size(), 0)
    return unread >= Math.min(replyBytes, memoryBytes)
  })

  const admit = Effect.gen(function* () {
    if (isClosing(scope)) return yield* new ServiceClosed()
    if ((yield* isAtBackgroundLimit(table.entries)) && (yield* isAtBackgroundLimit(table.withBackground))) {
      return yield* new TooManySessions({ of: "background", limit: backgroundSessions })
    }
    yield* places.take
    yield* host.admit(yield* hasUnreadOutput)
  })

  const start = Effect.fnUntraced(function* (
    request: Start["request"],
    { id: reserved, whole }: Partial<Pick<Start, "id" | "whole">>,
    sessionScope: Scope.Scope
  ) {
    const whileRunning = yield* Scope.fork(sessionScope)
    yield* Scope.provide(admit, whileRunning)
    const id = reserved ?? (yield* reserveId)
    const onExit = Scope.close(whileRunning, Exit.void)
    return yield* Scope.provide(startSession(config, { id, request, onExit, whole }), sessionScope)
  }, apartFromCaller)

  const staysOccupied = (tree: number): Effect.Effect<boolean> =>
    Effect.map(config.backend.occupiedTrees, (occupied) => occupied.has(tree)).pipe(
      Effect.repeat({ ...UNTIL_GONE, while: (isOccupied) => isOccupied })
    )

  /** Processes that hold the output of a command that has ended are background work, and its closing is their end. */
  const followHeldOutput = Effect.fnUntraced(function* ({ begin: { id }, process, outputEnds }: Session) {
    yield* table.markBackground(id)
    yield* outputEnds
    yield* Effect.andThen(staysOccupied(process.tree), table.withBackground)
  })

  const leavesJobs: Launcher["leavesJobs"] = ({ begin, process }) =>
    Effect.tap(staysOccupied(process.tree), (stays) => (stays ? table.markBackground(begin.id) : Effect.void))

  const fork = yield* FiberSet.makeRuntime()
  const onEnded = (session: Session): void => {
    someEnded.openUnsafe()
    if (!Deferred.isDoneUnsafe(session.process.closed)) fork(followHeldOutput(session))
  }

  const launch: Launcher["launch"] = (request, options = {}) =>
    Effect.uninterruptibleMask((restore) =>
      Effect.gen(function* () {
        const child = yield* makeSessionScope
        const session = yield* Effect.onError(restore(start(request, options, child.scope)), () => child.close)
        yield* session.told.attend
        yield* table.add(session, child.close)
        for (const fiber of [session.exit, session.outcome]) fiber.addObserver(config.onChange)
        session.ended.addObserver(() => onEnded(session))
        yield* Effect.addFinalizer((exit) => (Exit.isSuccess(exit) ? Effect.void : table.remove(session.begin.id)))
        return session
      })
    ).pipe(starting.withPermits(1))

  return { reserveId, launch, leavesJobs }
})
