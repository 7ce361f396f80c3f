import * as Effect from "effect/Effect"
import type { Session } from "../session/Session.ts"

/** In silence, probes come at doubling intervals up to this. A prompt is output, which brings one at once. */
const MAX_INTERVAL = 2000

/** A program that keeps printing is probed less and less eagerly, down to once in this many milliseconds. */
const MAX_REST = 25

/** Completes when the kernel says, twice alike, that the terminal's program is blocked on its input. */
export const awaitPrompt = Effect.fnUntraced(function* ({
  process: { terminal },
  unread,
  input,
  dialogue
}: Session): Effect.fn.Return<void> {
  if (terminal === undefined) return yield* Effect.never
  // The caller knows of this wait already. Reporting it again would make polling spin.
  if (dialogue.promptAt === unread.total) yield* unread.nextArrival()

  const probe = Effect.suspend(() => (input?.isIdle() === false ? Effect.undefined : terminal.probe))
  const staysQuiet = (time: number): Effect.Effect<boolean> =>
    Effect.raceAll([Effect.as(unread.nextArrival(), false), Effect.as(Effect.sleep(time), true)])

  let bursts = 0
  let interval = 1
  while (true) {
    const first = yield* probe
    const seen = unread.total
    if (yield* staysQuiet(first === undefined ? interval : Math.max(first.settle, interval / 8))) {
      const second = first && (yield* probe)
      if (second !== undefined && second.stamp === first?.stamp && unread.total === seen) return
      interval = Math.min(MAX_INTERVAL, interval * 2)
    } else {
      const rest = Math.min(MAX_REST, Math.floor(++bursts / 8))
      if (rest > 0) yield* Effect.sleep(rest)
      interval = Math.max(1, rest)
    }
  }
})
