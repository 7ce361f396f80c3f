import * as Effect from "effect/Effect"
import { timer } from "../runtime/clock.ts"
import type { StartWatch } from "./Watch.ts"

/** Holds after `quiet` unpaused milliseconds without output. */
export const watchIdle = (quiet: number): StartWatch =>
  Effect.fnUntraced(function* ({ output, clock }) {
    let seen = output.end
    let due = (yield* clock.now) + quiet
    return {
      read: (end) =>
        Effect.map(clock.now, (time) => {
          if (end > seen) due = time + quiet
          seen = end
          return { offset: end }
        }),
      inSilence: Effect.flatMap(clock.now, (time) => Effect.as(timer(due - time), "idle"))
    }
  })
