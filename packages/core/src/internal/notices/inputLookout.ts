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

/** Finds a terminal's wait for input. It holds only until the next write or output. */
export const inputLookout: StartLookout = Effect.fnUntraced(function* ({ session, seen, onFound }) {
  const { output, keyboard, display } = session
  const found = yield* Ref.make({ printed: -1, typed: -1, time: 0 })

  const isNews = (): boolean => {
    // At a shell's own prompt, the end of its command is the news.
    if (display !== undefined && display.shell.finished.length > 0 && !display.shell.isRunning) return false
    const { prompt } = seen()
    // A server that listens to its input prints whole lines, and is not news after each.
    return prompt === undefined || keyboard.writes() > prompt.typed || (output.end > prompt.printed && !output.endsLine)
  }

  const look = Effect.gen(function* () {
    const watched = watchedIn(session)
    if (watched.terminal === undefined) return
    yield* watched.terminal.display.modes
    if (isNews()) {
      const watch = inputWatch(watched, watched.terminal)
      yield* awaitWatch(output, watch, yield* watch.read(output.end))
      yield* Ref.set(found, { printed: output.end, typed: keyboard.writes(), time: yield* now })
      onFound()
      return yield* output.beyond(Ref.getUnsafe(found).printed)
    }
    return yield* output.beyond(output.end)
  })
  const untilWrite = Effect.suspend(() => Effect.raceAll([keyboard.beyond(keyboard.writes()), look]))
  if (display !== undefined) yield* forkNow(Effect.raceAll([Fiber.await(session.exit), Effect.forever(untilWrite)]))

  return {
    caughtUp: Effect.void,
    findings: () => {
      const { time, ...prompt } = Ref.getUnsafe(found)
      const holds = prompt.printed === output.end && prompt.typed === keyboard.writes() && !isDone(session.exit)
      if (!holds || !isNews()) return []
      return [{ notice: { _tag: "WaitsForInput", ...originAt(session, time) }, time, seen: { prompt } }]
    }
  }
})
