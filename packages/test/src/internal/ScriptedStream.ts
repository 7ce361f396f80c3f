import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import * as Ref from "effect/Ref"
import type * as Scope from "effect/Scope"

const encoder = new TextEncoder()

/** A scripted process's stdout or stderr. */
export interface ScriptedStream {
  /** Waits while the stream is held, as a write to a full pipe does. */
  readonly emit: (output: string | Uint8Array) => Effect.Effect<void>
  readonly hold: Effect.Effect<void, never, Scope.Scope>
}

export const makeStream = Effect.fnUntraced(function* (
  deliver: (chunk: Uint8Array) => void,
  closed: Deferred.Deferred<void>
): Effect.fn.Return<ScriptedStream> {
  const flowing = yield* Latch.make(true)
  const holds = yield* Ref.make(0)
  const changeHolds = (change: number): Effect.Effect<boolean> =>
    Effect.flatMap(
      Ref.updateAndGet(holds, (count) => count + change),
      (count) => (count > 0 ? flowing.close : flowing.open)
    )
  return {
    emit: (output) =>
      flowing.whenOpen(
        Effect.sync(() => {
          if (!Deferred.isDoneUnsafe(closed)) deliver(typeof output === "string" ? encoder.encode(output) : output)
        })
      ),
    hold: Effect.asVoid(Effect.acquireRelease(changeHolds(1), () => changeHolds(-1)))
  }
})
