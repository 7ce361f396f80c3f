import * as Effect from "effect/Effect"
import * as MutableRef from "effect/MutableRef"
import * as Ref from "effect/Ref"
import type * as Scope from "effect/Scope"
import type { ReportedPrompt } from "../until/Watch.ts"
import type { Unread } from "./Unread.ts"

/** What of a session someone knows already, and needs no notice of. */
export interface Seen {
  readonly exit: boolean
  readonly backgroundEnd: boolean
  /** So many of a shell's commands. */
  readonly commands: number
  /** The latest wait for input. */
  readonly prompt: ReportedPrompt | undefined
  /** The output before this offset. */
  readonly offset: number
  /** The matches of a pattern before an offset, by the pattern. */
  readonly matches: ReadonlyMap<string, number>
  /** The patterns that were waited for in vain. */
  readonly awaited: ReadonlyArray<string>
}

export const NOTHING_SEEN: Seen = {
  exit: false,
  backgroundEnd: false,
  commands: 0,
  prompt: undefined,
  offset: 0,
  matches: new Map(),
  awaited: []
}

/** Matches are remembered for this many patterns, the latest. */
const MAX_PATTERNS = 16

const ageOf = (prompt: ReportedPrompt | undefined): number => (prompt ? prompt.printed + prompt.typed : -1)

/** An offset never moves back, though one of two searches for a pattern lags behind the other. */
const mergeMatches = (seen: Seen["matches"], more: Seen["matches"]): Seen["matches"] => {
  const others = [...seen].filter(([pattern]) => !more.has(pattern))
  const latest = [...more].map(([pattern, offset]) => [pattern, Math.max(offset, seen.get(pattern) ?? 0)] as const)
  return new Map([...others, ...latest].slice(-MAX_PATTERNS))
}

export const mergeSeen = (seen: Seen, more: Partial<Seen>): Seen => ({
  exit: seen.exit || more.exit === true,
  backgroundEnd: seen.backgroundEnd || more.backgroundEnd === true,
  commands: Math.max(seen.commands, more.commands ?? 0),
  prompt: ageOf(more.prompt) > ageOf(seen.prompt) ? more.prompt : seen.prompt,
  offset: Math.max(seen.offset, more.offset ?? 0),
  matches: more.matches ? mergeMatches(seen.matches, more.matches) : seen.matches,
  awaited: more.awaited ?? seen.awaited
})

/** Who has seen what: a session's callers, or one observer alone. */
export interface Audience {
  readonly seen: () => Seen
  /** It takes no step of its own, so that nothing can come between finding a notice and counting it as told. */
  readonly add: (seen: Partial<Seen>) => void
  readonly isAttended: () => boolean
  /** Notices are on their way to someone, and no more are given until the function that this gives is called. */
  readonly reserve: () => () => void
  readonly isReserved: () => boolean
}

/** What the session's callers have been told, by replies and by notices. */
export interface Told extends Audience {
  /** A call is under way until the scope closes. It may be about to tell what has happened, so no notice does. */
  readonly attend: Effect.Effect<void, never, Scope.Scope>
}

export const makeTold = Effect.fnUntraced(function* (
  unread: Pick<Unread, "reported">,
  onChange: () => void
): Effect.fn.Return<Told> {
  const byNotices = MutableRef.make(NOTHING_SEEN)
  const reservations = MutableRef.make(0)
  const calls = yield* Ref.make(0)
  const count = (change: number): Effect.Effect<void> => Ref.update(calls, (before) => before + change)
  return {
    seen: () => {
      const { exit, commands, offset, prompt } = unread.reported()
      return mergeSeen(MutableRef.get(byNotices), { exit, commands, offset, prompt })
    },
    add: (more) => void MutableRef.update(byNotices, (seen) => mergeSeen(seen, more)),
    attend: Effect.acquireRelease(count(1), () => Effect.map(count(-1), onChange)),
    isAttended: () => Ref.getUnsafe(calls) > 0,
    reserve: () => {
      MutableRef.increment(reservations)
      return () => {
        MutableRef.decrement(reservations)
        onChange()
      }
    },
    isReserved: () => MutableRef.get(reservations) > 0
  }
})
