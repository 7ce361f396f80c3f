import * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { CommandFailed } from "../../Errors.ts"
import type { Notice } from "../../Notice.ts"
import type { Reply } from "../../Reply.ts"

/** A reply that is ready. If the command has failed, it reaches the caller inside an error. */
export interface Prepared {
  readonly reply: Reply
  readonly failure: string | undefined
  /** Counts its output as read. */
  readonly commit: Effect.Effect<void>
}

/** Stands in for a caller who is elsewhere. */
export interface Courier {
  /** Carries a reply while the call still has its turn. The output counts as read only if this commits it. */
  readonly carry: (prepared: Prepared) => Effect.Effect<void>
  /** The caller must hold no one up any longer, so its wait ends. */
  readonly isDisplaced: () => boolean
  readonly awaitDisplaced: Effect.Effect<void>
}

export const Courier = Context.Reference<Courier | undefined>("@unified-exec/core/Courier", {
  defaultValue: () => undefined
})

export const resultOfCall = ({ reply, failure }: Prepared): Exit.Exit<Reply, CommandFailed> =>
  failure === undefined ? Exit.succeed(reply) : Exit.fail(new CommandFailed({ message: failure, reply }))

/**
 * Runs a call in a scope that closes with success only once the caller has the reply.
 *
 * `Effect.scoped` would close it a few steps earlier. A fiber can be made to yield in those steps, and an interruption
 * there would lose output that had been marked as read. Here the very last step tells a second fiber to commit.
 */
export const handOver = <E>(
  call: Effect.Effect<Prepared, E, Scope.Scope>,
  takeEnds: Effect.Effect<ReadonlyArray<Notice>> | undefined
): Effect.Effect<Reply, E | CommandFailed> =>
  Courier.use((courier) => {
    const scope = Scope.makeUnsafe()
    const delivered = Deferred.makeUnsafe<Effect.Effect<void>>()
    const close = Effect.suspend(() =>
      Deferred.isDoneUnsafe(delivered)
        ? Effect.andThen(Effect.flatten(Deferred.await(delivered)), Scope.close(scope, Exit.void))
        : Scope.close(scope, Exit.interrupt())
    )
    // An interruption can only land where a fiber yields. After this one, it runs on through the last steps here and
    // through whatever adapter lies above the service.
    const prepare = Scope.provide(call, scope).pipe(
      Effect.tap(Effect.yieldNow),
      Effect.flatMap((prepared) => withEnds(prepared, takeEnds)),
      Effect.tap((prepared) => courier?.carry(prepared) ?? Effect.void),
      Effect.map((prepared) => (courier ? { ...prepared, commit: Effect.void } : prepared))
    )
    return Effect.interruptible(Deferred.await(delivered)).pipe(
      Effect.ensuring(close),
      Effect.forkChild({ startImmediately: true, uninterruptible: true }),
      Effect.andThen(Effect.onError(prepare, () => close)),
      Effect.flatMap((prepared) => {
        const deliver = Effect.sync(() => {
          Deferred.doneUnsafe(delivered, Effect.succeed(prepared.commit))
          return prepared.reply
        })
        return prepared.failure === undefined ? deliver : Effect.andThen(deliver, resultOfCall(prepared))
      })
    )
  })

const withEnds = (prepared: Prepared, takeEnds?: Effect.Effect<ReadonlyArray<Notice>>): Effect.Effect<Prepared> =>
  takeEnds === undefined
    ? Effect.succeed(prepared)
    : Effect.map(takeEnds, (ends) => ({ ...prepared, reply: { ...prepared.reply, ends } }))
