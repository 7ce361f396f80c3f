import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import type * as Stream from "effect/Stream"
import type * as Errors from "./Errors.ts"
import type { End, Event } from "./Event.ts"
import { makeService } from "./internal/service.ts"
import type { LimitOptions } from "./Limits.ts"
import type { LogPage, LogRequest } from "./Log.ts"
import type { Measurements } from "./Measurements.ts"
import type { Monitor } from "./Monitor.ts"
import { Pause } from "./Pause.ts"
import type { ProcessBackend } from "./ProcessBackend.ts"
import type { Outcome, Reply, Screen, SessionId, SessionInfo } from "./Reply.ts"
import type { ExecRequest, KillRequest, PollRequest, ResizeRequest, WriteRequest } from "./Request.ts"

export interface Options {
  readonly limits?: LimitOptions | undefined
  readonly monitors?: ReadonlyArray<Monitor> | undefined
  /** In place of `Measurements.recordMetrics`. */
  readonly measurements?: Measurements | undefined
}

export type ExecError =
  | Errors.InvalidInput
  | Errors.Denied
  | Errors.TooManySessions
  | Errors.ServiceClosed
  | Errors.SpawnFailed
  | Errors.CommandFailed
export type SessionError = Errors.InvalidInput | Errors.UnknownSession
export type PollError = SessionError | Errors.CommandFailed
export type WriteError = PollError | Errors.Denied | Errors.SessionFinished

export interface Shell {
  /** Starts a command and waits for its first output. If it is interrupted, the command is killed. */
  readonly exec: (request: ExecRequest) => Effect.Effect<Reply, ExecError>
  /** Sends input and waits. With nothing to send it is a poll. */
  readonly write: (id: SessionId, request: WriteRequest) => Effect.Effect<Reply, WriteError>
  /** Waits for more output. A finished session answers with its exit status. */
  readonly poll: (id: SessionId, request?: PollRequest) => Effect.Effect<Reply, PollError>
  /** Ends the command and all that it started, and returns when they are gone. Its last output stays for a poll. */
  readonly kill: (id: SessionId, request?: KillRequest) => Effect.Effect<Outcome, SessionError | Errors.KillFailed>
  readonly list: Effect.Effect<ReadonlyArray<SessionInfo>>
  readonly resize: (id: SessionId, size: ResizeRequest) => Effect.Effect<void, SessionError>
  readonly screen: (id: SessionId) => Effect.Effect<Screen, SessionError>
  /** Pages or searches all that the session has printed. It consumes nothing. */
  readonly readLog: (id: SessionId, request?: LogRequest) => Effect.Effect<LogPage, SessionError>
  readonly awaitEnd: (id: SessionId) => Effect.Effect<End, Errors.UnknownSession>
  /**
   * Subscribes now, so that nothing is missed before the stream runs. It follows all sessions until the service
   * closes, or one until its `End`.
   */
  readonly events: {
    (): Effect.Effect<Stream.Stream<Event, Errors.SubscriberLagged>, never, Scope.Scope>
    (id: SessionId): Effect.Effect<Stream.Stream<Event, Errors.SubscriberLagged>, Errors.UnknownSession, Scope.Scope>
  }
}

/**
 * Long-lived shell sessions. Closing the layer's scope ends every process that was started through it.
 *
 * ```ts
 * const shell = yield* UnifiedExec
 * const repl = yield* shell.exec({ cmd: "python3 -q", tty: true, until: Until.input })
 * const reply = yield* shell.write(repl.id, { input: "6 * 7\n", until: Until.input })
 * ```
 */
export class UnifiedExec extends Context.Service<UnifiedExec, Shell>()("@unified-exec/core/UnifiedExec") {
  /** Also uses a `LogStore` and a `Policy`, if they are provided. */
  static readonly layer = (
    options: Options = {}
  ): Layer.Layer<UnifiedExec | Pause, Errors.InvalidInput, ProcessBackend> =>
    Layer.effectContext(
      Effect.map(makeService(options), ({ shell, pause }) =>
        Context.make(UnifiedExec, shell).pipe(Context.add(Pause, pause))
      )
    )
}
