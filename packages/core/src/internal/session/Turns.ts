import * as Effect from "effect/Effect"
import * as Ref from "effect/Ref"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import { Notifier } from "../runtime/Notifier.ts"

export interface Caller {
  readonly kind: "exec" | "write" | "poll"
  /** Every call gives way to it: it has sent Ctrl-C, or comes from inside a pause that the others wait out. */
  readonly isUrgent: boolean
}

export interface Turn {
  /** Whether a call is waiting that this one gives way to. */
  readonly isWanted: () => boolean
  readonly awaitWanted: Effect.Effect<void>
}

/** Calls that consume a session's output take turns. */
export interface Turns {
  /** The turn lasts until the scope closes. `meanwhile` runs as soon as the holder knows of the caller. */
  readonly take: <E>(caller: Caller, meanwhile: Effect.Effect<void, E>) => Effect.Effect<Turn, E, Scope.Scope>
  /** Waits for the calls that came first, and keeps later ones waiting until the scope closes. */
  readonly block: Effect.Effect<void, never, Scope.Scope>
}

const givesWay = (holder: Caller, waiter: Caller): boolean =>
  waiter.isUrgent || (holder.kind === "poll" && waiter.kind === "write")

export const makeTurns: Effect.Effect<Turns> = Effect.gen(function* () {
  const lock = yield* Semaphore.make(1)
  const waiting = yield* Ref.make<ReadonlyArray<Caller>>([])
  const joined = new Notifier()

  const join = (caller: Caller): Effect.Effect<void> =>
    Effect.map(
      Ref.update(waiting, (callers) => [...callers, caller]),
      () => joined.notify()
    )
  const leave = (caller: Caller): Effect.Effect<void> =>
    Ref.update(waiting, (callers) => callers.toSpliced(callers.indexOf(caller), 1))

  const take: Turns["take"] = Effect.fnUntraced(function* (caller, meanwhile) {
    yield* Effect.acquireUseRelease(
      join(caller),
      () => Effect.andThen(meanwhile, lock.takeScoped(1)),
      () => leave(caller)
    )
    const isWanted = (): boolean => Ref.getUnsafe(waiting).some((waiter) => givesWay(caller, waiter))
    return { isWanted, awaitWanted: joined.until(isWanted) }
  })

  return { take, block: lock.takeScoped(1) }
})
