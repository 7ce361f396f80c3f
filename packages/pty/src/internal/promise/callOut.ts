/** Carries a pause through a user's promises, so that the calls that they make are known to come from inside it. */
import * as Effect from "effect/Effect"
import { Pause } from "@unified-exec/core/Pause"
import { AsyncLocalStorage } from "node:async_hooks"

const enclosing = new AsyncLocalStorage<(typeof Pause.Enclosing)["Service"]>()

export const callOut = <A>(task: (signal: AbortSignal) => Promise<A>): Effect.Effect<A> =>
  Pause.Enclosing.use((pauses) => Effect.promise((signal) => enclosing.run(pauses, task, signal)))

/** For an effect that is run from such a promise, or from anywhere else. */
export const callIn = <A, E, R>(effect: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> => {
  const pauses = enclosing.getStore()
  return pauses === undefined ? effect : Effect.provideService(effect, Pause.Enclosing, pauses)
}
