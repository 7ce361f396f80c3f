import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { CommandFailed } from "../../Errors.ts"
import type { Reply } from "../../Reply.ts"

/** A reply that is ready. If the command has failed, it reaches the caller inside an error. */
export interface Prepared {
  readonly reply: Reply
  readonly failure: string | undefined
}

/**
 * Runs a call in a scope that closes with success only once the caller has the reply.
 *
 * `Effect.scoped` would close it a few steps earlier. A fiber can be made to yield in those steps, and an interruption
 * there would lose output that had been marked as read. Here the very last step tells a second fiber to close it.
 */
export const handOver = <E>(call: Effect.Effect<Prepared, E, Scope.Scope>): Effect.Effect<Reply, E | CommandFailed> =>
  Effect.suspend(() => {
    const scope = Scope.makeUnsafe()
    const delivered = Deferred.makeUnsafe<void>()
    const close = Effect.suspend(() =>
      Scope.close(scope, Deferred.isDoneUnsafe(delivered) ? Exit.void : Exit.interrupt())
    )
    // An interruption can only land where a fiber yields. After this one, it runs on through the last steps here and
    // through whatever adapter lies above the service.
    const prepare = Effect.tap(Scope.provide(call, scope), Effect.yieldNow)
    return Effect.interruptible(Deferred.await(delivered)).pipe(
      Effect.ensuring(close),
      Effect.forkChild({ startImmediately: true, uninterruptible: true }),
      Effect.andThen(Effect.onError(prepare, () => close)),
      Effect.flatMap(({ reply, failure }) => {
        const deliver = Effect.sync(() => {
          Deferred.doneUnsafe(delivered, Effect.void)
          return reply
        })
        return failure === undefined ? deliver : Effect.andThen(deliver, new CommandFailed({ message: failure, reply }))
      })
    )
  })
