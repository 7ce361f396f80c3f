import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Ref from "effect/Ref"
import type * as Scope from "effect/Scope"
import type { Shell } from "../../Shell.ts"
import { completesWithin } from "../runtime/clock.ts"

/** A slow call holds the next for no more than this many milliseconds, so that jobs can run side by side. */
const MAX_DELAY = 500

/** The tools are plain values that any shell can run, so each shell's calls are kept here. */
const callsOf = new WeakMap<Shell, Ref.Ref<ReadonlyArray<Deferred.Deferred<void>>>>()

/**
 * Models send calls that depend on each other in one turn, and frameworks run those at once. This counts a call as
 * under way until the scope closes, and gives its wait for those that came before it.
 */
export const joinCalls = Effect.fnUntraced(function* (
  shell: Shell
): Effect.fn.Return<{ readonly awaitEarlier: Effect.Effect<unknown> }, never, Scope.Scope> {
  const calls = callsOf.get(shell) ?? Ref.makeUnsafe<ReadonlyArray<Deferred.Deferred<void>>>([])
  callsOf.set(shell, calls)
  const replied = yield* Deferred.make<void>()
  const earlier = yield* Effect.acquireRelease(
    Ref.getAndUpdate(calls, (all) => [...all, replied]),
    () =>
      Effect.andThen(
        Ref.update(calls, (all) => all.filter((call) => call !== replied)),
        Deferred.succeed(replied, undefined)
      )
  )
  return {
    awaitEarlier:
      earlier.length === 0 ? Effect.void : completesWithin(Effect.forEach(earlier, Deferred.await), MAX_DELAY)
  }
})
