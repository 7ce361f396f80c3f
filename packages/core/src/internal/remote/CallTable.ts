import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Scope from "effect/Scope"
import { HostUnavailable } from "../../Errors.ts"
import { Pause } from "../../Pause.ts"
import { Policy, type Rules } from "../../Policy.ts"
import { Progress } from "../../Progress.ts"
import type { Envelope, Step } from "./contract.ts"
import { makeOpenCall, type OpenCall, type Telling } from "./OpenCall.ts"

/** Calls and streams that one client may have open. */
export const MAX_OPEN_CALLS = 1024

const UNANSWERED = { denial: "The client was away when its policy was asked." }

type Run<R, A, E> = (request: R, call: Telling<A, E>) => Effect.Effect<unknown, E | HostUnavailable, Scope.Scope>

export type Handler<R, A, E> = (payload: {
  readonly envelope: Envelope
  readonly request?: R | undefined
}) => Effect.Effect<Step<A>, E | HostUnavailable>

/** One client's open calls. They run in its scope, not in a connection's. */
export interface CallTable {
  /**
   * `run` tells the call's steps, and goes on until it is settled. Its failure is the last step. If `stopAsking`
   * completes while the client's policy has not answered, the call is denied.
   */
  readonly handler: <R, A, E>(run: Run<R, A, E>, stopAsking?: Effect.Effect<void>) => Handler<R, A, E>
  readonly keys: () => ReadonlyArray<number>
  readonly settle: (keys: ReadonlyArray<number>) => void
  readonly cancel: (key: number) => Effect.Effect<void>
}

interface Entry {
  readonly settled: Deferred.Deferred<void>
  readonly fiber: Fiber.Fiber<unknown>
}

export const makeCallTable = Effect.fnUntraced(function* (
  pause: Pause["Service"]
): Effect.fn.Return<CallTable, never, Scope.Scope> {
  const scope = yield* Scope.fork(yield* Effect.scope, "parallel")
  const entries = new Map<number, Entry>()

  const settle: CallTable["settle"] = (keys) => {
    for (const key of keys) {
      const settled = entries.get(key)?.settled
      if (settled !== undefined) Deferred.doneUnsafe(settled, Effect.void)
    }
  }

  /** What the caller had around its call comes with it: its policy, its wish for progress, and its pause. */
  const inContext = <A, E>(
    effect: Effect.Effect<unknown, E>,
    call: Telling<A>,
    envelope: Envelope,
    stopAsking: Effect.Effect<void>
  ) => {
    const decide: Rules["decide"] = Effect.fnUntraced(function* (action) {
      yield* call.tell(Exit.succeed({ _tag: "Question", action }))
      const { denial } = yield* Effect.raceAll([call.awaitAsk, Effect.as(stopAsking, UNANSWERED)])
      return denial === undefined ? Policy.allow : Policy.deny(denial)
    })
    const report = (latest: string): Effect.Effect<void> =>
      call.isAsking() ? call.tell(Exit.succeed({ _tag: "Progress", latest })) : Effect.void
    const asking = envelope.hasPolicy ? Effect.provideService(effect, Policy, { decide }) : effect
    const reporting = envelope.wantsProgress ? Effect.provideService(asking, Progress, report) : asking
    return envelope.isInsidePause ? Effect.provideService(reporting, Pause.Enclosing, [{ pause, scope }]) : reporting
  }

  const handler = <R, A, E>(run: Run<R, A, E>, stopAsking: Effect.Effect<void> = Effect.never): Handler<R, A, E> => {
    const calls = new Map<number, OpenCall<A, E | HostUnavailable>>()

    const start = Effect.fnUntraced(function* (envelope: Envelope, request: R) {
      const { key } = envelope
      const call = makeOpenCall<A, E | HostUnavailable>()
      calls.set(key, call)
      const fiber = yield* inContext(Effect.scoped(run(request, call)), call, envelope, stopAsking).pipe(
        Effect.catchCause((cause) => call.tell(Exit.failCause(cause))),
        Effect.andThen(Deferred.await(call.settled)),
        Effect.forkIn(scope, { startImmediately: true, uninterruptible: false })
      )
      entries.set(key, { settled: call.settled, fiber })
      fiber.addObserver(() => {
        calls.delete(key)
        entries.delete(key)
      })
      return call
    }, Effect.uninterruptible)

    return Effect.fnUntraced(function* ({ envelope, request }) {
      settle(envelope.settled)
      const known = calls.get(envelope.key)
      if (known !== undefined) return yield* known.answer(envelope)
      if (request === undefined || entries.has(envelope.key)) {
        return yield* new HostUnavailable({ reason: "expired", message: "The host no longer knows this call." })
      }
      if (entries.size >= MAX_OPEN_CALLS) {
        const message = `This client has ${MAX_OPEN_CALLS} calls and streams open, which is the limit. Wait for some to end.`
        return yield* new HostUnavailable({ reason: "refused", message })
      }
      return yield* (yield* start(envelope, request)).answer(envelope)
    })
  }

  return {
    handler,
    settle,
    keys: () => [...entries.keys()],
    cancel: (key) =>
      Effect.suspend(() => {
        const fiber = entries.get(key)?.fiber
        return fiber === undefined ? Effect.void : Fiber.interrupt(fiber)
      })
  }
})
