/** Which commands and input are let through. The service enforces it, so no adapter can skip it. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { Command, SessionId } from "./SessionInfo.ts"

const command = {
  command: Command,
  cwd: Schema.String,
  env: Schema.Record(Schema.String, Schema.String),
  unset: Schema.optionalKey(Schema.Array(Schema.String))
}

/** `env` and `unset` are the caller's overrides. A `Write` repeats the command of the session that it goes to. */
export const Action = Schema.TaggedUnion({
  Exec: { ...command, shell: Schema.optional(Schema.String), login: Schema.Boolean, tty: Schema.Boolean },
  Write: {
    ...command,
    id: SessionId,
    input: Schema.Redacted(Schema.String),
    keys: Schema.Array(Schema.String),
    eof: Schema.Boolean
  }
})
export type Action = typeof Action.Type

export const Decision = Schema.TaggedUnion({ Allow: {}, Deny: { reason: Schema.String }, Ask: {} })
export type Decision = typeof Decision.Type

export interface Rules {
  /** Sees each `exec`, and each write other than a poll or a lone Ctrl-C. If it fails, the call is denied. */
  readonly decide: (action: Action) => Decision | Effect.Effect<Decision, { readonly message: string }>
  /** Answers `Ask` while the tenant's waits are paused. Only `true` is a yes; a failure's message reaches the caller. */
  readonly approve?: ((action: Action) => Effect.Effect<boolean, { readonly message: string }>) | undefined
}

/**
 * Without this service everything is allowed.
 *
 * ```ts
 * const policy = Policy.layer({
 *   decide: (action) => (action.cwd.startsWith("/srv/app") ? Policy.allow : Policy.ask),
 *   approve: askThePerson
 * })
 * NodeUnifiedExec.layer().pipe(Layer.provide(policy))
 * ```
 */
export class Policy extends Context.Service<Policy, Rules>()("@unified-exec/core/Policy") {
  static readonly allow: Decision = { _tag: "Allow" }
  static readonly ask: Decision = { _tag: "Ask" }
  static readonly deny = (reason: string): Decision => ({ _tag: "Deny", reason })
  static readonly layer = (rules: Rules): Layer.Layer<Policy> => Layer.succeed(Policy, rules)
}

/** The policy that is provided here, if there is one, and the one that was given as an option. */
export const policiesWith = (given?: Rules): Effect.Effect<ReadonlyArray<Rules>> =>
  Effect.map(Effect.serviceOption(Policy), (provided) => [...Option.toArray(provided), ...(given ? [given] : [])])
