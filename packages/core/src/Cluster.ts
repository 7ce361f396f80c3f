/**
 * What a `ShellServer` needs of a cluster: to know where each tenant lives. Commands never pass through it.
 * `@unified-exec/pty/NodeShellServer` has one on `effect/cluster`.
 */
import type * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import { HostUnavailable, type InvalidInput } from "./Errors.ts"

export const Load = Schema.Struct({
  /** Only an open host takes new tenants. A silent one does not answer the others. */
  state: Schema.Literals(["open", "full", "draining", "no database", "silent"]),
  tenants: Schema.Int,
  /** Commands that run, and how many can. */
  sessions: Schema.Int,
  maxSessions: Schema.Int
})
export type Load = typeof Load.Type

export const HostInfo = Schema.Struct({ address: Schema.String, ...Load.fields })
export type HostInfo = typeof HostInfo.Type

/** The client is to try these hosts, in order. `error` is for when none of them takes it. */
export class Redirect extends Schema.TaggedError<Redirect>()("Redirect", {
  to: Schema.Array(Schema.String),
  error: HostUnavailable
}) {}

/** This host's right to serve a tenant. */
export interface Home {
  /** It is new when the host has lost its tenants. */
  readonly hostId: string
  /** Completes once it is certain that no other host has the tenant, which is usually at once. */
  readonly whenCertain: Effect.Effect<void>
  /** The same, but it soon gives up. */
  readonly confirm: Effect.Effect<void, Redirect>
  /** Completes if the cluster has taken this host for dead. */
  readonly lost: Effect.Effect<void>
}

export interface Cluster {
  readonly hosts: Effect.Effect<ReadonlyArray<HostInfo>>
  /**
   * Makes this host the home of a tenant that it does not have, until the scope closes. With `stay`, a new tenant is
   * sent on only if there is no room here.
   */
  readonly claim: (tenant: string, stay: boolean) => Effect.Effect<Home, Redirect | HostUnavailable, Scope.Scope>
  /** Fails if another host has the tenant. */
  readonly locate: (tenant: string) => Effect.Effect<void, Redirect>
}

/** The host is a member until the scope closes. */
export type Join = (load: Effect.Effect<Load>) => Effect.Effect<Cluster, InvalidInput, Scope.Scope>
