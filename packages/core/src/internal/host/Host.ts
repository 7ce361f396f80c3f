import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import { TooManySessions } from "../../Errors.ts"
import type { HostLimits } from "../../Limits.ts"
import { LogStore } from "../../LogStore.ts"
import { makeStorage, type Storage } from "../output/Storage.ts"

/** The budgets that tenants share. */
export interface Host {
  readonly storage: Storage
  /**
   * A place for one running command, until the scope closes. When unread output has used up the memory, only a
   * tenant that has some is refused, since no other could do anything about it.
   */
  readonly admit: (hasUnreadOutput: boolean) => Effect.Effect<void, TooManySessions, Scope.Scope>
}

export const makeHost = Effect.fnUntraced(function* (limits: HostLimits): Effect.fn.Return<Host, never, Scope.Scope> {
  const storage = yield* makeStorage(Option.getOrUndefined(yield* Effect.serviceOption(LogStore)), limits)
  const takePlace = yield* makePlaces(limits.totalLiveSessions, "host")
  const admit: Host["admit"] = Effect.fnUntraced(function* (hasUnreadOutput) {
    if (hasUnreadOutput && (yield* storage.isExhausted)) {
      return yield* new TooManySessions({ of: "memory", limit: limits.memoryBytes })
    }
    yield* takePlace
  })
  return { storage, admit }
})

/** Gives an effect that takes one of `limit` places until its scope closes, or refuses. */
export const makePlaces = (
  limit: number,
  of: TooManySessions["of"]
): Effect.Effect<Effect.Effect<void, TooManySessions, Scope.Scope>> =>
  Effect.map(Semaphore.make(limit), (places) => {
    const take = Effect.flatMap(places.takeIfAvailable(1), (isTaken) =>
      isTaken ? Effect.void : new TooManySessions({ of, limit })
    )
    return Effect.acquireRelease(take, () => places.release(1))
  })
