import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import * as SubscriptionRef from "effect/SubscriptionRef"

/**
 * Stops the clock of every wait, so that time spent on a person's answer is not taken from a model's deadline.
 * Processes keep running, and overlapping pauses count once. The `UnifiedExec` layer provides it.
 *
 * ```ts
 * const answer = yield* Pause.during(askThePerson)
 * ```
 */
export class Pause extends Context.Service<
  Pause,
  {
    readonly paused: SubscriptionRef.SubscriptionRef<boolean>
    /** Pauses until the scope closes. */
    readonly hold: Effect.Effect<void, never, Scope.Scope>
  }
>()("@unified-exec/core/Pause") {
  /** Waits are paused while `effect` runs. */
  static readonly during = <A, E, R>(effect: Effect.Effect<A, E, R>): Effect.Effect<A, E, R | Pause> =>
    Effect.scopedWith((scope) => Pause.use((pause) => Scope.provide(pause.hold, scope)).pipe(Effect.andThen(effect)))

  /** A source of pauses. When its scope closes, any pause ends for good. */
  static readonly make: Effect.Effect<Pause["Service"], never, Scope.Scope> = Effect.gen(function* () {
    const paused = yield* SubscriptionRef.make(false)
    let holders = 0
    const count = (change: number): Effect.Effect<void> => SubscriptionRef.update(paused, () => (holders += change) > 0)
    yield* Effect.addFinalizer(() => count(-Infinity))
    return { paused, hold: Effect.acquireRelease(count(1), () => count(-1)) }
  })
}
