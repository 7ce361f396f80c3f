import * as Effect from "effect/Effect"
import { pauseBegins, sitOutPause } from "../pause.ts"
import type { Session } from "../session/Session.ts"
import { now } from "../time.ts"

export const awaitIdle = Effect.fnUntraced(function* (
  { engine: { pause }, unread }: Session,
  quiet: number
): Effect.fn.Return<void> {
  let seen = unread.total
  let due = (yield* now) + quiet
  while (true) {
    due += yield* sitOutPause(pause)
    const time = yield* now
    if (unread.total !== seen) [seen, due] = [unread.total, time + quiet]
    if (time >= due) return
    yield* Effect.raceAll([unread.nextArrival(), Effect.sleep(due - time), pauseBegins(pause)])
  }
})
