/**
 * Each second a host reports its load, which renews its lease, and hears the others.
 *
 * No tenant has two homes in use, because a host stops serving well before it can be evicted. Eviction takes eight
 * seconds in which neither the database nor the judge hears from it. Serving takes, within the last five, either the
 * database or the word of every host that could be that judge.
 */
import * as Effect from "effect/Effect"
import * as Ref from "effect/Ref"
import type * as Scope from "effect/Scope"
import type { Load } from "@unified-exec/core/Cluster"
import { isLoopback } from "../remote/loopback.ts"
import { makeJudge } from "./Judge.ts"
import type { Runner } from "./Runner.ts"
import type { DatabaseDown, Identity, Member, Store } from "./Store.ts"
import { makeTerm, type Term } from "./Term.ts"

const ROUND = "1 second"

export interface Parts {
  readonly identity: Identity
  readonly load: Effect.Effect<Load>
  readonly store: Store
  readonly runner: Runner
}

export interface Membership {
  readonly term: Effect.Effect<Term>
  /** As of the last round that reached the database. */
  readonly others: Ref.Ref<ReadonlyArray<Member>>
  /** Fails at once if the last round did. */
  readonly checkDatabase: Effect.Effect<void, DatabaseDown>
}

export const makeMembership = Effect.fnUntraced(function* ({
  identity,
  load,
  store,
  runner
}: Parts): Effect.fn.Return<Membership, DatabaseDown, Scope.Scope> {
  const judge = yield* makeJudge(store)
  const others = yield* Ref.make<ReadonlyArray<Member>>([])
  const outage = yield* Ref.make<DatabaseDown | undefined>(undefined)

  const beginTerm = Effect.gen(function* () {
    const next = yield* makeTerm
    yield* next.renewBy(Effect.as(store.add(next.id, identity, yield* load), true))
    return next
  })
  const term = yield* Effect.acquireRelease(Effect.flatMap(beginTerm, Ref.make), (last) =>
    Effect.ignore(Effect.flatMap(Ref.get(last), ({ id }) => store.remove(id)))
  )

  const report = Effect.gen(function* () {
    const { id, renewBy, end } = yield* Ref.get(term)
    if (!(yield* renewBy(store.renew(id, yield* load)))) {
      yield* end
      yield* Ref.set(term, yield* beginTerm)
      yield* Effect.logWarning("The cluster took this host for dead. It has ended its tenants, and joined anew.")
    }
    const [members, isListed] = yield* Effect.all([store.members, runner.listed], { concurrency: 2 })
    yield* Ref.set(others, yield* judge.hear(members, (yield* Ref.get(term)).id, isListed))
    if (yield* Ref.getAndSet(outage, undefined)) yield* Effect.logInfo("The cluster's database is back.")
  })

  yield* runner.answerPleas(({ host, judge: wanted, asked }) =>
    Effect.flatMap(Ref.get(term), ({ id }) => (id === wanted ? judge.vouch(host, asked) : Effect.succeed(false)))
  )

  const allVouchFor = Effect.fnUntraced(function* ({ id: host, isCertain }: Term) {
    const members = yield* Ref.get(others)
    const asked = members.map(({ id }) => id)
    const ask = Effect.fnUntraced(function* (member: Member) {
      const answer = yield* runner.plead(member, { host, judge: member.id, asked })
      // No network lies before a host on loopback. If it does not answer it does not run, and judges no one meanwhile.
      return answer ?? (isLoopback(member.runnerHost) && (yield* isCertain))
    })
    return (yield* Effect.forEach(members, ask, { concurrency: "unbounded" })).every(Boolean)
  })

  const holdOn = Effect.fnUntraced(function* (error: DatabaseDown) {
    yield* judge.forget
    if (!(yield* Ref.getAndSet(outage, error)))
      yield* Effect.logWarning(`The cluster's database is down: ${error.message}`)
    const current = yield* Ref.get(term)
    yield* current.renewBy(allVouchFor(current))
  })

  yield* report
  const round = Effect.all([Effect.catch(report, holdOn), Effect.sleep(ROUND)], { concurrency: 2 })
  yield* Effect.forkScoped(Effect.delay(Effect.forever(round), ROUND))
  return {
    term: Ref.get(term),
    others,
    checkDatabase: Effect.flatMap(Ref.get(outage), (error) => error ?? Effect.void)
  }
})
