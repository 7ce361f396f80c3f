import * as Effect from "effect/Effect"
import { timer } from "../runtime/clock.ts"
import type { StartWatch } from "./Watch.ts"

/** Holds after `quiet` unpaused milliseconds without output. */
export const watchIdle = (quiet: number): StartWatch =>
  Effect.fnUntraced(function* ({ output, flow, clock }) {
    let seen = output.end
    let due = (yield* clock.now) + quiet
    return {
      read: (end) =>
        Effect.map(clock.now, (time) => {
          if (end > seen) due = time + quiet
          seen = end
          return { offset: end }
        }),
      inSilence: Effect.gen(function* () {
        yield* timer(due - (yield* clock.now))
        // A program is not silent while its output is held back.
        while (flow.isHeld()) yield* Effect.andThen(flow.awaitRelease, timer(quiet))
        return "idle" as const
      })
    }
  })
