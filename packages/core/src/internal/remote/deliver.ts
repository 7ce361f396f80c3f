import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import { type CommandFailed, HostUnavailable } from "../../Errors.ts"
import type { Reply } from "../../Reply.ts"
import type { PollRequest } from "../../Request.ts"
import type { SessionId } from "../../SessionInfo.ts"
import type { Shell } from "../../Shell.ts"
import * as Until from "../../Until.ts"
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
    const isSettledBefore = (other: Effect.Effect<unknown>): Effect.Effect<boolean> =>
      Effect.raceAll([Effect.as(Deferred.await(call.settled), true), Effect.as(other, false)])

    /** Gives the reply once the client has it, or it has been taken back. */
    const send = Effect.fnUntraced(function* <X>(reading: Effect.Effect<Reply, X>, earlier?: Prepared) {
      const sent = yield* Deferred.make<Prepared>()
      const carry = Effect.fnUntraced(function* (prepared: Prepared) {
        const told = earlier === undefined ? prepared : inPlaceOf(earlier, prepared)
        yield* Deferred.succeed(sent, told)
        yield* call.tell(asValue(resultOfCall(told)))
        yield* (yield* isSettledBefore(awaitDisplaced)) ? Effect.uninterruptible(prepared.commit) : call.retract
      })
      yield* reading.pipe(
        Effect.provideService(Courier, {
          carry,
          isInTouch: () => presence.get() === "here",
          isDisplaced: () => presence.get() === "displaced",
          awaitDisplaced
        }),
        // A command's failure has gone out with its reply.
        Effect.catch((error) => (Deferred.isDoneUnsafe(sent) ? Effect.void : Effect.fail(error)))
      )
      return yield* Deferred.await(sent)
    })

    let prepared = yield* send(first)
    while (!(yield* isSettledBefore(call.awaitAsk))) {
      prepared = yield* send(readAgain(shell, prepared.reply.id, request), prepared)
    }
    yield* prepared.commit
  })

const readAgain = (shell: Pick<Shell, "poll">, id: SessionId, { findErrors, takeEnds }: Reading) =>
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
