/**
 * Each second a host reports its load, which renews its lease, and hears the others.
 *
 * No tenant has two homes in use, because a host stops serving well before it can be evicted. Eviction takes eight
 * seconds in which it neither reaches the database nor answers the judge. Serving takes, within the last five, either
 * the database or an answer from every host that could be that judge.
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
  const judge = yield* makeJudge(store, runner)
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
    const self = yield* Ref.get(term)
    yield* Ref.set(
      others,
      yield* judge.hear(
        members.filter((member) => member.id !== self.id),
        isListed
      )
    )
    if (yield* Ref.getAndSet(outage, undefined)) yield* Effect.logInfo("The cluster's database is back.")
  })

  // No network can come between this host and one on loopback, which therefore hears it whenever it runs.
  const allAnswer = Ref.get(others).pipe(
    Effect.map((members) => members.filter(({ runnerHost }) => !isLoopback(runnerHost))),
    Effect.flatMap(Effect.forEach(runner.ping, { concurrency: "unbounded" })),
    Effect.map((answers) => answers.every(Boolean))
  )

  const holdOn = Effect.fnUntraced(function* (error: DatabaseDown) {
    yield* judge.forget
    if (!(yield* Ref.getAndSet(outage, error)))
      yield* Effect.logWarning(`The cluster's database is down: ${error.message}`)
    // Once the lease has lapsed, the host may have been evicted, and only the database can tell.
    const { renewBy, isCertain } = yield* Ref.get(term)
    yield* renewBy(Effect.zipWith(allAnswer, isCertain, (all, is) => all && is))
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
