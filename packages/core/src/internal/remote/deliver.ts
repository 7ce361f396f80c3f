import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { type CommandFailed, HostUnavailable } from "../../Errors.ts"
import type { Reply } from "../../Reply.ts"
import type { PollRequest } from "../../Request.ts"
import type { SessionId } from "../../SessionInfo.ts"
import type { Shell } from "../../Shell.ts"
import * as Until from "../../Until.ts"
import { makeParcel } from "../notices/Parcel.ts"
import { Courier, type Prepared, resultOfCall } from "../session/handOver.ts"
import { asValue, type Telling } from "./OpenCall.ts"
import type { Presence } from "./Presence.ts"

type Reading = Pick<PollRequest, "findErrors" | "takeEnds">

/**
 * Runs a call that consumes output, which counts as read only when the client has the reply. Until then the call keeps
 * its turn. A displaced client's call lets go instead. If that client comes back with the reply after all, the output
 * is committed late. If it comes back without, it gets whatever is unread by then.
 */
export const makeDeliver = (shell: Pick<Shell, "poll">, presence: Presence) =>
  Effect.fnUntraced(function* <E>(
    call: Telling<Reply, CommandFailed>,
    request: Reading,
    first: Effect.Effect<Reply, E>
  ) {
    const awaitDisplaced = presence.is("displaced")

    /** Gives the reply once the client has it, or it has been taken back. */
    const send = Effect.fnUntraced(function* <X>(reading: Effect.Effect<Reply, X>, earlier?: Prepared) {
      const sent = yield* Deferred.make<Prepared>()
      const parcel = makeParcel()
      const carry = Effect.fnUntraced(function* (prepared: Prepared) {
        const commit = Effect.uninterruptible(Effect.andThen(prepared.commit, parcel.commit))
        const told = { ...(earlier === undefined ? prepared : inPlaceOf(earlier, prepared)), commit }
        yield* Deferred.succeed(sent, told)
        yield* call.tell(asValue(resultOfCall(told)))
        yield* (yield* isSettledBefore(call, awaitDisplaced)) ? commit : call.retract
      })
      yield* parcel.during(reading).pipe(
        Effect.provideService(Courier, { carry, isDisplaced: () => presence.get() === "displaced", awaitDisplaced }),
        // A command's failure has gone out with its reply.
        Effect.catch((error) => (Deferred.isDoneUnsafe(sent) ? Effect.void : Effect.fail(error)))
      )
      return yield* Deferred.await(sent)
    })

    let prepared = yield* send(first)
    while (!(yield* isSettledBefore(call, call.awaitAsk))) {
      prepared = yield* send(readAgain(shell, prepared.reply.id, request), prepared)
    }
    yield* prepared.commit
  })

/** The same for a call that takes notices. A displaced client may be told what another has been told meanwhile. */
export const deliverNotices = Effect.fnUntraced(function* <A, E>(
  call: Telling<A>,
  presence: Presence,
  taking: Effect.Effect<A, E>
) {
  const parcel = makeParcel()
  const send = Effect.gen(function* () {
    yield* call.tell(asValue(Exit.succeed(yield* taking)))
    if (yield* isSettledBefore(call, presence.is("displaced"))) yield* parcel.commit
  })
  yield* parcel.during(send)
  yield* Effect.andThen(Deferred.await(call.settled), parcel.commit)
})

const isSettledBefore = ({ settled }: Pick<Telling<unknown>, "settled">, other: Effect.Effect<unknown>) =>
  Effect.raceAll([Effect.as(Deferred.await(settled), true), Effect.as(other, false)])

const readAgain = (shell: Pick<Shell, "poll">, id: SessionId, { findErrors, takeEnds }: Reading) =>
  Effect.catchTag(
    shell.poll(id, { findErrors, takeEnds, until: Until.idle(0) }),
    ["UnknownSession", "InvalidInput"],
    () =>
      new HostUnavailable({ reason: "expired", message: `The call ran, but session ${id} has since been forgotten.` })
  )

/** A second reading of the same output still says why the wait ended. */
const inPlaceOf = ({ reply: first }: Prepared, second: Prepared): Prepared => ({
  ...second,
  reply: { ...second.reply, ended: second.reply.ended === "idle" ? first.ended : second.reply.ended }
})
