import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Latch from "effect/Latch"
import * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import { ServiceClosed, type SpawnFailed, TooManySessions, UnknownSession } from "../Errors.ts"
import type { SessionId } from "../Reply.ts"
import type { ExecRequest } from "../Request.ts"
import type { Engine, Session } from "./session/Session.ts"
import { startSession } from "./session/start.ts"

const FIRST_ID = 1000
const ALL_PERMITS = Number.MAX_SAFE_INTEGER

export interface Entry {
  readonly session: Session
  readonly scope: Scope.Closeable
  /** Whether processes outlive the command. It is unknown until someone has looked after its exit. */
  background: boolean | undefined
}

export interface SessionTable {
  /** If `use` is interrupted the session goes too, since its caller never learnt the id. */
  readonly open: <A, E>(
    request: ExecRequest & { readonly cwd: string },
    use: (session: Session) => Effect.Effect<A, E>
  ) => Effect.Effect<A, E | SpawnFailed | TooManySessions | ServiceClosed>
  readonly get: (id: SessionId) => Effect.Effect<Session, UnknownSession>
  /** All the sessions, with `background` up to date. */
  readonly survey: Effect.Effect<ReadonlyArray<Entry>>
}

export const makeSessionTable = Effect.fnUntraced(function* (
  engine: Engine
): Effect.fn.Return<SessionTable, never, Scope.Scope> {
  const { limits, backend } = engine
  const sessionScopes = yield* Scope.fork(yield* Effect.scope, "parallel")
  const entries = new Map<SessionId, Entry>()
  /** In the order in which they ended. */
  const finished = new Set<Entry>()
  const crowded = Latch.makeUnsafe()
  const starting = Semaphore.makeUnsafe(ALL_PERMITS)
  let nextId = FIRST_ID
  let spawning = 0
  let closed = false

  const hasExited = ({ session }: Entry): boolean => Deferred.isDoneUnsafe(session.process.exited)

  const remove = (entry: Entry): Effect.Effect<void> =>
    Effect.map(Scope.close(entry.scope, Exit.void), () => {
      entries.delete(entry.session.begin.id)
      finished.delete(entry)
    })

  // An empty tree stays empty, so one look settles all that have exited: short commands share it by the dozen.
  const survey = Effect.gen(function* () {
    const unsettled = [...entries.values()].filter((entry) => hasExited(entry) && entry.background !== false)
    if (unsettled.length > 0) {
      const occupied = yield* backend.occupiedTrees
      for (const entry of unsettled) entry.background = occupied.has(entry.session.process.tree)
    }
    return [...entries.values()]
  })

  // Results that no call has seen have a quota of their own, so that quick commands cannot push out a long build's.
  const surplus = (): Entry | undefined =>
    [true, false]
      .map((told) => [...finished].filter((entry) => !entry.background && entry.session.dialogue.toldOfExit === told))
      .find((group) => group.length > limits.finishedSessions)?.[0]

  const evict = Effect.gen(function* () {
    yield* crowded.await
    crowded.closeUnsafe()
    for (let oldest = surplus(); oldest !== undefined; oldest = surplus()) {
      yield* oldest.background === undefined ? survey : remove(oldest)
    }
  })
  yield* Effect.forkScoped(Effect.forever(evict))

  // A session must not start into a scope that has closed under it.
  yield* Effect.addFinalizer(() =>
    Effect.suspend(() => {
      closed = true
      return starting.withPermits(ALL_PERMITS)(Effect.void)
    })
  )

  const admit = Effect.suspend((): Effect.Effect<SessionId, ServiceClosed | TooManySessions> => {
    if (closed) return new ServiceClosed()
    let live = spawning
    for (const entry of entries.values()) if (!hasExited(entry)) live++
    if (live >= limits.liveSessions) return new TooManySessions({ limit: limits.liveSessions })
    spawning++
    return Effect.succeed(nextId++)
  })

  const register = Effect.fnUntraced(function* (session: Session, scope: Scope.Closeable) {
    const entry: Entry = { session, scope, background: undefined }
    entries.set(session.begin.id, entry)
    const retire = Effect.andThen(Deferred.await(session.end), () => {
      session.log?.finish()
      finished.add(entry)
      return finished.size > limits.finishedSessions ? crowded.open : Effect.void
    })
    yield* Effect.forkIn(retire, scope, { startImmediately: true })
    return entry
  })

  const open: SessionTable["open"] = (request, use) =>
    Effect.uninterruptibleMask((restore) => {
      const start = Effect.flatMap(admit, (id) => {
        const scope = Scope.forkUnsafe(sessionScopes)
        return restore(Scope.provide(startSession(engine, id, request), scope)).pipe(
          Effect.flatMap((session) => register(session, scope)),
          Effect.ensuring(Effect.sync(() => spawning--)),
          Effect.onError(() => Scope.close(scope, Exit.void))
        )
      })
      return Effect.flatMap(starting.withPermit(start), (entry) =>
        Effect.onInterrupt(restore(use(entry.session)), () => remove(entry))
      )
    })

  const get = (id: SessionId): Effect.Effect<Session, UnknownSession> =>
    Effect.suspend(() => {
      const entry = entries.get(id)
      return entry === undefined ? new UnknownSession({ id }) : Effect.succeed(entry.session)
    })

  return { open, get, survey }
})
