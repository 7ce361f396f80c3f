import * as Effect from "effect/Effect"
import * as Ref from "effect/Ref"
import { UnknownSession } from "../../Errors.ts"
import type { SessionId } from "../../SessionInfo.ts"
import type { Subject } from "../notices/Finding.ts"
import { now } from "../runtime/clock.ts"
import { isDone } from "../runtime/fibers.ts"
import type { Session } from "../session/Session.ts"

export interface Entry extends Subject {
  readonly close: Effect.Effect<void>
}

/** One tenant's sessions, by id. */
export interface SessionTable {
  /** In the order in which they started. */
  readonly entries: Effect.Effect<ReadonlyArray<Entry>>
  /** The same, with `background` up to date. */
  readonly withBackground: Effect.Effect<ReadonlyArray<Entry>>
  readonly get: (id: SessionId) => Effect.Effect<Session, UnknownSession>
  readonly add: (session: Session, close: Effect.Effect<void>) => Effect.Effect<void>
  /** Processes are known to outlive the command, without a look. */
  readonly markBackground: (id: SessionId) => Effect.Effect<void>
  /** Ends the session, and then forgets it. */
  readonly remove: (id: SessionId) => Effect.Effect<void>
  /** Forgets them all, once they have ended. */
  readonly clear: Effect.Effect<void>
}

/** The command has exited, and processes that it started have not been seen to be gone. */
export const mayHaveBackground = ({ session, background }: Entry): boolean =>
  isDone(session.exit) && background !== false

export const makeSessionTable = Effect.fnUntraced(function* (
  occupiedTrees: Effect.Effect<ReadonlySet<number>>,
  onChange: () => void
): Effect.fn.Return<SessionTable> {
  const table = yield* Ref.make<ReadonlyArray<Entry>>([])
  const entries = Ref.get(table)
  const update = (change: (all: ReadonlyArray<Entry>) => ReadonlyArray<Entry>): Effect.Effect<void> =>
    Effect.map(Ref.update(table, change), onChange)
  const hasId = (id: SessionId) => (entry: Entry) => entry.session.begin.id === id

  // A tree that is empty stays empty, so each session needs looking at only until then, and one look serves them all.
  const withBackground = Effect.gen(function* () {
    const unsettled = new Set((yield* entries).filter(mayHaveBackground).map(({ session }) => session))
    if (unsettled.size === 0) return yield* entries
    const occupied = yield* occupiedTrees
    const time = yield* now
    const settle = (entry: Entry): Entry => {
      if (!unsettled.has(entry.session) || entry.background === false) return entry
      if (occupied.has(entry.session.process.tree)) return { ...entry, background: true }
      return { ...entry, background: false, backgroundEndedAt: entry.background ? time : undefined }
    }
    yield* update((all) => all.map(settle))
    return yield* entries
  })

  const remove: SessionTable["remove"] = Effect.fnUntraced(function* (id) {
    const entry = (yield* entries).find(hasId(id))
    if (entry === undefined) return
    const forget = update((all) => all.filter(({ session }) => session !== entry.session))
    yield* Effect.ensuring(entry.close, forget)
  }, Effect.uninterruptible)

  return {
    entries,
    withBackground,
    remove,
    clear: update(() => []),
    markBackground: (id) =>
      update((all) =>
        all.map((entry) => (hasId(id)(entry) ? { ...entry, background: entry.background ?? true } : entry))
      ),
    add: (session, close) => update((all) => [...all, { session, close, background: undefined }]),
    get: (id) =>
      Effect.flatMap(entries, (all) => {
        const entry = all.findLast(hasId(id))
        return entry === undefined ? new UnknownSession({ id }) : Effect.succeed(entry.session)
      })
  }
})
