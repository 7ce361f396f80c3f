import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Ref from "effect/Ref"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import type { EventStream, Shell } from "../../Shell.ts"
import { completesWithin } from "../runtime/clock.ts"

/** Milliseconds that clients get to fetch their last events. */
const FLUSH_TIME = 1000

/** The event streams that a tenant's clients have open. */
export interface Subscriptions {
  readonly track: <E>(
    subscribe: Effect.Effect<EventStream, E, Scope.Scope>
  ) => Effect.Effect<EventStream, E, Scope.Scope>
  /** Ends the tenant's commands while its connections are still up, so that subscribers get each `End`. */
  readonly flush: Effect.Effect<void>
}

export const makeSubscriptions = Effect.fnUntraced(function* (shell: Shell): Effect.fn.Return<Subscriptions> {
  /** Each ends one stream, and waits until its client has all of it. */
  const open = new Set<Effect.Effect<void>>()
  const isFlushing = yield* Ref.make(false)

  const track: Subscriptions["track"] = Effect.fnUntraced(function* (subscribe) {
    const subscription = yield* Scope.fork(yield* Effect.scope)
    const delivered = yield* Deferred.make<void>()
    const finish = Effect.andThen(Scope.close(subscription, Exit.void), Deferred.await(delivered))
    const markDelivered = Deferred.succeed(delivered, undefined)
    yield* Effect.acquireRelease(
      Effect.sync(() => open.add(finish)),
      () => Effect.map(markDelivered, () => open.delete(finish))
    )
    // The stream then fails with the connection, which tells its reader that the tenant is gone.
    const atEnd = Effect.when(Effect.andThen(markDelivered, Effect.never), Ref.get(isFlushing))
    return Stream.concat(yield* Scope.provide(subscribe, subscription), Stream.fromEffectDrain(atEnd))
  })

  const flush = Effect.gen(function* () {
    if (open.size === 0) return
    const all = { concurrency: "unbounded", discard: true } as const
    const running = (yield* Effect.orDie(shell.list)).filter(({ status }) => status._tag === "Running")
    yield* Effect.forEach(running, ({ id }) => Effect.ignore(shell.kill(id)), all)
    const deliver = Effect.forEach(running, ({ id }) => Effect.ignore(shell.awaitEnd(id)), all).pipe(
      Effect.andThen(Ref.set(isFlushing, true)),
      Effect.andThen(Effect.suspend(() => Effect.all([...open], all)))
    )
    yield* completesWithin(deliver, FLUSH_TIME)
  })

  return { track, flush }
})
