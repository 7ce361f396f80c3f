import * as Effect from "effect/Effect"
import * as Ref from "effect/Ref"
import type * as Scope from "effect/Scope"
import { Notifier } from "../runtime/Notifier.ts"

/** Back-pressure: the only way in which a reader of output affects the process. */
export interface Flow {
  /** Stops reading the process's output until the scope closes. */
  readonly hold: Effect.Effect<void, never, Scope.Scope>
  readonly holdDuring: <A>(effect: Effect.Effect<A>) => Effect.Effect<A>
  readonly isHeld: () => boolean
  readonly awaitRelease: Effect.Effect<void>
}

export const makeFlow = (holdOutput: Effect.Effect<void, never, Scope.Scope>): Flow => {
  const holders = Ref.makeUnsafe(0)
  const released = new Notifier()
  const isHeld = (): boolean => Ref.getUnsafe(holders) > 0
  const count = Effect.acquireRelease(
    Ref.update(holders, (before) => before + 1),
    () =>
      Effect.map(
        Ref.update(holders, (before) => before - 1),
        () => released.notify()
      )
  )
  const hold = Effect.andThen(count, holdOutput)
  return {
    hold,
    holdDuring: (effect) => Effect.scoped(Effect.andThen(hold, effect)),
    isHeld,
    awaitRelease: released.until(() => !isHeld())
  }
}
