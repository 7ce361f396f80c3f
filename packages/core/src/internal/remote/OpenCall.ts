import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Ref from "effect/Ref"
import { Notifier } from "../runtime/Notifier.ts"
import type { Envelope, Step } from "./contract.ts"

/** A call as the fiber that runs it sees it. */
export interface Telling<A, E = never> {
  readonly tell: (step: Exit.Exit<Step<A>, E>) => Effect.Effect<void>
  /** Takes back the last step, which the client may never have got. */
  readonly retract: Effect.Effect<void>
  /** Completes when the client has all steps so far, and asks for the next. */
  readonly awaitAsk: Effect.Effect<Envelope>
  readonly isAsking: () => boolean
  /** The client has the result. */
  readonly settled: Deferred.Deferred<void>
}

/** The steps of one call on the host, between that fiber and a client that comes and goes. */
export interface OpenCall<A, E> extends Telling<A, E> {
  /** Gives the step that the client asks for, as often as it asks. */
  readonly answer: (envelope: Envelope) => Effect.Effect<Step<A>, E>
}

interface State<A, E> {
  /** The number of the first step that is kept. */
  readonly first: number
  readonly steps: ReadonlyArray<Exit.Exit<Step<A>, E>>
  readonly asking: Envelope | undefined
}

export const makeOpenCall = <A, E>(): OpenCall<A, E> => {
  const state = Ref.makeUnsafe<State<A, E>>({ first: 0, steps: [], asking: undefined })
  const changed = new Notifier()
  const update = (change: (before: State<A, E>) => Partial<State<A, E>>): Effect.Effect<void> =>
    Effect.map(
      Ref.update(state, (before) => ({ ...before, ...change(before) })),
      () => changed.notify()
    )
  const awaitSome = <B>(pick: (current: State<A, E>) => B | undefined): Effect.Effect<B> =>
    Effect.suspend(() => {
      const picked = pick(Ref.getUnsafe(state))
      return picked === undefined ? Effect.andThen(changed.next(), awaitSome(pick)) : Effect.succeed(picked)
    })
  const unanswered = ({ steps, asking }: State<A, E>): Envelope | undefined => (steps.length === 0 ? asking : undefined)

  return {
    answer: (envelope) =>
      update(({ first, steps }) => ({
        first: envelope.step,
        steps: steps.slice(envelope.step - first),
        asking: envelope
      })).pipe(
        Effect.andThen(awaitSome(({ steps }) => steps[0])),
        Effect.ensuring(update(({ asking }) => ({ asking: asking === envelope ? undefined : asking }))),
        Effect.flatten
      ),
    tell: (step) => update(({ steps }) => ({ steps: [...steps, step] })),
    retract: update(({ steps }) => ({ steps: steps.slice(0, -1) })),
    awaitAsk: awaitSome(unanswered),
    isAsking: () => unanswered(Ref.getUnsafe(state)) !== undefined,
    settled: Deferred.makeUnsafe()
  }
}

export const asValue = <A, E>(exit: Exit.Exit<A, E>): Exit.Exit<Step<A>, E> =>
  Exit.map(exit, (value) => ({ _tag: "Value", value }))
