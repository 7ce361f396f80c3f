/**
 * The service for hosts that are not on Effect. Promises reject with the same tagged errors.
 *
 * ```ts
 * await using shell = await openShell()
 * const reply = await shell.exec({ cmd: "npm test" }, { signal })
 * ```
 */
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import * as ManagedRuntime from "effect/ManagedRuntime"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { ServiceClosed } from "@unified-exec/core/Errors"
import type { End, Event } from "@unified-exec/core/Event"
import { Pause } from "@unified-exec/core/Pause"
import { type Action, type Decision, Policy } from "@unified-exec/core/Policy"
import type { LogPage, LogRequest } from "@unified-exec/core/Log"
import type { Outcome, Reply, Screen, SessionId, SessionInfo } from "@unified-exec/core/Reply"
import type { ExecRequest, KillRequest, PollRequest, ResizeRequest, WriteRequest } from "@unified-exec/core/Request"
import { runTool, type ShellTool, tools } from "@unified-exec/core/Tools"
import { type Shell, UnifiedExec } from "@unified-exec/core/UnifiedExec"
import { layerFor } from "./internal/layerFor.ts"
import type * as NodeUnifiedExec from "./NodeUnifiedExec.ts"
import type { SandboxOptions } from "./Sandbox.ts"

export interface Options extends NodeUnifiedExec.Options {
  /** As `Policy` describes. A rejection denies. */
  readonly policy?: {
    readonly decide: (action: Action) => Decision | Promise<Decision>
    readonly approve?: (action: Action, signal: AbortSignal) => Promise<boolean>
  }
  /** Runs every command in the sandbox. */
  readonly sandbox?: SandboxOptions
}

export interface Cancellable {
  /** Aborting interrupts the call, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined
}

export interface ToolResult {
  readonly text: string
  readonly isError: boolean
}

/** `Shell` in promises. */
export interface PromiseShell extends AsyncDisposable {
  exec(request: ExecRequest, options?: Cancellable): Promise<Reply>
  write(id: SessionId, request: WriteRequest, options?: Cancellable): Promise<Reply>
  poll(id: SessionId, request?: PollRequest, options?: Cancellable): Promise<Reply>
  kill(id: SessionId, request?: KillRequest): Promise<Outcome>
  list(): Promise<ReadonlyArray<SessionInfo>>
  resize(id: SessionId, size: ResizeRequest): Promise<void>
  screen(id: SessionId): Promise<Screen>
  readLog(id: SessionId, request?: LogRequest, options?: Cancellable): Promise<LogPage>
  awaitEnd(id: SessionId, options?: Cancellable): Promise<End>
  /** Subscribes at once, and until the loop over it ends. It can be iterated once. */
  events(id?: SessionId): AsyncIterable<Event>
  /** Waits are paused while `task` runs. */
  pauseDuring<A>(task: () => Promise<A>): Promise<A>
  /** Definitions to give a model. */
  readonly tools: ReadonlyArray<Pick<ShellTool, "name" | "description" | "inputSchema">>
  /** Runs a model's tool call. `args` may be an object or its JSON. A mistake of the model's does not reject. */
  callTool(name: string, args: unknown, options?: Cancellable): Promise<ToolResult>
  /** Ends every process that was started. */
  close(): Promise<void>
}

export const openShell = async (options: Options = {}): Promise<PromiseShell> => {
  const runtime = ManagedRuntime.make(Layer.provide(layerFor(options, options.sandbox), policyLayer(options.policy)))
  const context = await runtime.context()
  const shell: Shell = await runtime.runPromise(UnifiedExec)
  let closing: Promise<void> | undefined

  const run = async <A, E>(
    effect: Effect.Effect<A, E, UnifiedExec | Pause>,
    { signal }: Cancellable = {}
  ): Promise<A> => {
    if (closing) throw new ServiceClosed()
    signal?.throwIfAborted()
    return Effect.runPromiseWith(context)(effect, { signal }).catch((error: unknown) => {
      throw signal?.aborted ? signal.reason : error
    })
  }

  const events = (id?: SessionId): AsyncIterable<Event> => {
    const scope = Scope.makeUnsafe()
    const subscribed = Effect.runSyncExitWith(context)(
      Scope.provide(id === undefined ? shell.events() : shell.events(id), scope)
    )
    return Stream.toAsyncIterable(Stream.ensuring(Stream.unwrap(subscribed), Scope.close(scope, Exit.void)))
  }

  const close = (): Promise<void> => (closing ??= runtime.dispose())

  return {
    exec: (request, cancel) => run(shell.exec(request), cancel),
    write: (id, request, cancel) => run(shell.write(id, request), cancel),
    poll: (id, request, cancel) => run(shell.poll(id, request), cancel),
    kill: (id, request) => run(shell.kill(id, request)),
    list: () => run(shell.list),
    resize: (id, size) => run(shell.resize(id, size)),
    screen: (id) => run(shell.screen(id)),
    readLog: (id, request, cancel) => run(shell.readLog(id, request), cancel),
    awaitEnd: (id, cancel) => run(shell.awaitEnd(id), cancel),
    events,
    pauseDuring: (task) => run(Pause.during(Effect.promise(task))),
    tools: tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
    callTool: (name, args, cancel) =>
      run(
        Effect.match(runTool(name, args), {
          onSuccess: (text) => ({ text, isError: false }),
          onFailure: (text) => ({ text, isError: true })
        }),
        cancel
      ),
    close,
    [Symbol.asyncDispose]: close
  }
}

const policyLayer = (policy: Options["policy"]): Layer.Layer<never> => {
  if (policy === undefined) return Layer.empty
  const { decide, approve } = policy
  return Policy.layer({
    decide: (action) => Effect.promise(async () => decide(action)),
    approve: approve && ((action) => Effect.promise((signal) => approve(action, signal)))
  })
}
