import * as Deferred from "effect/Deferred"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Redacted from "effect/Redacted"
import * as Scope from "effect/Scope"
import { InvalidInput, KillFailed, type UnknownSession } from "../Errors.ts"
import { resolveLimits } from "../Limits.ts"
import { LogRequest } from "../Log.ts"
import { LogStore } from "../LogStore.ts"
import { recordMetrics } from "../Measurements.ts"
import { Pause } from "../Pause.ts"
import { ProcessBackend } from "../ProcessBackend.ts"
import type { SessionId, SessionInfo } from "../Reply.ts"
import { ExecRequest, KillRequest, PollRequest, ResizeRequest, WriteRequest } from "../Request.ts"
import type { Options, Shell } from "../UnifiedExec.ts"
import { makeAuthorize } from "./authorize.ts"
import { type Events, makeEventBus } from "./EventBus.ts"
import { LogQuota } from "./log/LogQuota.ts"
import { readLog } from "./log/readLog.ts"
import { makeSessionLog } from "./log/SessionLog.ts"
import { decode } from "./output/utf8.ts"
import { call } from "./session/call.ts"
import { isEmpty, prepare, send, typedBy } from "./session/send.ts"
import type { Engine, Session } from "./session/Session.ts"
import { terminate } from "./session/verdict.ts"
import { resolveWait } from "./session/waits.ts"
import { type Entry, makeSessionTable } from "./SessionTable.ts"
import type { Emulator } from "./terminal/Emulator.ts"
import { now } from "./time.ts"
import { compileUntil } from "./until/compile.ts"
import { validator } from "./validate.ts"

const validate = {
  exec: validator("command", ExecRequest),
  write: validator("write", WriteRequest),
  poll: validator("poll", PollRequest),
  kill: validator("kill", KillRequest),
  resize: validator("size", ResizeRequest),
  readLog: validator("read of the log", LogRequest)
}

export const makeService = Effect.fnUntraced(function* (
  options: Options
): Effect.fn.Return<
  { readonly shell: Shell; readonly pause: Pause["Service"] },
  InvalidInput,
  ProcessBackend | Scope.Scope
> {
  const backend = yield* ProcessBackend
  const limits = yield* resolveLimits(options.limits ?? {})
  const store = Option.getOrUndefined(yield* Effect.serviceOption(LogStore))
  const logQuota = new LogQuota(limits.totalLogBytes)

  // Closing runs from the bottom up: pauses end, so calls can return, so sessions can end, and then the events do.
  const events = yield* makeEventBus(limits.subscriberBytes)
  const tableScope = yield* Scope.fork(yield* Effect.scope)
  const pause = yield* Pause.make

  const engine: Engine = {
    backend,
    limits,
    pause,
    events,
    monitors: options.monitors ?? [],
    measurements: options.measurements ?? recordMetrics,
    openLog: store === undefined ? Effect.undefined : makeSessionLog(store, logQuota, limits.logBytes)
  }
  const table = yield* Scope.provide(makeSessionTable(engine), tableScope)
  const authorize = yield* makeAuthorize(pause)

  const find = (id: SessionId): Effect.Effect<Session, UnknownSession> =>
    Effect.andThen(Effect.annotateCurrentSpan("session.id", id), table.get(id))

  const exec: Shell["exec"] = Effect.fn("UnifiedExec.exec")(function* (input) {
    const request = yield* validate.exec(input)
    const { cmd: command, env = {}, shell, login = false, tty = false } = request
    const watches = yield* compileUntil(request.until)
    const cwd = yield* backend.resolveDirectory(request.cwd)
    yield* authorize({ _tag: "Exec", command, cwd, env, shell, login, tty })
    const wait = resolveWait("exec", request, limits, backend.platform)
    return yield* table.open({ ...request, cwd }, (session) =>
      call(session, wait, watches, Effect.annotateCurrentSpan("session.id", session.begin.id))
    )
  })

  const poll: Shell["poll"] = Effect.fn("UnifiedExec.poll")(function* (id, input = {}) {
    const request = yield* validate.poll(input)
    const wait = resolveWait("poll", request, limits, backend.platform)
    return yield* call(yield* find(id), wait, yield* compileUntil(request.until), Effect.void)
  })

  const write: Shell["write"] = Effect.fn("UnifiedExec.write")(function* (id, input) {
    const request = yield* validate.write(input)
    const { wait, until, callId } = request
    const typed = typedBy(request)
    if (isEmpty(typed)) return yield* poll(id, { wait, until, callId })
    const session = yield* find(id)
    const watches = yield* compileUntil(until)
    // No one is asked to approve what the session would refuse anyway.
    if (!(yield* prepare(session, typed)).onlyInterrupts) {
      const { begin, env } = session
      const { text, keys, eof } = typed
      yield* authorize({
        _tag: "Write",
        id,
        command: begin.command,
        cwd: begin.cwd,
        env,
        input: Redacted.make(decode(text)),
        keys,
        eof
      })
    }
    return yield* call(
      session,
      resolveWait("write", request, limits, backend.platform),
      watches,
      send(session, typed, callId)
    )
  })

  const kill: Shell["kill"] = Effect.fn("UnifiedExec.kill")(function* (id, input = {}) {
    const { signal } = yield* validate.kill(input)
    const session = yield* find(id)
    const pids = yield* terminate(session, signal)
    return yield* pids.length > 0 ? new KillFailed({ id, pids }) : Deferred.await(session.outcome)
  })

  const resize: Shell["resize"] = Effect.fn("UnifiedExec.resize")(function* (id, input) {
    const { cols, rows } = yield* validate.resize(input)
    const session = yield* find(id)
    const emulator = yield* emulatorOf(session)
    const size = { cols: cols ?? emulator.size.cols, rows: rows ?? emulator.size.rows }
    emulator.resize(size)
    session.narrator.cleaner.page.size = size
    yield* session.process.terminal?.resize(size) ?? Effect.void
  })

  const screen: Shell["screen"] = Effect.fn("UnifiedExec.screen")(function* (id) {
    return (yield* emulatorOf(yield* find(id))).read()
  })

  const read: Shell["readLog"] = Effect.fn("UnifiedExec.readLog")(function* (id, input = {}) {
    const request = yield* validate.readLog(input)
    const { log, begin } = yield* find(id)
    if (log !== undefined) return yield* readLog(log, request, begin.tty)
    return yield* new InvalidInput({
      message: "The host has turned the log off. Send the command's output to a file instead."
    })
  })

  const awaitEnd: Shell["awaitEnd"] = Effect.fn("UnifiedExec.awaitEnd")(function* (id) {
    return yield* Deferred.await((yield* find(id)).end)
  })

  function subscribe(): Effect.Effect<Events, never, Scope.Scope>
  function subscribe(id: SessionId): Effect.Effect<Events, UnknownSession, Scope.Scope>
  function subscribe(id?: SessionId): Effect.Effect<Events, UnknownSession, Scope.Scope> {
    if (id === undefined) return events.subscribe(undefined)
    return Effect.flatMap(table.get(id), ({ end }) => events.subscribe({ id, end }))
  }

  const list = Effect.withSpan(Effect.flatMap(table.survey, Effect.forEach(describe)), "UnifiedExec.list")

  return { pause, shell: { exec, write, poll, kill, list, resize, screen, readLog: read, awaitEnd, events: subscribe } }
})

const emulatorOf = ({ emulator, begin }: Session): Effect.Effect<Emulator, InvalidInput> =>
  emulator === undefined
    ? new InvalidInput({
        message: `Session ${begin.id} is on a pipe, which has no screen or size. Start the command with tty: true.`
      })
    : Effect.succeed(emulator)

const describe = Effect.fnUntraced(function* ({ session, background }: Entry): Effect.fn.Return<SessionInfo> {
  const { id, pid, command, cwd, tty } = session.begin
  const status = Deferred.isDoneUnsafe(session.outcome)
    ? yield* Deferred.await(session.outcome)
    : ({ _tag: "Running" } as const)
  const age = Duration.millis((yield* now) - session.startedAt)
  return { id, pid, command, cwd, tty, age, unreadBytes: session.unread.size, status, background: background === true }
})
