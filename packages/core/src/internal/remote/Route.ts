import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Ref from "effect/Ref"
import * as Scope from "effect/Scope"
import { HostUnavailable } from "../../Errors.ts"
import { BRIEF_TIME, dial, type Transport } from "./dial.ts"
import { type Enter, isUnreachable, type Refusal, type Welcome } from "./handshake.ts"
import type { Wire } from "./Wire.ts"

/** The way to a tenant: to one host, or through whichever host of a cluster answers. */
export interface Route {
  /** Tries each host that could have the tenant once. */
  readonly enter: (
    hello: Effect.Effect<Enter>
  ) => Effect.Effect<{ readonly wire: Wire; readonly welcome: Welcome }, Refusal, Scope.Scope>
  /** A host has answered for a cluster. */
  readonly isCluster: () => boolean
}

const distinct = (hosts: ReadonlyArray<Transport>): Array<Transport> => [
  ...new Map(hosts.map((host) => [host.name, host])).values()
]

export const makeRoute = Effect.fnUntraced(function* (transport: Transport): Effect.fn.Return<Route> {
  const { others } = transport
  const named = distinct([transport, ...(others?.named ?? [])])
  const toHosts = (addresses: ReadonlyArray<string>): Array<Transport> => (others ? addresses.map(others.at) : [])
  // The last home comes first, and those that were just tried in vain last.
  const known = yield* Ref.make<ReadonlyArray<Transport>>(named)
  const isCluster = yield* Ref.make(false)

  const enter: Route["enter"] = Effect.fnUntraced(function* (hello) {
    let left = yield* Ref.get(known)
    const followed = new Set<string>()
    let reason: HostUnavailable | undefined
    let silence: Refusal | undefined

    while (Arr.isReadonlyArrayNonEmpty(left)) {
      const [host, ...rest] = left
      const wasSent = reason !== undefined
      if (wasSent) followed.add(host.name)
      const asking = Effect.map(hello, (asked) => ({ ...asked, stay: wasSent || others === undefined }))
      const result = yield* attempt(dial(host, asking, wasSent || rest.length > 0 ? BRIEF_TIME : undefined))

      if (result._tag === "Success") {
        const { wire, answer } = result.success
        if (answer._tag !== "Welcome") return yield* Effect.die("The host answered another question")
        yield* Ref.set(known, distinct([host, ...toHosts(answer.hosts), ...named]))
        yield* Ref.set(isCluster, answer.hosts.length > 0)
        return { wire, welcome: answer }
      }
      const { failure } = result
      yield* Ref.update(known, (hosts) => [...hosts.filter(({ name }) => name !== host.name), host])
      if (failure._tag === "Redirect") {
        if (others === undefined) return yield* cannotFollow(failure.to, failure.error)
        yield* Ref.set(isCluster, true)
        reason = failure.error
        left = (failure.to.length > 0 ? toHosts(failure.to) : rest).filter(({ name }) => !followed.has(name))
      } else if (isUnreachable(failure)) {
        silence = failure
        left = rest
      } else return yield* failure
    }
    const message = [reason?.message, silence?.message].filter(Boolean).join(" ")
    return yield* new HostUnavailable({ reason: silence || !reason ? "unreachable" : reason.reason, message })
  })

  return { enter, isCluster: () => Ref.getUnsafe(isCluster) }
})

/** A connection that has failed is closed at once. */
const attempt = Effect.fnUntraced(function* <A, E>(connecting: Effect.Effect<A, E, Scope.Scope>) {
  const scope = yield* Scope.fork(yield* Effect.scope)
  return yield* Effect.result(Effect.onError(Scope.provide(connecting, scope), () => Scope.close(scope, Exit.void)))
})

const cannotFollow = (to: ReadonlyArray<string>, error: HostUnavailable): HostUnavailable =>
  to.length === 0 || error.reason !== "unreachable"
    ? error
    : new HostUnavailable({ reason: "refused", message: `This host sends the tenant to ${to[0]}. Connect by URL.` })
