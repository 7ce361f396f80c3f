import * as Arr from "effect/Array"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { type HostUnavailable, UnknownSession } from "../../Errors.ts"
import type { Limits } from "../../Limits.ts"
import type { PollRequest, RunRequest } from "../../Request.ts"
import type { RunResult } from "../../RunResult.ts"
import type { SessionId } from "../../SessionInfo.ts"
import type { Setup } from "../../Setup.ts"
import type { EventStream, RunError, Shell } from "../../Shell.ts"
import { gatherText } from "../output/gather.ts"
import { BLOCK_BYTES } from "../output/Memory.ts"
import { millis } from "../runtime/clock.ts"
import { runInSlices, type Work } from "../runtime/slices.ts"
import { validate } from "../schema/requests.ts"
import type { Caller, Request } from "./Caller.ts"
import type { Client } from "./dial.ts"
import type { Losses } from "./Losses.ts"

/** The limits that a client can lower for its own calls. */
export type ClientLimits = {
  readonly [Name in keyof Pick<Limits, "maxPollWait" | "maxOutputTokens">]?: number | undefined
}

export interface RemoteParts {
  readonly caller: Caller
  readonly losses: Pick<Losses, "see">
  readonly setup: Setup
  readonly limits: ClientLimits
  readonly profile: boolean
}

/** A `Shell` whose every method is a call to a host. */
export const makeRemoteShell = ({ caller: { call, open }, losses, setup, limits, profile }: RemoteParts): Shell => {
  const maxPollWait = Math.min(setup.limits.maxPollWait, limits.maxPollWait ?? Infinity)
  const maxOutputTokens = Math.min(setup.limits.maxOutputTokens, limits.maxOutputTokens ?? Infinity)
  const lowered = <R extends Pick<PollRequest, "wait" | "waitAtMost">>(request: R, usual = 0): R => {
    const key = request.waitAtMost === undefined ? "wait" : "waitAtMost"
    return millis(request[key] ?? usual) > (limits.maxPollWait ?? Infinity)
      ? { ...request, [key]: maxPollWait }
      : request
  }
  const withProfile = <R extends Pick<RunRequest, "profile">>(request: R): R =>
    profile ? request : { ...request, profile }

  /** An id that is no whole number could not be sent. */
  const on = <A, E, R>(id: SessionId, use: () => Effect.Effect<A, E, R>): Effect.Effect<A, E | UnknownSession, R> =>
    Number.isSafeInteger(id) ? Effect.suspend(use) : new UnknownSession({ id })

  const about = <R, A, E, X>(
    id: SessionId,
    valid: Effect.Effect<R, X>,
    rpc: Request<{ id: SessionId; request: R }, A, E>["rpc"]
  ) => Effect.flatMap(valid, (request) => on(id, () => Effect.succeed({ rpc, id, request: { id, request } })))

  const stream = <R, A, E, X>(request: Effect.Effect<Request<R, ReadonlyArray<A>, E>, X>) =>
    Stream.unwrap(Effect.map(Effect.flatMap(request, open), fromBatches))

  const spanned = (name: string) => Effect.withSpan(`UnifiedExec.${name}`, {}, { captureStackTrace: false })

  function run(request: RunRequest & { readonly output: "bytes" }): Effect.Effect<RunResult<Uint8Array>, RunError>
  function run(request: RunRequest & { readonly output?: "text" | undefined }): Effect.Effect<RunResult, RunError>
  function run(request: RunRequest): Effect.Effect<RunResult<string | Uint8Array>, RunError>
  function run(input: RunRequest): Effect.Effect<RunResult<string | Uint8Array>, RunError> {
    return validate.run(input).pipe(
      Effect.flatMap((request) => call({ rpc: ({ Run }) => Run, request: withProfile(request) })),
      Effect.filterOrElse(
        () => input.output === "bytes",
        (result) => runInSlices(asText(result))
      ),
      spanned("run")
    )
  }

  function events(): Effect.Effect<EventStream, HostUnavailable, Scope.Scope>
  function events(id: SessionId): Effect.Effect<EventStream, UnknownSession | HostUnavailable, Scope.Scope>
  function events(id?: SessionId): Effect.Effect<EventStream, UnknownSession | HostUnavailable, Scope.Scope> {
    return Effect.gen(function* () {
      const next = yield* id === undefined
        ? open({ rpc: ({ Events }) => Events, request: {} })
        : on(id, () => open({ rpc: ({ SessionEvents }) => SessionEvents, id, request: { id } }))
      // Only subscribing can fail to find the session, and only reading can lag.
      yield* Effect.catchTag(next, "SubscriberLagged", Effect.die)
      return fromBatches(Effect.catchTag(next, "UnknownSession", Effect.die))
    })
  }

  return {
    setup: Effect.succeed({ ...setup, limits: { ...setup.limits, maxPollWait, maxOutputTokens } }),
    exec: (input) =>
      validate.exec(input).pipe(
        Effect.flatMap((request) => call({ rpc: ({ Exec }) => Exec, request: withProfile(lowered(request)) })),
        Effect.tap(({ id }) => losses.see(id)),
        spanned("exec")
      ),
    run,
    write: (id, input) =>
      about(id, Effect.map(validate.write(input), lowered), ({ Write }) => Write).pipe(
        Effect.flatMap(call),
        spanned("write")
      ),
    poll: (id, input = {}) =>
      about(
        id,
        Effect.map(validate.poll(input), (request) => lowered(request, setup.limits.pollWait)),
        ({ Poll }) => Poll
      ).pipe(Effect.flatMap(call), spanned("poll")),
    send: (id, input) =>
      about(id, validate.send(input), ({ Send }) => Send).pipe(
        Effect.flatMap((request) => call({ ...request, isLight: true })),
        spanned("send")
      ),
    kill: (id, input = {}) =>
      about(id, validate.kill(input), ({ Kill }) => Kill).pipe(Effect.flatMap(call), spanned("kill")),
    resize: (id, input) =>
      about(id, validate.resize(input), ({ Resize }) => Resize).pipe(Effect.flatMap(call), spanned("resize")),
    readLog: (id, input = {}) =>
      about(id, validate.readLog(input), ({ ReadLog }) => ReadLog).pipe(Effect.flatMap(call), spanned("readLog")),
    screen: (id) => on(id, () => call({ rpc: ({ Screen }) => Screen, id, request: { id } })).pipe(spanned("screen")),
    awaitEnd: (id) =>
      on(id, () => call({ rpc: ({ AwaitEnd }) => AwaitEnd, id, request: { id } })).pipe(spanned("awaitEnd")),
    processes: (id) =>
      on(id, () => call({ rpc: ({ Processes }) => Processes, id, request: { id } })).pipe(spanned("processes")),
    list: call({ rpc: ({ List }) => List, request: {} }).pipe(
      Effect.tap(Effect.forEach(({ id }) => losses.see(id))),
      spanned("list")
    ),
    waitAny: (input = {}) =>
      validate.wait(input).pipe(
        Effect.flatMap((request) =>
          call({
            rpc: ({ WaitAny }) => WaitAny,
            id: request.ids?.[0],
            request: lowered(request, setup.limits.noticeWait)
          })
        ),
        spanned("waitAny")
      ),
    takeEnds: call({ rpc: ({ TakeEnds }) => TakeEnds, request: {} }),
    follow: (id, input = {}) => stream(about(id, validate.follow(input), ({ Follow }) => Follow)),
    attach: (id) => stream(on(id, () => Effect.succeed({ rpc: ({ Attach }: Client) => Attach, id, request: { id } }))),
    watch: (input = {}) =>
      stream(Effect.map(validate.watch(input), (request) => ({ rpc: ({ Watch }: Client) => Watch, request }))),
    wakeUps: (input = {}) =>
      stream(Effect.map(validate.wake(input), (request) => ({ rpc: ({ WakeUps }: Client) => WakeUps, request }))),
    events
  }
}

const fromBatches = <A, E>(next: Effect.Effect<ReadonlyArray<A>, E>): Stream.Stream<A, E> =>
  Stream.fromPull(Effect.succeed(Effect.filterOrElse(next, Arr.isReadonlyArrayNonEmpty, () => Cause.done())))

function* asText({ status, stdout, stderr }: RunResult<Uint8Array>): Work<RunResult> {
  return { status, stdout: yield* decodeInPieces(stdout), stderr: yield* decodeInPieces(stderr) }
}

function* decodeInPieces(bytes: Uint8Array): Work<string> {
  const { add, result } = gatherText(bytes.length)
  for (let at = 0; at < bytes.length; at += BLOCK_BYTES) yield add(bytes.subarray(at, at + BLOCK_BYTES))
  return result()
}
