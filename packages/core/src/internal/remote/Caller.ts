import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Latch from "effect/Latch"
import * as Option from "effect/Option"
import { RpcClientError } from "effect/rpc/RpcClientError"
import type * as Scope from "effect/Scope"
import { HostUnavailable } from "../../Errors.ts"
import type { Action } from "../../Policy.ts"
import { Progress } from "../../Progress.ts"
import type { SessionId } from "../../SessionInfo.ts"
import { completesWithin } from "../runtime/clock.ts"
import type { CallKeys } from "./CallKeys.ts"
import type { Envelope, Step } from "./contract.ts"
import type { Client } from "./dial.ts"
import type { Connection, Link } from "./Link.ts"
import type { Losses } from "./Losses.ts"

/** An interruption waits this long for the host to confirm it. The host otherwise learns of it with the next hello. */
const CANCEL_TIME = 5000

/** A call whose connection is lost this often in one step is taken to be the cause. */
const MAX_ATTEMPTS = 100

export interface Request<R, A, E> {
  readonly rpc: (
    client: Client
  ) => (payload: { readonly envelope: Envelope; readonly request?: R }) => Effect.Effect<Step<A>, E | RpcClientError>
  readonly request: R
  /** The session that it is about. */
  readonly id?: SessionId | undefined
  /** Its result holds nothing up on the host, so the next call may as well settle it. */
  readonly isLight?: boolean
}

/** What the caller has around a call. */
export interface Surrounding {
  readonly isInsidePause: boolean
  /** Gives why the client's own policies deny it. Absent if there are none. */
  readonly decide: ((action: Action) => Effect.Effect<string | undefined>) | undefined
}

export interface Caller {
  readonly call: <R, A, E>(request: Request<R, A, E>) => Effect.Effect<A, E | HostUnavailable>
  /** Gives an effect for each next value of a call that lasts. Closing the scope cancels it. */
  readonly open: <R, A, E>(
    request: Request<R, A, E>
  ) => Effect.Effect<Effect.Effect<A, E | HostUnavailable>, never, Scope.Scope>
}

export const makeCaller = Effect.fnUntraced(function* (
  link: Link,
  losses: Losses,
  keys: CallKeys,
  surrounding: Effect.Effect<Surrounding>
): Effect.fn.Return<Caller, never, Scope.Scope> {
  // A call that follows at once takes them along. If the connection is lost, the next hello settles them.
  const someSettled = yield* Latch.make()
  const sendSettled = Effect.suspend(() => {
    const connection = link.current()
    if (connection === undefined || !keys.hasSettled) return Effect.void
    return Effect.forkChild(Effect.ignore(connection.client.Settle({ keys: keys.takeSettled() })), {
      startImmediately: true
    })
  })
  yield* someSettled.await.pipe(
    Effect.andThen(Effect.yieldNow),
    Effect.andThen(someSettled.close),
    Effect.andThen(sendSettled),
    Effect.forever({ disableYield: true }),
    Effect.forkScoped
  )
  yield* Effect.addFinalizer(() => sendSettled)

  const settle = (key: number, isLight: boolean): Effect.Effect<void> =>
    Effect.sync(() => {
      keys.settle(key)
      if (!isLight) someSettled.openUnsafe()
    })

  const cancel = Effect.fnUntraced(function* (key: number) {
    keys.cancel(key)
    const connection = link.current()
    if (connection === undefined) return
    const confirmed = Effect.map(connection.client.Cancel({ key }), () => keys.confirmCancelled([key]))
    yield* completesWithin(Effect.raceAll([Effect.exit(confirmed), connection.lost]), CANCEL_TIME)
  })

  const newKey = Effect.sync(() => keys.next())

  /** Gives an effect that asks for steps until one is a value. */
  const steps = <R, A, E>(key: number, { rpc, request, id }: Request<R, A, E>, tells: boolean) => {
    let step = 0
    let denial: string | undefined
    let sentTo: string | undefined

    const ask = (connection: Connection, envelope: Envelope): Effect.Effect<Option.Option<Step<A>>, E> => {
      const lost = Effect.as(Effect.sync(connection.giveUp), Option.none())
      return rpc(connection.client)(step === 0 ? { envelope, request } : { envelope }).pipe(
        Effect.asSome,
        Effect.catchIf(
          (error) => error instanceof RpcClientError,
          () => lost
        ),
        // Closing a connection, at either end, interrupts what waits on it.
        Effect.catchCauseIf(Cause.hasInterruptsOnly, () => lost)
      )
    }

    return Effect.gen(function* () {
      const { isInsidePause, decide } = yield* surrounding
      const report = yield* Progress
      const flags = { isInsidePause, hasPolicy: decide !== undefined, wantsProgress: report !== undefined }
      for (let attempts = 1; attempts <= MAX_ATTEMPTS; attempts++) {
        const connection = yield* link.connected
        if (sentTo === undefined && (tells || id !== undefined)) yield* losses.check(id)
        if ((sentTo ??= connection.clientId) !== connection.clientId) return yield* losses.interrupted(tells)
        const answer = yield* ask(connection, { key, step, denial, settled: keys.takeSettled(), ...flags })
        if (Option.isNone(answer)) continue
        const next = answer.value
        denial = next._tag === "Question" && decide ? yield* decide(next.action) : undefined
        step++
        attempts = 0
        if (next._tag === "Value") return next.value
        if (next._tag === "Progress" && report) yield* report(next.latest)
      }
      const message = `The connection was lost ${MAX_ATTEMPTS} times in this one call, which may or may not have run.`
      return yield* new HostUnavailable({ reason: "unreachable", message })
    })
  }

  return {
    call: (request) =>
      Effect.acquireUseRelease(
        newKey,
        (key) => steps(key, request, true),
        (key, exit) => (isAnswered(exit) ? settle(key, request.isLight === true) : cancel(key))
      ),
    open: (request) => Effect.map(Effect.acquireRelease(newKey, cancel), (key) => steps(key, request, false))
  }
})

const isAnswered = (exit: Exit.Exit<unknown, unknown>): boolean =>
  Exit.isSuccess(exit) || (Cause.hasFails(exit.cause) && !(Cause.squash(exit.cause) instanceof HostUnavailable))
