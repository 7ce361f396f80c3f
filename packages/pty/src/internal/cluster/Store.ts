/** Hosts and placements in SQL. Each change is one statement, so no lock is held between two. */
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as FiberSet from "effect/FiberSet"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import type { SqlClient } from "effect/sql/SqlClient"
import type { SqlError } from "effect/sql/SqlError"
import { HostInfo, type Load } from "@unified-exec/core/Cluster"
import { hash } from "node:crypto"
import { errorMessage } from "../os/errors.ts"

const QUERY_TIME = "2 seconds"
const LOCKED_RETRY = Schedule.spaced("50 millis")

/** Counters wrap round within an SQL integer. */
const MAX_INTEGER = 2 ** 31 - 1

export class DatabaseDown extends Data.TaggedError("DatabaseDown")<{ readonly message: string }> {}

export const Member = Schema.Struct({
  id: Schema.String,
  ...HostInfo.fields,
  runnerHost: Schema.String,
  runnerPort: Schema.Int,
  /** It changes whenever the host reaches the database. */
  renewals: Schema.Int
})
export type Member = typeof Member.Type

export type Identity = Pick<Member, "address" | "runnerHost" | "runnerPort">

const Placement = Schema.Struct({ hostId: Schema.String, address: Schema.String, claim: Schema.String })
export type Placement = typeof Placement.Type

type Query<A> = Effect.Effect<A, DatabaseDown>

export interface Store {
  readonly members: Query<ReadonlyArray<Member>>
  readonly add: (id: string, identity: Identity, load: Load) => Query<unknown>
  /** Tells whether the host is still a member. */
  readonly renew: (id: string, load: Load) => Query<boolean>
  /** Removes a host with its placements. */
  readonly remove: (id: string) => Query<unknown>
  /** The same, unless it has renewed since it was read. Tells whether it did. */
  readonly evict: (member: Member) => Query<boolean>
  readonly find: (tenant: string) => Query<Placement | undefined>
  /** Tells whether it was the first. */
  readonly place: (tenant: string, hostId: string, claim: string) => Query<boolean>
  /** However late it arrives, it removes no later placement. */
  readonly release: (tenant: string, claim: string) => Query<unknown>
}

/** The cause is on the error that the driver wraps. */
export const explain = (error: unknown): string =>
  error instanceof Error && error.cause instanceof Error ? explain(error.cause) : errorMessage(error)

export const makeStore = Effect.fnUntraced(function* (
  sql: SqlClient,
  check: Query<void> = Effect.void
): Effect.fn.Return<Store, never, Scope.Scope> {
  const queries = yield* FiberSet.make()

  // A query on a silent connection can be slow to cancel, so no one waits for that.
  const run = <A>(statement: Effect.Effect<A, SqlError>): Query<A> =>
    Effect.retry(statement, { while: ({ reason }) => reason._tag === "LockTimeoutError", schedule: LOCKED_RETRY }).pipe(
      Effect.mapError((error) => new DatabaseDown({ message: explain(error) })),
      (query) => Effect.andThen(check, query),
      FiberSet.run(queries),
      Effect.flatMap((fiber) =>
        Effect.ensuring(
          Fiber.join(fiber),
          Effect.sync(() => fiber.interruptUnsafe())
        )
      ),
      Effect.timeoutOrElse({
        duration: QUERY_TIME,
        orElse: () => new DatabaseDown({ message: `no answer in ${QUERY_TIME}` })
      })
    )
  const changes = (statement: Effect.Effect<ReadonlyArray<unknown>, SqlError>): Query<boolean> =>
    Effect.map(run(statement), (rows) => rows.length > 0)
  const read = <A>(row: Schema.Codec<A>, statement: Effect.Effect<unknown, SqlError>): Query<ReadonlyArray<A>> =>
    Effect.flatMap(run(statement), (rows) =>
      Effect.mapError(
        Schema.decodeUnknownEffect(Schema.Array(row))(rows),
        ({ message }) => new DatabaseDown({ message })
      )
    )

  // A name may be long, and may tell more than the database should know.
  const keyOf = (tenant: string): string => hash("sha256", tenant)
  const columnsOf = ({ state, tenants, sessions, maxSessions }: Load) => ({
    state,
    tenants,
    sessions,
    max_sessions: Math.min(maxSessions, MAX_INTEGER)
  })

  return {
    members: read(
      Member,
      sql`SELECT id, address, runner_host AS "runnerHost", runner_port AS "runnerPort", renewals,
        state, tenants, sessions, max_sessions AS "maxSessions" FROM unified_exec_hosts ORDER BY address`
    ),
    add: (id, { address, runnerHost, runnerPort }, load) => {
      const row = { id, address, runner_host: runnerHost, runner_port: runnerPort, renewals: 0, ...columnsOf(load) }
      return run(sql`INSERT INTO unified_exec_hosts ${sql.insert(row)}`)
    },
    renew: (id, load) =>
      changes(sql`UPDATE unified_exec_hosts SET renewals = (renewals + 1) % ${MAX_INTEGER}, ${sql.update(columnsOf(load))}
        WHERE id = ${id} RETURNING id`),
    remove: (id) => run(sql`DELETE FROM unified_exec_hosts WHERE id = ${id}`),
    evict: ({ id, renewals }) =>
      changes(sql`DELETE FROM unified_exec_hosts WHERE id = ${id} AND renewals = ${renewals} RETURNING id`),
    find: (tenant) =>
      read(
        Placement,
        sql`SELECT host_id AS "hostId", address, claim FROM unified_exec_placements
          JOIN unified_exec_hosts ON id = host_id WHERE tenant_hash = ${keyOf(tenant)}`
      ).pipe(Effect.map(([placement]) => placement)),
    place: (tenant, hostId, claim) =>
      changes(sql`INSERT INTO unified_exec_placements (tenant_hash, host_id, claim)
        VALUES (${keyOf(tenant)}, ${hostId}, ${claim}) ON CONFLICT DO NOTHING RETURNING claim`),
    release: (tenant, claim) =>
      run(sql`DELETE FROM unified_exec_placements WHERE tenant_hash = ${keyOf(tenant)} AND claim = ${claim}`)
  }
})
