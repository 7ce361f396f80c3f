import * as Deferred from "effect/Deferred"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type { End } from "../../Event.ts"
import type { Measurement } from "../../Measurements.ts"
import { orLog } from "../extension.ts"
import { type Excerpt, totalBytes } from "../output/HeadTail.ts"
import { joinLines, Narrator } from "../text/Narrator.ts"
import { now } from "../time.ts"
import type { Session } from "./Session.ts"

/** Publishes the command's one `End`. It alone holds the measurement, so that is settled exactly once. */
export const watchExit = Effect.fnUntraced(function* (
  session: Session,
  outputFiber: Fiber.Fiber<Excerpt>
): Effect.fn.Return<void> {
  const { engine, begin, process, lock } = session
  const bounded = <A>(step: string, effect: () => Effect.Effect<A>): Effect.Effect<A | undefined> =>
    Effect.suspend(effect).pipe(
      Effect.timeout(engine.limits.monitorGrace),
      orLog(`Could not ${step} a measurement`, undefined)
    )
  const measurement: Measurement | undefined = yield* bounded("begin", () => engine.measurements(begin))

  yield* Effect.ignore(Deferred.await(process.exited))
  const duration = Duration.millis((yield* now) - session.startedAt)
  const transcript = yield* Fiber.join(outputFiber)
  const outcome = yield* Deferred.await(session.outcome)

  yield* lock.withPermit(
    Effect.gen(function* () {
      if (measurement !== undefined) {
        yield* bounded("settle", () =>
          outcome._tag === "Exited"
            ? measurement.finish({ exit: outcome, duration, bytes: totalBytes(transcript) })
            : measurement.discard
        )
      }
      const output = new Narrator(session.emulator?.size).narrate(transcript, true).text
      const text = outcome._tag === "Exited" ? output : joinLines(output, outcome.message)
      const { id, callId, command, cwd } = begin
      const end: End = { _tag: "End", id, callId, command, cwd, duration, text, outcome }
      yield* engine.events.publish(end)
      yield* Deferred.succeed(session.end, end)
    })
  )
})
