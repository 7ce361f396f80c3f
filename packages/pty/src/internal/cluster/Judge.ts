import * as Effect from "effect/Effect"
import * as Ref from "effect/Ref"
import { isSameRunner } from "./Runner.ts"
import type { Member, Store } from "./Store.ts"

/** Rounds in a row without a sign of life, each a second or more. They are counted, so a judge's own stop is no evidence. */
const STRIKES = { doubt: 2, verdict: 8 }

/** Evicts hosts that are gone. Every host is a judge, and the database lets the first verdict stand. */
export interface Judge {
  /** One round. Gives the other hosts, with those that are in doubt marked as silent. */
  readonly hear: (
    members: ReadonlyArray<Member>,
    self: string,
    isListed: (member: Member) => boolean
  ) => Effect.Effect<ReadonlyArray<Member>>
  /**
   * Hears from a host that cannot reach the database. `true` promises that this judge has not evicted it, will not for
   * eight rounds, and knows of no judge but those that the host is asking.
   */
  readonly vouch: (host: string, asked: ReadonlyArray<string>) => Effect.Effect<boolean>
  /** A judge that could not reach the database starts anew: the others may have had the same trouble. */
  readonly forget: Effect.Effect<void>
}

interface Case {
  readonly member: Member
  readonly strikes: number
  /** A verdict has gone to the database. It may yet arrive, unless the host renews first. */
  readonly isDecided: boolean
}

export const makeJudge = Effect.fnUntraced(function* ({ evict }: Pick<Store, "evict">): Effect.fn.Return<Judge> {
  const cases = yield* Ref.make<ReadonlyArray<Case>>([])

  const hear: Judge["hear"] = Effect.fnUntraced(function* (members, self, isListed) {
    // A host that was restarted on the same port is listed in place of the old one.
    const isAlive = (member: Member): boolean =>
      isListed(member) && !members.some((other) => other !== member && isSameRunner(other, member))
    const examine = (member: Member, before: Case | undefined): Case => {
      if (before?.member.renewals !== member.renewals) return { member, strikes: 0, isDecided: false }
      const strikes = before.strikes + 1
      return { member, strikes, isDecided: before.isDecided || (strikes >= STRIKES.verdict && !isAlive(member)) }
    }
    const heard = yield* Ref.updateAndGet(cases, (known) =>
      members
        .filter(({ id }) => id !== self)
        .map((member) =>
          examine(
            member,
            known.find((each) => each.member.id === member.id)
          )
        )
    )
    for (const { member } of heard.filter(({ isDecided }) => isDecided)) {
      if (!(yield* Effect.orElseSucceed(evict(member), () => false))) continue
      yield* Effect.logWarning(
        `Evicted a host that ran at ${member.address} and fell silent. Its tenants start afresh.`
      )
    }
    return heard.map(({ member, strikes }) =>
      strikes < STRIKES.doubt && isListed(member) ? member : { ...member, state: "silent" }
    )
  })

  return {
    hear,
    vouch: (host, asked) =>
      Ref.modify(cases, (known) => [
        known.some(({ member, isDecided }) => member.id === host && !isDecided) &&
          known.every(({ member }) => member.id === host || asked.includes(member.id)),
        known.map((each) => (each.member.id === host ? { ...each, strikes: 0 } : each))
      ]),
    forget: Ref.update(cases, (known) => known.map((each) => ({ ...each, strikes: 0 })))
  }
})
