/**
 * What a client and a host say to each other after the handshake.
 *
 * A call has a key, and answers in numbered steps: any progress and questions, and then its result, or a stream's
 * batches. The client asks for each step, and asks again after a lost connection. The host keeps a step until the client
 * has asked for the next, or has settled the call. So nothing runs twice, and nothing is lost.
 */
import * as Rpc from "effect/rpc/Rpc"
import * as RpcGroup from "effect/rpc/RpcGroup"
import * as RpcSerialization from "effect/rpc/RpcSerialization"
import * as Schema from "effect/Schema"
import * as Errors from "../../Errors.ts"
import { End, Event } from "../../Event.ts"
import { LogPage, LogRequest } from "../../Log.ts"
import { Notice, Waited } from "../../Notice.ts"
import { OutputChunk } from "../../OutputChunk.ts"
import { Action } from "../../Policy.ts"
import { Reply } from "../../Reply.ts"
import * as Request from "../../Request.ts"
import { Screen } from "../../Screen.ts"
import { ProcessInfo, SessionId, SessionInfo } from "../../SessionInfo.ts"
import { Exited, Outcome } from "../../Status.ts"

/** It goes up with any change to what is said. */
export const PROTOCOL = 2

/** Room for any request. The size of a result is for the host's own limits to bound. */
export const MAX_REQUEST_BYTES = 160 * 1024 * 1024

export const serialization = {
  host: RpcSerialization.layerSchemaBinary({ maxFrameSize: MAX_REQUEST_BYTES }),
  client: RpcSerialization.layerSchemaBinary({ maxFrameSize: "unbounded" })
}

export const Keys = Schema.Array(Schema.Int)

export const Envelope = Schema.Struct({
  key: Schema.Int,
  step: Schema.Int,
  /** Other calls whose results the client has. */
  settled: Keys,
  /** If the last step was a question: why the client's policy denies it. */
  denial: Schema.optional(Schema.String),
  hasPolicy: Schema.Boolean,
  wantsProgress: Schema.Boolean,
  isInsidePause: Schema.Boolean
})
export type Envelope = typeof Envelope.Type

export type Step<A> =
  | { readonly _tag: "Value"; readonly value: A }
  | { readonly _tag: "Progress"; readonly latest: string }
  | { readonly _tag: "Question"; readonly action: Action }

/** The request comes with the first step only. */
const call = <
  const Tag extends string,
  R extends Schema.Top,
  A extends Schema.Top,
  const E extends ReadonlyArray<Schema.Top>
>(
  tag: Tag,
  request: R,
  value: A,
  errors: E
) =>
  Rpc.make(tag, {
    payload: { envelope: Envelope, request: Schema.optional(request) },
    success: Schema.TaggedUnion({
      Value: { value },
      Progress: { latest: Schema.String },
      Question: { action: Action }
    }),
    error: Schema.Union([...errors, Errors.HostUnavailable])
  })

const of = <R extends Schema.Top>(request: R) => Schema.Struct({ id: SessionId, request })
const Id = Schema.Struct({ id: SessionId })
const Nothing = Schema.Struct({})

const { CommandFailed, Denied, InvalidInput, SessionFinished, UnknownSession } = Errors
const ofSession = [InvalidInput, UnknownSession] as const
const ofStart = [
  InvalidInput,
  Denied,
  CommandFailed,
  Errors.TooManySessions,
  Errors.ServiceClosed,
  Errors.SpawnFailed
] as const

/** A stream ends with an empty batch. That of events also starts with one, once it has subscribed. */
const batch = Schema.Array

export const ShellRpcs = RpcGroup.make(
  call("Exec", Request.ExecRequest, Reply, ofStart),
  call("Write", of(Request.WriteRequest), Reply, [...ofSession, CommandFailed, Denied, SessionFinished]),
  call("Poll", of(Request.PollRequest), Reply, [...ofSession, CommandFailed]),
  call("Send", of(Request.SendRequest), Schema.Void, [...ofSession, Denied, SessionFinished]),
  // As text, malformed bytes would take three times the room.
  call(
    "Run",
    Request.RunRequest,
    Schema.Struct({ status: Exited, stdout: Schema.Uint8Array, stderr: Schema.Uint8Array }),
    [...ofStart, Errors.OutputTooLarge]
  ),
  call("Kill", of(Request.KillRequest), Outcome, [...ofSession, Errors.KillFailed]),
  call("List", Nothing, Schema.Array(SessionInfo), []),
  call("Processes", Id, Schema.Array(ProcessInfo), [UnknownSession]),
  call("Resize", of(Request.ResizeRequest), Schema.Void, ofSession),
  call("Screen", Id, Screen, ofSession),
  call("ReadLog", of(LogRequest), LogPage, ofSession),
  call("AwaitEnd", Id, End, [UnknownSession]),
  call("WaitAny", Request.WaitRequest, Waited, ofSession),
  call("TakeEnds", Nothing, Schema.Array(Notice), []),
  call("Pause", Nothing, Schema.Void, []),
  call("Follow", of(Request.FollowRequest), batch(OutputChunk), ofSession),
  call("Attach", Id, batch(Schema.Uint8Array), ofSession),
  call("Watch", Request.WatchRequest, batch(Notice), ofSession),
  call("WakeUps", Request.WakeRequest, batch(Schema.String), ofSession),
  call("Events", Nothing, batch(Event), [Errors.SubscriberLagged]),
  call("SessionEvents", Id, batch(Event), [UnknownSession, Errors.SubscriberLagged]),
  Rpc.make("Settle", { payload: { keys: Keys } }),
  /** A lost connection cancels nothing. Only this does. */
  Rpc.make("Cancel", { payload: { key: Schema.Int } }),
  Rpc.make("Leave"),
  /** The addresses of the cluster. */
  Rpc.make("Hosts", { success: Schema.Array(Schema.String) })
)
export type ShellRpcs = RpcGroup.Rpcs<typeof ShellRpcs>
