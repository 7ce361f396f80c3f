/** Where tenants live. A host places a tenant only on itself, and the table's key decides between two that race. */
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as FiberSet from "effect/FiberSet"
import * as Ref from "effect/Ref"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import { type Cluster, type HostInfo, Redirect } from "@unified-exec/core/Cluster"
import { HostUnavailable } from "@unified-exec/core/Errors"
import { makeMembership, type Parts } from "./Membership.ts"
import type { DatabaseDown, Member, Placement, Store } from "./Store.ts"
import type { Term } from "./Term.ts"

/** Time for a host to catch up, as when it has just gone on after a stop, or another has just joined. */
const CATCH_UP_TIME = "1500 millis"
const RELEASE_TIME = "2 seconds"

/** A new tenant is offered so many hosts, in case the best has just died. */
const CHOICES = 3

const redirect = (to: ReadonlyArray<string>, reason: HostUnavailable["reason"], message: string): Redirect =>
  new Redirect({ to, error: new HostUnavailable({ reason, message }) })

const toHome = ({ address }: Placement): Redirect =>
  redirect(
    [address],
    "unreachable",
    `The tenant lives at ${address}, and will start afresh elsewhere if that host is lost.`
  )

const shareOf = ({ tenants, sessions, maxSessions }: HostInfo): number => (tenants + sessions) / maxSessions

/** The new one is taken to be as busy as the rest. */
const withAnotherTenant = (host: Member): Member => ({
  ...host,
  tenants: host.tenants + 1,
  sessions: host.sessions + Math.round(host.sessions / Math.max(1, host.tenants))
})

export const makeCluster = Effect.fnUntraced(function* (
  parts: Parts
): Effect.fn.Return<Cluster, DatabaseDown, Scope.Scope> {
  const { identity, load, store } = parts
  const { term, others, checkDatabase } = yield* makeMembership(parts)
  const releases = yield* FiberSet.make()
  const oneRelease = yield* Semaphore.make(1)
  const placing = yield* Ref.make(0)

  const self = Effect.zipWith(load, Effect.isSuccess(checkDatabase), (own, hasDatabase): HostInfo => ({
    ...own,
    address: identity.address,
    state: hasDatabase ? own.state : "no database"
  }))
  const hosts = Effect.zipWith(self, Ref.get(others), (own, members): Array<HostInfo> => [own, ...members])

  /** A tenant's own host needs no database to know it, so the client may as well ask them all. */
  const toAnyOther = (reason: HostUnavailable["reason"], message: string): Effect.Effect<never, Redirect> =>
    Effect.flatMap(Ref.get(others), (members) =>
      redirect(
        members.map(({ address }) => address),
        reason,
        message
      )
    )
  const withoutDatabase = ({ message }: DatabaseDown): Effect.Effect<never, Redirect> =>
    toAnyOther("refused", `The cluster's database is down (${message}), so no new tenant can start.`)
  const confirm = ({ whenCertain }: Term): Effect.Effect<void, Redirect> =>
    Effect.timeoutOrElse(whenCertain, {
      duration: CATCH_UP_TIME,
      orElse: () => toAnyOther("unreachable", `${identity.address} is cut off from its cluster.`)
    })

  const find: Store["find"] = (tenant) => Effect.andThen(checkDatabase, store.find(tenant))

  /** Fails if the tenant had better go elsewhere. Until the next round, each host counts those that it has sent. */
  const choose = Effect.fnUntraced(function* (stay: boolean) {
    const own = yield* Effect.zipWith(self, Ref.get(placing), (host, more) => ({
      ...host,
      tenants: host.tenants + more
    }))
    if (stay && own.state === "open") return
    const open = [own, ...(yield* Ref.get(others))].filter(({ state }) => state === "open")
    const ranked = open.toSorted((a, b) => shareOf(a) - shareOf(b))
    const [best] = ranked
    if (best === own) return
    if (best === undefined)
      return yield* redirect(
        [],
        "refused",
        "No host of the cluster has room for a new tenant: each is full, draining or silent."
      )
    yield* Ref.update(others, (members) => members.map((each) => (each === best ? withAnotherTenant(each) : each)))
    const choices = ranked.filter((host, rank) => rank < CHOICES || host === own).map(({ address }) => address)
    return yield* redirect(choices, "unreachable", "No host that had room took the tenant.")
  })

  /** It goes on through an outage. They take turns, since each attempt on a locked SQLite blocks for a moment. */
  const release = (tenant: string, claim: string): Effect.Effect<unknown> =>
    Effect.retry(store.release(tenant, claim), Schedule.spaced("1 second")).pipe(
      oneRelease.withPermits(1),
      FiberSet.run(releases),
      Effect.flatMap((fiber) => Effect.timeoutOption(Fiber.await(fiber), RELEASE_TIME))
    )

  const place = Effect.fnUntraced(function* (tenant: string, hostId: string) {
    const claim = crypto.randomUUID()
    // An insert whose answer is lost may have happened.
    yield* Effect.addFinalizer(() => release(tenant, claim))
    return yield* Effect.acquireUseRelease(
      Ref.update(placing, (count) => count + 1),
      () => store.place(tenant, hostId, claim),
      () => Ref.update(placing, (count) => count - 1)
    )
  })

  const claim: Cluster["claim"] = Effect.fnUntraced(
    function* (tenant, stay) {
      const current = yield* term
      yield* confirm(current)
      do {
        const found = yield* find(tenant)
        if (found !== undefined && found.hostId !== current.id) return yield* toHome(found)
        // This host has no such tenant, so the row is one that it could not remove.
        if (found !== undefined) yield* store.release(tenant, found.claim)
        yield* Effect.catchIf(
          choose(stay),
          ({ to }) => to.length === 0,
          () => Effect.delay(choose(stay), CATCH_UP_TIME)
        )
      } while (!(yield* place(tenant, current.id)))
      return { hostId: current.id, whenCertain: current.whenCertain, confirm: confirm(current), lost: current.ended }
    },
    Effect.catchTag("DatabaseDown", withoutDatabase)
  )

  const locate: Cluster["locate"] = Effect.fnUntraced(function* (tenant) {
    const found = yield* Effect.catch(find(tenant), withoutDatabase)
    if (found !== undefined && found.hostId !== (yield* term).id) return yield* toHome(found)
  })

  return { hosts, claim, locate }
})
