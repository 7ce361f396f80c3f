import * as Effect from "effect/Effect"

/** Processes live in real time, whatever `Clock` the caller has. */
export const realSleep = (millis: number, { keepsHostAlive = true } = {}): Effect.Effect<void> =>
  Effect.callback((resume) => {
    const timer = setTimeout(() => resume(Effect.void), millis)
    if (!keepsHostAlive) timer.unref()
    return Effect.sync(() => clearTimeout(timer))
  })
