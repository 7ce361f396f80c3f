import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"

/** Runs a host's callback whose failure must not reach the engine: it is logged, and `fallback` stands in. */
export const orLog =
  <B>(message: string, fallback: B) =>
  <A, E>(callback: Effect.Effect<A, E>): Effect.Effect<A | B> =>
    Effect.catchCause(callback, (cause) =>
      Effect.as(Cause.hasInterruptsOnly(cause) ? Effect.void : Effect.logWarning(message, cause), fallback)
    )

/** What went wrong in a host's callback, in a few words. */
export const causeMessage = (cause: Cause.Cause<unknown>): string => {
  const [error] = Cause.prettyErrors(cause)
  return error?.message || error?.name || "it was interrupted"
}
