import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import * as SubscriptionRef from "effect/SubscriptionRef"
import type { Pause } from "../Pause.ts"
import { now } from "./time.ts"

const becomes = ({ paused }: Pause["Service"], wanted: boolean): Effect.Effect<void> =>
  SubscriptionRef.changes(paused).pipe(
    Stream.takeUntil((value) => value === wanted),
    Stream.runDrain
  )

export const pauseBegins = (pause: Pause["Service"]): Effect.Effect<void> => becomes(pause, true)

/** Waits until nothing is paused, and gives the milliseconds that it took. */
export const sitOutPause = Effect.fnUntraced(function* (pause: Pause["Service"]): Effect.fn.Return<number> {
  if (!SubscriptionRef.getUnsafe(pause.paused)) return 0
  const began = yield* now
  yield* becomes(pause, false)
  return (yield* now) - began
})
