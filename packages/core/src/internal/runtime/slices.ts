import * as Effect from "effect/Effect"
import { now } from "./clock.ts"

/** After this many milliseconds of work, the rest of the host gets a turn. */
const TIME_SLICE = 4

/** Takes small steps while there is more to do, without stalling the event loop. */
export const inSlices = Effect.fnUntraced(function* <E>(
  hasMore: () => boolean,
  step: () => Effect.Effect<unknown, E>
): Effect.fn.Return<void, E> {
  let began = yield* now
  while (hasMore()) {
    if ((yield* now) - began >= TIME_SLICE) {
      yield* Effect.yieldNow
      began = yield* now
    }
    yield* step()
  }
})
