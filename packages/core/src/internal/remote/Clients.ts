import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as FiberSet from "effect/FiberSet"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import type { Tenant } from "../../ShellHost.ts"
import { completesWithin } from "../runtime/clock.ts"
import { Notifier } from "../runtime/Notifier.ts"
import { type CallTable, makeCallTable } from "./CallTable.ts"
import { type Handlers, makeHandlers, type Serving } from "./handlers.ts"
import type { Enter } from "./handshake.ts"
import { makePresence, type Presence } from "./Presence.ts"
import { makeSubscriptions } from "./Subscriptions.ts"

/** A client that is away keeps its turns and its pause for this long, and its results for this long more. */
const KEEPS_TURNS = 30_000
const KEEPS_RESULTS = 600_000

/** Of more clients than this that are away from one tenant, the oldest are forgotten. */
const MAX_AWAY = 32

export interface Visit {
  readonly clientId: string
  readonly handlers: Handlers
  /** Completes when the same client has come on a newer connection. */
  readonly replaced: Effect.Effect<void>
}

/** The clients of one tenant. Each outlives its connections. */
export interface Clients {
  /** The client is here until the scope closes. */
  readonly visit: (hello: Enter) => Effect.Effect<Visit, never, Scope.Scope>
  /** Some have gone without taking leave, and only just now, or in the middle of a call. */
  readonly areExpected: () => boolean
}

interface Client {
  readonly clientId: string
  readonly handlers: Handlers
  readonly calls: CallTable
  readonly presence: Presence
  /** Held by its one connection. */
  readonly connection: Semaphore.Semaphore
  readonly returned: Notifier
  readonly forget: Effect.Effect<unknown>
}

export const makeClients = Effect.fnUntraced(function* (
  tenant: Tenant,
  hosts: Serving["hosts"],
  onLeave: (hello: Enter) => Effect.Effect<void>
): Effect.fn.Return<Clients, never, Scope.Scope> {
  const fibers = yield* FiberSet.make()
  const subscriptions = yield* makeSubscriptions(tenant.shell)
  yield* Effect.addFinalizer(() => subscriptions.flush)
  const clients = new Map<string, Client>()
  const away = (): Array<Client> => [...clients.values()].filter(({ presence }) => presence.get() !== "here")
  const displaceOthers = Effect.suspend(() =>
    Effect.forEach(away(), ({ presence }) => presence.set("displaced"), { discard: true })
  )

  const keep = Effect.fnUntraced(function* (hello: Enter, ready: Deferred.Deferred<Client>) {
    const { client: name, workspace } = hello
    const presence = yield* makePresence
    const calls = yield* makeCallTable(tenant.pause)
    const forgotten = yield* Deferred.make<void>()
    const forget = Deferred.succeed(forgotten, undefined)
    const cancelAll = Effect.suspend(() => Effect.forEach(calls.keys(), calls.cancel, { concurrency: "unbounded" }))
    const leave = Effect.andThen(cancelAll, Effect.andThen(forget, onLeave(hello)))
    const handlers = yield* makeHandlers({
      tenant,
      inherited: workspace ?? {},
      calls,
      subscriptions,
      presence,
      displaceOthers,
      leave,
      hosts
    })
    const connection = yield* Semaphore.make(1)
    const client = {
      clientId: crypto.randomUUID(),
      handlers,
      calls,
      presence,
      connection,
      returned: new Notifier(),
      forget
    }
    clients.set(name, client)
    yield* Deferred.succeed(ready, client)
    yield* Effect.raceAll([Deferred.await(forgotten), awaitLongAbsence(presence)])
    clients.delete(name)
  }, Effect.scoped)

  const find = Effect.fnUntraced(function* (hello: Enter) {
    const known = clients.get(hello.client)
    if (known !== undefined) return known
    yield* Effect.forEach(away().slice(0, -MAX_AWAY), ({ forget }) => forget)
    const ready = yield* Deferred.make<Client>()
    yield* FiberSet.run(fibers, keep(hello, ready))
    return yield* Deferred.await(ready)
  })

  const visit: Clients["visit"] = Effect.fnUntraced(function* (hello) {
    const { pending, cancelled } = hello
    const { clientId, handlers, calls, presence, connection, returned } = yield* find(hello)
    // The old connection goes first, or a request that is still on its way there could come after the new one's.
    returned.notify()
    const replaced = returned.next()
    yield* connection.takeScoped(1)
    yield* Effect.forEach(cancelled, calls.cancel)
    const stillOpen = new Set(pending)
    calls.settle(calls.keys().filter((key) => !stillOpen.has(key)))
    yield* Effect.acquireRelease(presence.set("here"), () => presence.set("away"))
    return { clientId, handlers, replaced }
  })

  return { visit, areExpected: () => away().some(isExpected) }
})

const isExpected = ({ presence, calls }: Client): boolean => presence.get() === "away" || calls.keys().length > 0

const awaitLongAbsence = Effect.fnUntraced(function* (presence: Presence) {
  while (true) {
    if (yield* completesWithin(presence.is("here"), KEEPS_TURNS)) {
      yield* presence.is("away")
      continue
    }
    yield* presence.set("displaced")
    if (!(yield* completesWithin(presence.is("here"), KEEPS_RESULTS))) return
  }
})
