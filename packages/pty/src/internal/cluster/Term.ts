import * as Clock from "effect/Clock"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import * as Ref from "effect/Ref"

/** Milliseconds for which a sign of life keeps the others from evicting a host. They wait well over this. */
export const LEASE = 5000

/** A host's time in the cluster under one id. It serves only while its lease shows that it cannot have been evicted. */
export interface Term {
  readonly id: string
  readonly isCertain: Effect.Effect<boolean>
  readonly whenCertain: Effect.Effect<void>
  /** If `proof` succeeds with `true`, the lease runs anew from when it began. */
  readonly renewBy: <E>(proof: Effect.Effect<boolean, E>) => Effect.Effect<boolean, E>
  readonly end: Effect.Effect<void>
  readonly ended: Effect.Effect<void>
}

const now = Effect.map(Clock.monotonicTimeNanos, (nanos) => Number(nanos) / 1e6)

export const makeTerm: Effect.Effect<Term> = Effect.gen(function* () {
  const leaseEnd = yield* Ref.make(-Infinity)
  const renewed = yield* Latch.make()
  const ended = yield* Deferred.make<void>()

  // It reads the clock, since a process that was stopped sees its requests before its timers.
  const isCertain = Effect.map(now, (time) => time < Ref.getUnsafe(leaseEnd))
  const whenCertain: Effect.Effect<void> = Effect.flatMap(isCertain, (is) =>
    is ? Effect.void : Effect.andThen(renewed.await, whenCertain)
  )
  return {
    id: crypto.randomUUID(),
    isCertain,
    whenCertain,
    renewBy: Effect.fnUntraced(function* (proof) {
      const began = yield* now
      const holds = yield* proof
      if (holds && !(yield* Deferred.isDone(ended)))
        yield* Effect.andThen(Ref.set(leaseEnd, began + LEASE), renewed.release)
      return holds
    }),
    end: Effect.asVoid(Effect.andThen(Ref.set(leaseEnd, -Infinity), Deferred.succeed(ended, undefined))),
    ended: Deferred.await(ended)
  }
})
