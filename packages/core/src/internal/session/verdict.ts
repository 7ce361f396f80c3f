import * as Cause from "effect/Cause"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type { Monitor } from "../../Monitor.ts"
import { type ProcessExit, ProcessFault } from "../../ProcessBackend.ts"
import type { Exited, Outcome } from "../../Reply.ts"
import type { Signal } from "../../Request.ts"
import { describe } from "../extension.ts"
import type { Session } from "./Session.ts"

const TIMEOUT_CODE = 124

interface Failure {
  readonly message: string
}

/** Ends the session's processes, and gives the ids of any that survived. The session ends either way. */
export const terminate = Effect.fnUntraced(function* (
  { engine, process }: Session,
  signal: Signal = "SIGTERM"
): Effect.fn.Return<ReadonlyArray<number>> {
  const survivors = yield* process.terminate(signal, engine.limits.killGrace)
  if (survivors.includes(process.pid)) {
    yield* Deferred.fail(process.exited, new ProcessFault({ message: `Process ${process.pid} could not be killed` }))
  }
  return survivors
}, Effect.uninterruptible)

/** Decides how the command ended, once: by its exit, unless a monitor or the backend fails it first. */
export const judge = (session: Session, timeout: number | undefined): Effect.Effect<Outcome> => {
  const monitors = [...session.engine.monitors, ...(session.process.monitor ? [session.process.monitor] : [])]
  const exit = awaitExit(session, timeout)
  const monitoredExit =
    monitors.length === 0
      ? exit
      : Effect.zipWith(exit, runMonitors(session, monitors), (exited) => exited, { concurrent: true })
  return Effect.catch(monitoredExit, ({ message }) =>
    Effect.as(terminate(session), { _tag: "Failed", code: -1, message } as const)
  )
}

const awaitExit = (session: Session, timeout: number | undefined): Effect.Effect<Exited, Failure> => {
  const exit = Effect.map(Deferred.await(session.process.exited), (how): Exited => ({ _tag: "Exited", ...how }))
  if (timeout === undefined) return exit
  const timedOut = Effect.as(Effect.andThen(terminate(session), exit), {
    _tag: "Exited",
    code: TIMEOUT_CODE,
    timedOut: true
  } as const)
  return Effect.timeoutOrElse(exit, { duration: timeout, orElse: () => timedOut })
}

const runMonitors = (
  { engine, begin, process, drained }: Session,
  monitors: ReadonlyArray<Monitor>
): Effect.Effect<void, Failure> => {
  const exited: Effect.Effect<ProcessExit> = Effect.catch(Deferred.await(process.exited), () => Effect.never)
  // A guard that has crashed guards nothing, so the command does not go on without it.
  const run = (monitor: Monitor): Effect.Effect<unknown, Failure> =>
    Effect.catchCauseIf(
      Effect.suspend(() => monitor({ begin, exited, drained: Deferred.await(drained) })),
      (cause) => !Cause.hasFails(cause),
      (cause) => Effect.fail({ message: `A monitor of this command died: ${describe(cause)}` })
    )
  const overdue = exited.pipe(
    Effect.andThen(Effect.sleep(engine.limits.monitorGrace)),
    Effect.andThen(Effect.logWarning(`A monitor of session ${begin.id} was still running at the end of its grace`))
  )
  return Effect.raceFirst(Effect.forEach(monitors, run, { concurrency: "unbounded", discard: true }), overdue)
}
