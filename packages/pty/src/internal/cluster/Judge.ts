import * as Effect from "effect/Effect"
import * as Ref from "effect/Ref"
import type { Runner } from "./Runner.ts"
import type { Member, Store } from "./Store.ts"

/** Rounds in a row without a sign of life, each a second or more. They are counted, so a judge's own stop is no evidence. */
const STRIKES = 8

/** Evicts hosts that are gone. Every host is a judge, and the database lets the first verdict stand. */
export interface Judge {
  /** One round. Gives the other hosts, with those that are in doubt marked as silent. */
  readonly hear: (
    others: ReadonlyArray<Member>,
    isListed: (member: Member) => boolean
  ) => Effect.Effect<ReadonlyArray<Member>>
  /** A judge that could not reach the database starts anew: the others may have had the same trouble. */
  readonly forget: Effect.Effect<void>
}

interface Case {
  readonly member: Member
  readonly strikes: number
}

export const makeJudge = Effect.fnUntraced(function* (
  { evict }: Pick<Store, "evict">,
  { ping }: Pick<Runner, "ping">
): Effect.fn.Return<Judge> {
  const cases = yield* Ref.make<ReadonlyArray<Case>>([])

  const examine = Effect.fnUntraced(function* (member: Member, isListed: boolean) {
    const before = (yield* Ref.get(cases)).find((known) => known.member.id === member.id)
    const isSilent = before?.member.renewals === member.renewals && !(yield* ping(member))
    const strikes = isSilent ? before.strikes + 1 : 0
    if (strikes >= STRIKES && !isListed && (yield* Effect.orElseSucceed(evict(member), () => false))) {
      yield* Effect.logWarning(`Evicted ${member.address}, which does not answer. Its tenants start afresh elsewhere.`)
    }
    return { member: strikes === 0 && isListed ? member : { ...member, state: "silent" as const }, strikes }
  })

  return {
    hear: (others, isListed) =>
      Effect.forEach(others, (member) => examine(member, isListed(member)), { concurrency: "unbounded" }).pipe(
        Effect.tap((heard) => Ref.set(cases, heard)),
        Effect.map((heard) => heard.map(({ member }) => member))
      ),
    forget: Ref.set(cases, [])
  }
})
