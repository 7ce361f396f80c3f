import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type * as Scope from "effect/Scope"
import type { PauseClock } from "../../Pause.ts"
import { now } from "../runtime/clock.ts"
import { isDone } from "../runtime/fibers.ts"
import type { StartWatch, Watched } from "../until/Watch.ts"
import { collect, type Fact } from "./collector.ts"
import type { Prepared } from "./handOver.ts"
import { reportProgress } from "./progress.ts"
import { emptyReply, prepareReply, type Wait } from "./reply.ts"
import type { Session } from "./Session.ts"
import type { Caller, Turn } from "./Turns.ts"

export interface Call {
  readonly caller: Caller
  readonly wait: Wait
  readonly until: StartWatch
  readonly clock: PauseClock
  readonly closeWait: number
}

/** Takes a turn on a session, does `first`, waits, and prepares the reply. The turn lasts until the scope closes. */
export const call = Effect.fnUntraced(function* <E>(
  session: Session,
  { caller, wait, until, clock, closeWait }: Call,
  first: Effect.Effect<void, E>
): Effect.fn.Return<Prepared, E, Scope.Scope> {
  const { output, unread, turns, process } = session
  const arrivedAt = yield* now
  const deadline = (yield* clock.now) + wait.used
  yield* output.retain

  // A write must have its turn, however late. A poll has nothing to lose by giving up.
  const turn: Turn | undefined = yield* caller.kind === "poll"
    ? Effect.raceAll([turns.take(caller), Effect.as(clock.sleepUntil(deadline), undefined)])
    : turns.take(caller)
  if (turn === undefined) return yield* emptyReply(session, { ended: "deadline", wait, arrivedAt })
  yield* first

  const closed: Fact = { holds: () => Deferred.isDoneUnsafe(process.closed), wait: Deferred.await(process.closed) }
  // A caller who knows of the exit and still names a result is waiting for the command's children.
  const exited: Fact =
    wait.awaitsResult && unread.reported().exit
      ? closed
      : { holds: () => isDone(session.exit), wait: Fiber.await(session.exit) }

  const ended = yield* Effect.scoped(
    Effect.gen(function* () {
      const watch = yield* until(watchedIn(session, clock))
      yield* reportProgress(output, unread.reported().offset)
      return yield* collect({ output, exited, closed, watch, turn, clock, deadline, closeWait })
    })
  )
  return yield* prepareReply(session, { ended, wait, arrivedAt })
})

const watchedIn = ({ output, unread, keyboard, display, process }: Session, clock: PauseClock): Watched => {
  const { terminal, holdOutput } = process
  const { prompt } = unread.reported()
  return {
    output,
    clock,
    holdOutput,
    unread: unread.reported(),
    prompt: terminal &&
      display && {
        // A program that waits for the terminal's answer, or has input on its way, is not waiting for the caller.
        probe: Effect.flatMap(display.modes, () => (keyboard.isIdle() ? terminal.probe : Effect.undefined)),
        isReported: () => prompt?.printed === output.end && prompt.typed === keyboard.writes()
      }
  }
}
