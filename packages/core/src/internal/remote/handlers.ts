import type * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Pull from "effect/Pull"
import type * as Rpc from "effect/rpc/Rpc"
import * as Stream from "effect/Stream"
import type { Workspace } from "../../ProcessBackend.ts"
import type { WaitRequest } from "../../Request.ts"
import type { Tenant } from "../../ShellHost.ts"
import { forkNow } from "../runtime/fibers.ts"
import { Inherited } from "../session/Inherited.ts"
import { noticeWaitOf } from "../shell/waits.ts"
import type { CallTable } from "./CallTable.ts"
import { ShellRpcs } from "./contract.ts"
import { deliverNotices, makeDeliver } from "./deliver.ts"
import { asValue, type Telling } from "./OpenCall.ts"
import type { Presence } from "./Presence.ts"
import type { Subscriptions } from "./Subscriptions.ts"

export type Handlers = Context.Context<Rpc.ToHandler<ShellRpcs>>

export interface Serving {
  readonly tenant: Tenant
  /** What this client's commands inherit, if it has said. */
  readonly inherited: Pick<Workspace, "env" | "attributes">
  readonly calls: CallTable
  readonly subscriptions: Subscriptions
  readonly presence: Presence
  /** Runs before a call that takes a turn or waits for notices. */
  readonly displaceOthers: Effect.Effect<void>
  readonly leave: Effect.Effect<void>
  readonly hosts: Effect.Effect<ReadonlyArray<string>>
}

/** Serves one client's calls from a tenant's shell. */
export const makeHandlers = ({
  tenant,
  inherited,
  calls,
  subscriptions,
  presence,
  displaceOthers,
  leave,
  hosts
}: Serving): Effect.Effect<Handlers> => {
  const { shell, pause } = tenant
  const { handler } = calls
  const deliver = makeDeliver(shell, presence)
  const withEnv = Effect.provideService(Inherited, inherited)
  const ahead = <A, E>(effect: Effect.Effect<A, E>): Effect.Effect<A, E> => Effect.andThen(displaceOthers, effect)

  const result = <A, E>(call: Telling<A>, effect: Effect.Effect<A, E>): Effect.Effect<void, E> =>
    Effect.flatMap(effect, (value) => call.tell(asValue(Exit.succeed(value))))

  /** A stream is pulled only when the client asks, and only while it is here, since a pull may count as telling. */
  const batches = Effect.fnUntraced(function* <A, E>(call: Telling<ReadonlyArray<A>>, stream: Stream.Stream<A, E>) {
    const pull = Pull.catchDone(yield* Stream.toPull(stream), () => Effect.succeed<ReadonlyArray<A>>([]))
    while (true) {
      yield* call.awaitAsk
      const batch = yield* presence.whileHere(pull)
      yield* result(call, Effect.succeed(batch))
      if (batch.length === 0) return
    }
  })

  const subscribed =
    <A>(call: Telling<ReadonlyArray<A>>) =>
    <E>(stream: Stream.Stream<A, E>) =>
      Effect.andThen(result(call, Effect.succeed([])), batches(call, stream))

  /** It takes notices only while the client is here. Starting anew does not move its deadline. */
  const waitAny = Effect.fnUntraced(function* (request: WaitRequest) {
    const [{ limits }, clock] = yield* Effect.all([shell.setup, pause.clock])
    const deadline = (yield* clock.now) + noticeWaitOf(request, limits)
    return yield* presence.whileHere(
      Effect.flatMap(clock.now, (time) => shell.waitAny({ ...request, wait: Math.max(0, deadline - time) }))
    )
  })

  const holdWhileNotDisplaced = Effect.scoped(Effect.andThen(pause.hold, presence.is("displaced"))).pipe(
    Effect.andThen(presence.is("here")),
    Effect.forever
  )

  return ShellRpcs.toHandlers({
    Exec: handler((request, call) => deliver(call, request, ahead(withEnv(shell.exec(request))))),
    Write: handler(({ id, request }, call) => deliver(call, request, ahead(shell.write(id, request)))),
    Poll: handler(({ id, request }, call) => deliver(call, request, ahead(shell.poll(id, request)))),
    // Later input queues behind it, so it cannot wait long for its client's approval.
    Send: handler(({ id, request }, call) => result(call, ahead(shell.send(id, request))), presence.is("displaced")),
    Run: handler((request, call) => result(call, withEnv(shell.run({ ...request, output: "bytes" })))),
    Kill: handler(({ id, request }, call) => result(call, shell.kill(id, request))),
    List: handler((_, call) => result(call, shell.list)),
    Processes: handler(({ id }, call) => result(call, shell.processes(id))),
    Resize: handler(({ id, request }, call) => result(call, shell.resize(id, request))),
    Screen: handler(({ id }, call) => result(call, shell.screen(id))),
    ReadLog: handler(({ id, request }, call) => result(call, shell.readLog(id, request))),
    AwaitEnd: handler(({ id }, call) => result(call, ahead(shell.awaitEnd(id)))),
    WaitAny: handler((request, call) => deliverNotices(call, presence, ahead(waitAny(request)))),
    TakeEnds: handler((_, call) => deliverNotices(call, presence, ahead(shell.takeEnds))),
    Pause: handler((_, call) =>
      forkNow(holdWhileNotDisplaced).pipe(
        Effect.andThen(result(call, Effect.void)),
        Effect.andThen(Deferred.await(call.settled))
      )
    ),
    Follow: handler(({ id, request }, call) => batches(call, shell.follow(id, request))),
    Attach: handler(({ id }, call) => batches(call, shell.attach(id))),
    Watch: handler((request, call) => batches(call, shell.watch(request))),
    WakeUps: handler((request, call) => Effect.andThen(displaceOthers, batches(call, shell.wakeUps(request)))),
    Events: handler((_, call) => Effect.flatMap(subscriptions.track(shell.events()), subscribed(call))),
    SessionEvents: handler(({ id }, call) => Effect.flatMap(subscriptions.track(shell.events(id)), subscribed(call))),
    Settle: ({ keys }) => Effect.sync(() => calls.settle(keys)),
    Cancel: ({ key }) => calls.cancel(key),
    Leave: () => leave,
    Hosts: () => hosts
  })
}
