import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Ref from "effect/Ref"
import { type CommandFailed, HostUnavailable } from "../../Errors.ts"
import type { Reply } from "../../Reply.ts"
import type { PollRequest } from "../../Request.ts"
import type { SessionId } from "../../SessionInfo.ts"
import type { Shell } from "../../Shell.ts"
import * as Until from "../../Until.ts"
import { Courier, type Prepared, resultOfCall } from "../session/handOver.ts"
import { asValue, type Telling } from "./OpenCall.ts"
import type { Presence } from "./Presence.ts"

export interface Consuming {
  readonly call: Telling<Reply, CommandFailed>
  readonly request: Pick<PollRequest, "findErrors" | "takeEnds">
  /** The session of a poll, which can give up its wait at any time. */
  readonly polls?: SessionId
}

/**
 * Runs a call that consumes output, which counts as read only when the client has the reply. Until then the call keeps
 * its turn. A displaced client's call lets go instead. If that client comes back with the reply after all, the output
 * is committed late. If it comes back without, it gets whatever is unread by then.
 */
export const makeDeliver = (shell: Pick<Shell, "poll">, presence: Presence) =>
  Effect.fnUntraced(function* <E>(first: Effect.Effect<Reply, E>, { call, request, polls }: Consuming) {
    const undelivered = yield* Ref.make<Prepared | undefined>(undefined)
    const settled = Effect.as(Deferred.await(call.settled), true)

    const courier = Effect.fnUntraced(function* (prepared: Prepared) {
      const before = yield* Ref.getAndSet(undelivered, prepared)
      yield* call.tell(asValue(resultOfCall(before === undefined ? prepared : inPlaceOf(before, prepared))))
      const hasIt = yield* Effect.raceAll([settled, Effect.as(presence.is("displaced"), false)])
      yield* hasIt ? Effect.uninterruptible(prepared.commit) : call.retract
    })

    let attempt: Effect.Effect<Reply, E | CommandFailed | HostUnavailable> = first
    while (true) {
      const before = yield* Ref.get(undelivered)
      const hasPrepared = Effect.map(Ref.get(undelivered), (latest) => latest !== before)
      // A reply that has gone out is the courier's to take back.
      const displaced = Effect.flatMap(Effect.andThen(presence.is("displaced"), hasPrepared), (has) =>
        has ? Effect.never : Effect.void
      )
      const delivering = Effect.provideService(attempt, Courier, courier).pipe(
        Effect.catch((error) => Effect.flatMap(hasPrepared, (has) => (has ? Effect.void : Effect.fail(error))))
      )
      yield* polls === undefined ? delivering : Effect.raceFirst(delivering, displaced)

      const prepared = yield* Ref.get(undelivered)
      if (yield* Effect.raceAll([settled, Effect.as(call.awaitAsk, false)]))
        return yield* prepared?.commit ?? Effect.void
      if (prepared) attempt = readAgain(shell, prepared.reply.id, request)
    }
  })

const readAgain = (shell: Pick<Shell, "poll">, id: SessionId, { findErrors, takeEnds }: Consuming["request"]) =>
  Effect.catchTag(
    shell.poll(id, { findErrors, takeEnds, until: Until.idle(0) }),
    ["UnknownSession", "InvalidInput"],
    () =>
      new HostUnavailable({ reason: "expired", message: `The call ran, but session ${id} has since been forgotten.` })
  )

/** A second reading of the same output still says why the wait ended, and has the ends that the first had taken. */
const inPlaceOf = ({ reply: first }: Prepared, second: Prepared): Prepared => ({
  ...second,
  reply: {
    ...second.reply,
    ended: second.reply.ended === "idle" ? first.ended : second.reply.ended,
    ...(first.ends && { ends: [...first.ends, ...(second.reply.ends ?? [])] })
  }
})
