import * as Effect from "effect/Effect"
import type { StartWatch } from "./Watch.ts"

/** In silence, probes come at doubling intervals up to this. A prompt is output, which brings one at once. */
const MAX_INTERVAL = 2000

/** A program that keeps printing is probed less and less eagerly, down to once in this many milliseconds. */
const MAX_BACKOFF = 25

/** Holds when the kernel says, twice alike, that the terminal's program is blocked on its input. */
export const watchInput: StartWatch = ({ output, prompt }) =>
  Effect.sync(() => {
    if (prompt === undefined) return undefined
    let seen = output.end
    let bursts = 0
    const backoff = (): number => Math.min(MAX_BACKOFF, Math.floor(bursts / 8))

    const inSilence = Effect.gen(function* () {
      // The caller knows of this wait already. Reporting it again would make polling spin.
      if (prompt.isReported()) return yield* Effect.never
      for (let interval = Math.max(1, backoff()); ; interval = Math.min(MAX_INTERVAL, interval * 2)) {
        const first = yield* prompt.probe
        yield* Effect.sleep(first === undefined ? interval : Math.max(first.settle, interval / 8))
        if (first !== undefined && (yield* prompt.probe)?.stamp === first.stamp) return "input" as const
      }
    })

    return {
      inSilence,
      read: (end) =>
        Effect.sync(() => {
          if (end > seen) bursts++
          seen = end
          return { offset: end, nextReadAfter: backoff() }
        })
    }
  })
