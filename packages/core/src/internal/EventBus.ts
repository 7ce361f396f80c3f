import type * as Cause from "effect/Cause"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as PubSub from "effect/PubSub"
import * as Queue from "effect/Queue"
import * as Redacted from "effect/Redacted"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { SubscriberLagged } from "../Errors.ts"
import type { End, Event } from "../Event.ts"
import type { SessionId } from "../Reply.ts"

export type Events = Stream.Stream<Event, SubscriberLagged>

interface OneSession {
  readonly id: SessionId
  readonly end: Deferred.Deferred<End>
}

export interface EventBus {
  readonly publish: (event: Event) => Effect.Effect<void>
  readonly hasSubscribers: () => boolean
  /** Follows all sessions until the bus closes, or one until its `End`. */
  readonly subscribe: (only: OneSession | undefined) => Effect.Effect<Events, never, Scope.Scope>
}

/**
 * Publishing never waits. Each subscriber has a fiber that keeps emptying its share of the `PubSub` into a backlog
 * of at most `limit` bytes. Deltas may fill half of it, so they cannot crowd out the events that must arrive.
 */
export const makeEventBus = Effect.fnUntraced(function* (
  limit: number
): Effect.fn.Return<EventBus, never, Scope.Scope> {
  const pubsub = yield* Effect.acquireRelease(PubSub.unbounded<Event | "closed">(), (bus) => PubSub.end(bus, "closed"))
  let subscribers = 0

  const join = Effect.acquireRelease(
    Effect.tap(PubSub.subscribe(pubsub), () => Effect.sync(() => subscribers++)),
    () => Effect.sync(() => subscribers--)
  )

  const subscribe = Effect.fnUntraced(function* (only: OneSession | undefined) {
    // It closes as soon as forwarding stops, or the `PubSub` would hold every later event for this subscriber.
    const membership = yield* Scope.fork(yield* Effect.scope)
    const subscription = yield* Scope.provide(join, membership)
    const backlog = yield* Queue.unbounded<Event, SubscriberLagged | Cause.Done>()
    let held = 0

    // A session's `End` may have been published before this subscription began.
    const published = PubSub.takeAll(subscription)
    const next = only ? Effect.raceAll([published, Effect.map(Deferred.await(only.end), (end) => [end])]) : published

    const forward = Effect.gen(function* () {
      while (true) {
        for (const event of yield* next) {
          if (event === "closed") return
          if (only && event.id !== only.id) continue
          if (event._tag === "Delta" && held >= limit / 2) continue
          if (held >= limit) return yield* new SubscriberLagged({ limit })
          held += weight(event)
          Queue.offerUnsafe(backlog, event)
          if (only && event._tag === "End") return
        }
      }
    })
    yield* Effect.forkScoped(Queue.into(Scope.use(forward, membership), backlog), { startImmediately: true })

    return Stream.mapArray(Stream.fromQueue(backlog), (events) => {
      for (const event of events) held -= weight(event)
      return events
    })
  })

  return {
    publish: (event) => Effect.asVoid(PubSub.publish(pubsub, event)),
    hasSubscribers: () => subscribers > 0,
    subscribe
  }
})

const EVENT_OVERHEAD = 256

const weight = (event: Event): number => {
  switch (event._tag) {
    case "Begin":
      return EVENT_OVERHEAD + event.command.toString().length
    case "Delta":
      return EVENT_OVERHEAD + event.bytes.length
    case "Interaction":
      return EVENT_OVERHEAD + Redacted.value(event.input).length
    case "End":
      return EVENT_OVERHEAD + event.text.length
  }
}
