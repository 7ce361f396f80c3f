import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type { WaitEnd } from "../../Reply.ts"
import { pauseBegins, sitOutPause } from "../pause.ts"
import { now } from "../time.ts"
import type { Session } from "./Session.ts"

/** After a drain, new output gathers for this many milliseconds, or a flood would cost a round a chunk. */
const GATHER = 20

/**
 * The wait of every call. It drains output into the session's reply until the process is done, `wait` milliseconds
 * of unpaused time have passed, or `until` is completed, and tells which it was.
 */
export const collect = Effect.fnUntraced(function* (
  { engine: { pause, limits }, process, unread }: Session,
  wait: number,
  until: Deferred.Deferred<WaitEnd>
): Effect.fn.Return<WaitEnd> {
  let deadline = (yield* now) + wait
  let closeDeadline: number | undefined

  while (true) {
    const paused = yield* sitOutPause(pause)
    deadline += paused
    if (closeDeadline !== undefined) closeDeadline += paused

    // One synchronous step, so that no output can slip in between the drain and the hold on the next arrival.
    const time = yield* now
    const exited = Deferred.isDoneUnsafe(process.exited)
    const closed = Deferred.isDoneUnsafe(process.closed)
    const drained = unread.drain()
    const output = drained ? Effect.delay(unread.nextArrival(), GATHER) : unread.nextArrival()

    if (exited && closed && !drained) return "exit"

    if (!exited) {
      if (Deferred.isDoneUnsafe(until)) return yield* Deferred.await(until)
      if (time >= deadline) return "deadline"
      const exit = Effect.ignore(Deferred.await(process.exited))
      yield* Effect.raceAll([output, exit, Deferred.await(until), Effect.sleep(deadline - time), pauseBegins(pause)])
    } else {
      closeDeadline ??= Math.min(deadline, time + limits.closeWait)
      if (time >= closeDeadline) return "exit"
      const close = Deferred.await(process.closed)
      yield* Effect.raceAll([close, output, Effect.sleep(closeDeadline - time), pauseBegins(pause)])
    }
  }
})
