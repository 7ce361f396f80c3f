import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type { Exited, Outcome } from "../../Status.ts"
import { completesWithin } from "../runtime/clock.ts"
import type { Failure } from "./monitors.ts"
import { failed, type ProcessEnd, type Terminator } from "./Terminator.ts"

export interface OutcomeSources {
  readonly exit: Fiber.Fiber<ProcessEnd>
  readonly terminate: Terminator["terminate"]
  readonly timeout: number | undefined
  readonly monitors: Effect.Effect<void, Failure> | undefined
}

/** Decides how the command ended, once: by its exit, unless a monitor or the backend fails it first. */
export const decideOutcome = ({ exit, terminate, timeout, monitors }: OutcomeSources): Effect.Effect<Outcome> => {
  const exited: Effect.Effect<Exited, Failure> = Effect.gen(function* () {
    if (timeout !== undefined && !(yield* completesWithin(Fiber.await(exit), timeout))) yield* terminate("timeout")
    const { outcome } = yield* Fiber.join(exit)
    return outcome._tag === "Exited" ? outcome : yield* Effect.fail(outcome)
  })
  const monitored =
    monitors === undefined ? exited : Effect.zipWith(exited, monitors, (status) => status, { concurrent: true })
  return Effect.catch(monitored, ({ message }) => Effect.as(terminate("failure"), failed(message)))
}
