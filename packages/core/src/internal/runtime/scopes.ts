import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Ref from "effect/Ref"
import * as Scope from "effect/Scope"

/** Closing has begun. Its finalizers may still be running. */
export const isClosing = (scope: Scope.Scope): boolean => scope.state._tag === "Closed"

export interface ChildScope {
  readonly scope: Scope.Scope
  /** Returns when all its finalizers have run, whoever began to close it. */
  readonly close: Effect.Effect<void>
}

/**
 * Gives an effect that makes child scopes, which close together with the current one. Effect's own children leave
 * their parent as soon as they begin to close, so it would not wait for one that is still killing its processes.
 */
export const makeChildScopes: Effect.Effect<Effect.Effect<ChildScope>, never, Scope.Scope> = Effect.gen(function* () {
  const unfinished = yield* Ref.make<ReadonlyArray<Deferred.Deferred<void>>>([])
  yield* Effect.addFinalizer(() => Effect.flatMap(Ref.get(unfinished), Effect.forEach(Deferred.await)))
  const parent = yield* Scope.fork(yield* Effect.scope, "parallel")

  const makeChild = Effect.gen(function* () {
    const closed = yield* Deferred.make<void>()
    yield* Ref.update(unfinished, (all) => [...all, closed])
    const scope = yield* Scope.fork(parent)
    const leave = Ref.update(unfinished, (all) => all.filter((other) => other !== closed))
    yield* Scope.addFinalizer(scope, Effect.andThen(leave, Deferred.succeed(closed, undefined)))
    return { scope, close: Effect.andThen(Scope.close(scope, Exit.void), Deferred.await(closed)) }
  })
  return yield* Effect.succeed(Effect.uninterruptible(makeChild))
})
