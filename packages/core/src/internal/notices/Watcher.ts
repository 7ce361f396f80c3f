import * as Effect from "effect/Effect"
import { constFalse, constVoid } from "effect/Function"
import * as MutableRef from "effect/MutableRef"
import * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import { InvalidInput } from "../../Errors.ts"
import type { Notice } from "../../Notice.ts"
import type { Condition, Until } from "../../Until.ts"
import { forkNow, isDone } from "../runtime/fibers.ts"
import type { Notifier } from "../runtime/Notifier.ts"
import type { Session } from "../session/Session.ts"
import { type Audience, mergeSeen } from "../session/Told.ts"
import { compilePattern } from "../text/Pattern.ts"
import { endsOf, type Finding, inOrder, type Subject } from "./Finding.ts"
import { inputLookout } from "./inputLookout.ts"
import type { Lookout, StartLookout } from "./Lookout.ts"
import { matchLookout } from "./matchLookout.ts"
import { CurrentParcel, type Parcel } from "./Parcel.ts"

/** Nothing announces the end of background work that has let go of the output, so it is looked for this often. */
const BACKGROUND_INTERVAL = 1000

export const callers = (session: Pick<Session, "told">): Audience => session.told

/** It starts with what the callers know, and goes its own way from there. */
export const observer = (session: Pick<Session, "told">): Audience => {
  const seen = MutableRef.make(session.told.seen())
  return {
    seen: () => MutableRef.get(seen),
    add: (more) => void MutableRef.update(seen, (before) => mergeSeen(before, more)),
    isAttended: constFalse,
    reserve: () => constVoid,
    isReserved: constFalse
  }
}

export interface Sources {
  readonly subjects: Effect.Effect<ReadonlyArray<Subject>>
  readonly lookForBackground: Effect.Effect<unknown>
  readonly changed: Notifier
}

/** Knows what has happened in some sessions that its audience has not seen. */
export interface Watcher {
  /** Completes when there is something to take, or when `isOver` says so of the sessions that can still have news. */
  readonly awaitNews: (isOver: (live: ReadonlyArray<Subject>) => boolean) => Effect.Effect<void>
  readonly hasNews: Effect.Effect<boolean>
  /** Gives all that there is, earliest first, and counts it as seen. */
  readonly take: Effect.Effect<ReadonlyArray<Notice>>
  /** The sessions that can still have news. */
  readonly live: Effect.Effect<ReadonlyArray<Subject>>
  /** The same, less those whose last notices are on their way to someone. */
  readonly running: Effect.Effect<ReadonlyArray<Subject>>
}

interface Station {
  readonly audience: Audience
  readonly lookouts: ReadonlyArray<Lookout>
}

export const makeWatcher = Effect.fnUntraced(function* (
  { subjects, lookForBackground, changed }: Sources,
  audienceOf: (session: Session) => Audience,
  until: Until,
  more: ReadonlyArray<StartLookout> = []
): Effect.fn.Return<Watcher, InvalidInput, Scope.Scope> {
  const scope = yield* Effect.scope
  const starts = [...(yield* Effect.forEach(until, compile)).flat(), ...more]
  const stations = new WeakMap<Session, Station>()
  const onFound = (): void => changed.notify()

  const open = Effect.fnUntraced(function* (session: Session) {
    const audience = audienceOf(session)
    const lookouts = yield* Effect.forEach(starts, (start) =>
      start({ session, seen: audience.seen, pass: audience.add, onFound, changed })
    )
    stations.set(session, { audience, lookouts })
  }, Scope.provide(scope))

  const opening = yield* Semaphore.make(1)
  const attendToNew = opening.withPermit(
    Effect.gen(function* () {
      const unwatched = (yield* subjects).filter(({ session }) => !stations.has(session))
      for (const { session } of unwatched) yield* open(session)
      if (unwatched.length > 0) onFound()
    })
  )
  yield* forkNow(afterEachChange(changed, attendToNew))
  yield* forkNow(followBackground({ subjects, lookForBackground, changed }))

  const findingsOf = (subject: Subject): Array<Finding & { readonly audience: Audience }> => {
    const station = stations.get(subject.session)
    if (station === undefined || isSpokenFor(station.audience)) return []
    const { audience, lookouts } = station
    const findings = [...lookouts.flatMap((lookout) => lookout.findings()), ...endsOf(subject, audience.seen())]
    return findings.map((finding) => ({ ...finding, audience }))
  }

  const catchUp = Effect.flatMap(subjects, (all) =>
    Effect.forEach(
      all.flatMap(({ session }) => stations.get(session)?.lookouts ?? []),
      ({ caughtUp }) => caughtUp
    )
  )

  const hasNews = (all: ReadonlyArray<Subject>): boolean => all.some((subject) => findingsOf(subject).length > 0)

  /** A call that is under way may be interrupted, and so leave an end untold. */
  const isRunning = ({ session, background }: Subject): boolean =>
    !isDone(session.outcome) || background !== false || stations.get(session)?.audience.isAttended() === true
  const isLive = (subject: Subject): boolean =>
    isRunning(subject) || stations.get(subject.session)?.audience.isReserved() === true

  return {
    hasNews: Effect.map(subjects, hasNews),
    live: Effect.map(subjects, (all) => all.filter(isLive)),
    running: Effect.map(subjects, (all) => all.filter(isRunning)),
    awaitNews: Effect.fnUntraced(function* (isOver) {
      while (true) {
        const next = changed.next()
        const all = yield* subjects
        if (hasNews(all) || isOver(all.filter(isLive))) return
        yield* next
      }
    }),
    // After the yield nothing else does, so no interruption can come between marking a notice and giving it.
    take: attendToNew.pipe(
      Effect.andThen(catchUp),
      Effect.andThen(Effect.yieldNow),
      Effect.andThen(subjects),
      Effect.zipWith(CurrentParcel, (all, parcel) => tell(all.flatMap(findingsOf), parcel))
    )
  }
})

/** The ends that a tenant's callers have not seen. They then have. */
export const takeEndsOf = (subjects: Sources["subjects"]): Effect.Effect<ReadonlyArray<Notice>> =>
  Effect.zipWith(subjects, CurrentParcel, (all, parcel) => tell(all.flatMap(untoldEndsOf), parcel))

const untoldEndsOf = (subject: Subject): Array<Finding & { readonly audience: Audience }> => {
  const audience = callers(subject.session)
  return isSpokenFor(audience) ? [] : endsOf(subject, audience.seen()).map((finding) => ({ ...finding, audience }))
}

const isSpokenFor = (audience: Audience): boolean => audience.isAttended() || audience.isReserved()

const tell = (
  findings: ReadonlyArray<Finding & { readonly audience: Audience }>,
  parcel: Parcel | undefined
): Array<Notice> =>
  inOrder(findings).map(({ audience, seen, notice }) => {
    if (parcel) parcel.add(audience, seen)
    else audience.add(seen)
    return notice
  })

const afterEachChange = (changed: Notifier, effect: Effect.Effect<void>): Effect.Effect<never> =>
  Effect.forever(
    Effect.suspend(() => {
      // Taken first, so that a change during the effect is not missed.
      const next = changed.next()
      return Effect.andThen(effect, next)
    }),
    { disableYield: true }
  )

const followBackground = Effect.fnUntraced(function* ({ subjects, lookForBackground, changed }: Sources) {
  const isUnknown = ({ session, background }: Subject): boolean => isDone(session.exit) && background === undefined
  const awaitSome = Effect.fnUntraced(function* (holds: (subject: Subject) => boolean) {
    for (let next = changed.next(); !(yield* subjects).some(holds); next = changed.next()) yield* next
  })
  const isDue = Effect.andThen(
    awaitSome(({ background }) => background === true),
    Effect.sleep(BACKGROUND_INTERVAL)
  )
  while (true) {
    yield* lookForBackground
    yield* Effect.raceAll([awaitSome(isUnknown), isDue])
    // The reply that tells of an exit goes first.
    yield* Effect.yieldNow
  }
})

const compile = (condition: Condition): Effect.Effect<ReadonlyArray<StartLookout>, InvalidInput> => {
  switch (condition._tag) {
    case "Input":
      return Effect.succeed([inputLookout])
    case "Command":
      return Effect.succeed([])
    case "Pattern":
      return Effect.map(compilePattern(condition.source), (pattern) => [matchLookout(pattern, condition.source)])
    case "Idle":
    case "Listening":
    case "Quiet":
      return new InvalidInput({
        message: `Invalid until: Until.${condition._tag.toLowerCase()} ends a poll, and gives no notice.`
      })
  }
}
