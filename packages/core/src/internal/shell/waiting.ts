/** The methods that wait on many sessions. None of them consumes output. */
import * as Arr from "effect/Array"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import type { Limits } from "../../Limits.ts"
import type { Notice } from "../../Notice.ts"
import type { Pause } from "../../Pause.ts"
import type { WakeRequest, WatchRequest } from "../../Request.ts"
import type { SessionError, Shell } from "../../Shell.ts"
import * as Until from "../../Until.ts"
import { awaitedLookout } from "../notices/awaitedLookout.ts"
import type { StartLookout } from "../notices/Lookout.ts"
import { noticesText } from "../notices/noticeText.ts"
import { callers, makeWatcher, observer, takeEndsOf, type Watcher } from "../notices/Watcher.ts"
import { millis, now } from "../runtime/clock.ts"
import { isDone } from "../runtime/fibers.ts"
import type { Notifier } from "../runtime/Notifier.ts"
import { validate } from "../schema/requests.ts"
import type { Session } from "../session/Session.ts"
import type { Audience } from "../session/Told.ts"
import { patternsIn } from "../until/compile.ts"
import { isUnchangedSince } from "../until/Watch.ts"
import type { SessionTable } from "./SessionTable.ts"
import { noticeWaitOf } from "./waits.ts"

const MERGE_FOR = 250
const WAKE_INTERVAL = 5000
const MAX_WAKE_LINES = 20

/** A wait on many sessions adds its patterns to this many that each awaits already. */
const MAX_AWAITED = 4

export interface WaitingParts {
  readonly table: Pick<SessionTable, "entries" | "withBackground" | "get">
  readonly changed: Notifier
  readonly isClosed: () => boolean
  readonly pause: Pause["Service"]
  readonly limits: Pick<Limits, "noticeWait" | "maxPollWait">
}

export const makeWaiting = (parts: WaitingParts): Pick<Shell, "watch" | "waitAny" | "wakeUps"> => {
  const { table, changed, isClosed, pause, limits } = parts

  const watcherFor = Effect.fnUntraced(function* (
    { ids, until = [] }: WatchRequest,
    audienceOf: (session: Session) => Audience,
    more?: ReadonlyArray<StartLookout>
  ): Effect.fn.Return<Watcher, SessionError, Scope.Scope> {
    const named = ids && new Set(yield* Effect.forEach(ids, table.get))
    const subjects = Effect.map(table.entries, (all) => all.filter(({ session }) => named?.has(session) ?? true))
    return yield* makeWatcher({ subjects, lookForBackground: table.withBackground, changed }, audienceOf, until, more)
  })

  /** The next notices, or the end of the stream. `beforeTaking` runs once there are some. */
  const nextNotices = Effect.fnUntraced(function* (
    { awaitNews, hasNews, take, live }: Watcher,
    { ids }: WatchRequest,
    beforeTaking: Effect.Effect<void>
  ): Effect.fn.Return<Arr.NonEmptyReadonlyArray<Notice>, Cause.Done> {
    const isOver = (sessions: ReadonlyArray<unknown>): boolean => (ids ? sessions.length === 0 : isClosed())
    while (true) {
      yield* awaitNews(isOver)
      if (yield* hasNews) yield* beforeTaking
      const wasOver = isOver(yield* live)
      const notices = yield* take
      if (Arr.isReadonlyArrayNonEmpty(notices)) return notices
      if (wasOver) return yield* Cause.done()
    }
  })

  const startWatching = Effect.fnUntraced(function* (input: WatchRequest) {
    const request = yield* validate.watch(input)
    return Stream.fromPull(Effect.succeed(nextNotices(yield* watcherFor(request, observer), request, Effect.void)))
  })

  const startWaking = Effect.fnUntraced(function* (input: WakeRequest) {
    const { ids, until = Until.input, mergeFor = MERGE_FOR, interval = WAKE_INTERVAL } = yield* validate.wake(input)
    const watcher = yield* watcherFor({ ids, until }, callers, [awaitedLookout(patternsIn(until))])
    let earliest = -Infinity
    const gather = Effect.flatMap(now, (time) => Effect.sleep(Math.max(millis(mergeFor), earliest - time)))
    const pull = Effect.gen(function* () {
      const notices = yield* nextNotices(watcher, { ids }, gather)
      earliest = (yield* now) + millis(interval)
      return [noticesText(notices, MAX_WAKE_LINES)] as const
    })
    return Stream.fromPull(Effect.succeed(pull))
  })

  const waitAny: Shell["waitAny"] = Effect.fn("UnifiedExec.waitAny")(function* (input = {}) {
    const request = yield* validate.wait(input)
    const watcher = yield* watcherFor(request, callers)
    const { awaitNews, hasNews, take, live } = watcher
    const patterns = patternsIn(request.until)
    const clock = yield* pause.clock
    const deadline = (yield* clock.now) + noticeWaitOf(request, limits)
    while (true) {
      yield* Effect.raceAll([awaitNews((sessions) => sessions.length === 0), clock.sleepUntil(deadline)])
      if (clock.isPaused()) yield* clock.becomes(false)
      const isLate = (yield* clock.now) >= deadline
      const wasOver = (yield* live).length === 0
      // Taking first lets every search catch up, which could go far past the deadline.
      const notices = isLate && !wasOver && !(yield* hasNews) ? [] : yield* take
      const running = (yield* watcher.running).map(({ session }) => session)
      if (notices.length === 0 && !wasOver && !isLate) continue
      const matched = new Set(notices.flatMap((notice) => (notice._tag === "Matched" ? [notice.id] : [])))
      if (patterns.length > 0) {
        for (const { told, begin } of running) {
          const others = told.seen().awaited.filter((source) => !patterns.includes(source))
          told.add({ awaited: matched.has(begin.id) ? others : [...others.slice(0, MAX_AWAITED), ...patterns] })
        }
        changed.notify()
      }
      const atPrompt = running.filter(isAtToldPrompt).map(({ begin }) => begin.id)
      return {
        notices,
        running: running.map(({ begin }) => begin.id),
        ...(atPrompt.length > 0 && { atPrompt }),
        ...(request.takeEnds && { ends: yield* takeEndsOf(table.entries) })
      }
    }
  }, Effect.scoped)

  return {
    watch: (request = {}) => Stream.unwrap(startWatching(request)),
    wakeUps: (request = {}) => Stream.unwrap(startWaking(request)),
    waitAny
  }
}

const isAtToldPrompt = ({ told, output, keyboard, exit }: Session): boolean =>
  isUnchangedSince(told.seen().prompt, { output, writes: keyboard.writes }) && !isDone(exit)
