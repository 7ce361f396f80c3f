import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Monitor, Monitored } from "@unified-exec/core/Monitor"
import type { Process } from "@unified-exec/core/ProcessBackend"
import type { Breach } from "../process/Confinement.ts"

/** Kills a command and its background work when its sandbox is breached, and says why. No input gets in after that. */
export const endingOnBreach = Effect.fnUntraced(function* (
  process: Process,
  breach: Breach,
  isOccupied: Effect.Effect<boolean>
): Effect.fn.Return<Process, never, Scope.Scope> {
  const breached = yield* Deferred.make<string>()
  /** Once the command has ended it can no longer be failed, so its background work gets a remark. */
  const ended = yield* Deferred.make<Monitored>()
  const end = Effect.fnUntraced(function* (reason: string) {
    yield* Deferred.succeed(breached, reason)
    if ((yield* Deferred.isDone(ended)) && (yield* isOccupied)) yield* (yield* Deferred.await(ended)).remark(reason)
    yield* process.terminate("SIGKILL", 0)
  })
  yield* Effect.forkScoped(Effect.flatMap(breach.wait, end))

  const { input, monitor } = process
  const failure = Effect.flatMap(Deferred.await(breached), (message) => Effect.fail({ message }))
  const watch: Monitor = (command) =>
    Effect.andThen(Effect.raceFirst(failure, monitor?.(command) ?? command.drained), Deferred.succeed(ended, command))
  return {
    ...process,
    monitor: watch,
    input: input && {
      ...input,
      // The host may have been too busy to be told, as when it made the change with `execSync`.
      write: (bytes, onTaken) =>
        Effect.flatMap(breach.check, (reason) => (reason === undefined ? input.write(bytes, onTaken) : end(reason)))
    }
  }
})
