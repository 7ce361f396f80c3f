import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Ref from "effect/Ref"
import { now } from "../runtime/clock.ts"
import { forkNow, isDone } from "../runtime/fibers.ts"
import { watchedIn } from "../session/watched.ts"
import { awaitWatch } from "../until/awaitWatch.ts"
import { inputWatch } from "../until/input.ts"
import { originAt } from "./Finding.ts"
import type { StartLookout } from "./Lookout.ts"

/** Finds a terminal's wait for input, once after each write. A server that listens and logs is not news each time. */
export const inputLookout: StartLookout = Effect.fnUntraced(function* ({ session, seen, onFound }) {
  const { output, keyboard, display } = session
  const found = yield* Ref.make({ writes: -1, time: 0 })

  const awaitPrompt = Effect.gen(function* () {
    const watched = watchedIn(session)
    if (watched.terminal === undefined) return yield* Effect.never
    const watch = inputWatch(watched, watched.terminal)
    return yield* awaitWatch(output, watch, yield* watch.read(output.end))
  })

  const look = Effect.gen(function* () {
    const writes = keyboard.writes()
    const record = Effect.gen(function* () {
      if (seen().prompt >= writes) return
      yield* awaitPrompt
      // At a shell's own prompt, the end of its command is the news.
      if (display !== undefined && display.shell.finished.length > 0 && !display.shell.isRunning) return
      yield* Ref.set(found, { writes, time: yield* now })
      onFound()
    })
    yield* Effect.raceAll([keyboard.beyond(writes), Effect.andThen(record, Effect.never)])
  })
  if (display !== undefined) yield* forkNow(Effect.raceAll([Fiber.await(session.exit), Effect.forever(look)]))

  return {
    caughtUp: Effect.void,
    findings: () => {
      const { writes, time } = Ref.getUnsafe(found)
      if (writes !== keyboard.writes() || writes <= seen().prompt || isDone(session.exit)) return []
      return [{ notice: { _tag: "WaitsForInput", ...originAt(session, time) }, time, seen: { prompt: writes } }]
    }
  }
})
