import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Monitor } from "@unified-exec/core/Monitor"
import type { Process } from "@unified-exec/core/ProcessBackend"
import type { Breach } from "../process/Confinement.ts"

/** Kills a command and its background work when its sandbox is breached, and says why. No input gets in after that. */
export const endingOnBreach = Effect.fnUntraced(function* (
  process: Process,
  breach: Breach
): Effect.fn.Return<Process, never, Scope.Scope> {
  const breached = yield* Deferred.make<string>()
  const end = (reason: string): Effect.Effect<unknown> =>
    Effect.andThen(Deferred.succeed(breached, reason), process.terminate("SIGKILL", 0))
  yield* Effect.forkScoped(Effect.flatMap(breach.wait, end))

  const { input, monitor } = process
  const failure = Effect.flatMap(Deferred.await(breached), (message) => Effect.fail({ message }))
  const watch: Monitor = (command) => Effect.raceFirst(failure, monitor?.(command) ?? command.drained)
  return {
    ...process,
    monitor: watch,
    input: input && {
      ...input,
      // The host may have been too busy to be told, as when it made the change with `execSync`.
      write: (bytes, onTaken) =>
        Effect.flatMap(breach.check, (reason) =>
          reason === undefined ? input.write(bytes, onTaken) : Effect.asVoid(end(reason))
        )
    }
  }
})
