import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as FiberSet from "effect/FiberSet"
import * as Ref from "effect/Ref"
import type * as Scope from "effect/Scope"
import type { Cluster, Home, Redirect } from "../../Cluster.ts"
import { HostUnavailable, InvalidInput } from "../../Errors.ts"
import type { Workspace } from "../../ProcessBackend.ts"
import { isOverAndRead } from "../../SessionInfo.ts"
import type { Shell } from "../../Shell.ts"
import type { ShellHost } from "../../ShellHost.ts"
import { completesWithin } from "../runtime/clock.ts"
import type { Notifier } from "../runtime/Notifier.ts"
import { type Clients, makeClients } from "./Clients.ts"
import { excessOf } from "./confinement.ts"
import type { Enter, Refusal, TenantInfo } from "./handshake.ts"

export const MAX_TENANTS = 4096

export interface Served {
  readonly home: Home
  readonly tenantId: string
  readonly shell: Shell
  readonly clients: Clients
}

export interface Entry {
  readonly name: string
  /** What a new tenant gets, and what an existing one must keep within. Without it, none is made. */
  readonly workspace: Workspace | undefined
  /** The client whose leaving ends the tenant. */
  readonly owner: string | undefined
  readonly stay: boolean
}

/** The tenants that a host serves. Each ends when its lease runs out after its last connection has gone. */
export interface Tenants {
  /** Counts as a connection until the scope closes. `ended` completes when the tenant's processes are gone. */
  readonly enter: (
    entry: Entry
  ) => Effect.Effect<Served & { readonly ended: Effect.Effect<unknown> }, Refusal | Redirect, Scope.Scope>
  readonly overview: Effect.Effect<ReadonlyArray<TenantInfo>>
  readonly count: () => number
}

interface Lease {
  readonly workspace: Workspace
  readonly served: Deferred.Deferred<Served, Refusal | Redirect>
  readonly connections: Ref.Ref<number>
  readonly ending: Deferred.Deferred<void>
  readonly fiber: Fiber.Fiber<unknown>
}

export const makeTenants = Effect.fnUntraced(function* (
  host: ShellHost["Service"],
  cluster: Cluster,
  leaseTime: number,
  changed: Notifier
): Effect.fn.Return<Tenants, never, Scope.Scope> {
  const fork = yield* FiberSet.makeRuntime()
  const leases = new Map<string, Lease>()

  const serve = Effect.fnUntraced(function* ({ name, owner, stay }: Entry, lease: Omit<Lease, "fiber">) {
    const { workspace, served, connections, ending } = lease
    const home = yield* cluster.claim(name, stay)
    const tenant = yield* host.open(name, workspace)
    const hasNothingToKeep = Effect.map(Effect.orDie(tenant.shell.list), (sessions) => sessions.every(isOverAndRead))
    // The owner then learns of the end by the closing of its connection.
    const onLeave = ({ client, endsTenant }: Enter): Effect.Effect<void> =>
      client === owner || endsTenant === true
        ? Effect.andThen(Deferred.succeed(ending, undefined), Effect.never)
        : Effect.void
    const clients = yield* makeClients(tenant, addressesOf(cluster), onLeave)
    yield* Deferred.succeed(served, { home, tenantId: crypto.randomUUID(), shell: tenant.shell, clients })

    const isVisited = (): boolean => Ref.getUnsafe(connections) > 0
    const runsOut = Effect.gen(function* () {
      do {
        yield* changed.until(() => !isVisited())
        if ((yield* hasNothingToKeep) && !clients.areExpected() && !isVisited()) return
      } while (yield* completesWithin(changed.until(isVisited), leaseTime))
    })
    yield* Effect.raceAll([Deferred.await(ending), runsOut, home.lost])
    yield* Deferred.succeed(ending, undefined)
  }, Effect.scoped)

  const open = (entry: Entry, workspace: Workspace): Lease => {
    const parts = {
      workspace,
      served: Deferred.makeUnsafe<Served, Refusal | Redirect>(),
      connections: Ref.makeUnsafe(0),
      ending: Deferred.makeUnsafe<void>()
    }
    // It yields first, so that its opener is counted before the lease can run out.
    const serving = Effect.andThen(Effect.yieldNow, serve(entry, parts))
    const lease = {
      ...parts,
      fiber: fork(Effect.catchCause(serving, (cause) => Deferred.failCause(parts.served, cause)))
    }
    leases.set(entry.name, lease)
    lease.fiber.addObserver(() => {
      leases.delete(entry.name)
      changed.notify()
    })
    return lease
  }

  const enter: Tenants["enter"] = Effect.fnUntraced(function* (entry) {
    const { name, workspace } = entry
    const known = leases.get(name)
    if (known !== undefined && Deferred.isDoneUnsafe(known.ending)) {
      return yield* Effect.andThen(Fiber.await(known.fiber), enter(entry))
    }
    if (known === undefined && leases.size >= MAX_TENANTS) {
      return yield* new HostUnavailable({
        reason: "refused",
        message: `The host has ${MAX_TENANTS} tenants, its limit.`
      })
    }
    const lease = known ?? (workspace && open(entry, workspace))
    if (lease === undefined) {
      yield* cluster.locate(name)
      return yield* new HostUnavailable({
        reason: "expired",
        message: `The host has no tenant ${JSON.stringify(name)}.`
      })
    }
    const count = (change: number): Effect.Effect<void> =>
      Effect.map(
        Ref.update(lease.connections, (before) => before + change),
        () => changed.notify()
      )
    yield* Effect.acquireRelease(count(1), () => count(-1))
    const served = yield* Deferred.await(lease.served)
    yield* served.home.confirm
    if (workspace !== undefined) yield* checkFits(name, lease.workspace, workspace)
    return { ...served, ended: Fiber.await(lease.fiber) }
  })

  const infoOf = Effect.fnUntraced(
    function* ([name, { served, connections }]: readonly [string, Lease]) {
      const { shell } = yield* Deferred.await(served)
      return [{ name, clients: yield* Ref.get(connections), sessions: yield* shell.list }]
    },
    Effect.orElseSucceed(() => [])
  )

  return {
    enter,
    count: () => leases.size,
    overview: Effect.suspend(() => Effect.map(Effect.forEach([...leases], infoOf), (infos) => infos.flat()))
  }
})

export const addressesOf = ({ hosts }: Cluster): Effect.Effect<ReadonlyArray<string>> =>
  Effect.map(hosts, (all) => all.map(({ address }) => address))

const checkFits = (name: string, existing: Workspace, asked: Workspace): Effect.Effect<void, InvalidInput> => {
  const excess = excessOf(existing, asked)
  const withheld = asked.passEnv?.find((variable) => !existing.passEnv?.includes(variable))
  const difference = [
    existing.cwd !== asked.cwd && `runs in ${existing.cwd}`,
    excess !== undefined && `allows ${excess}`,
    withheld !== undefined && `withholds the variable ${withheld}`
  ].find((words) => words !== false)
  if (difference === undefined) return Effect.void
  return new InvalidInput({
    message: `The tenant ${JSON.stringify(name)} exists already, and ${difference}, which this client did not ask for. Name another tenant, or end it with \`unified-exec kill --all --tenant NAME\`.`
  })
}
