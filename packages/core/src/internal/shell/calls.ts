/** The methods that start a command, type into it, or consume its output. */
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Struct from "effect/Struct"
import type { UnknownSession } from "../../Errors.ts"
import type { Limits } from "../../Limits.ts"
import type { Notice } from "../../Notice.ts"
import type { Pause } from "../../Pause.ts"
import type { Backend } from "../../ProcessBackend.ts"
import { type ExecRequest, PollRequest, type WriteRequest } from "../../Request.ts"
import type { SessionId } from "../../SessionInfo.ts"
import type { Shell } from "../../Shell.ts"
import { decode } from "../output/utf8.ts"
import { validate } from "../schema/requests.ts"
import { variablesOf } from "../schema/variables.ts"
import { abortJob } from "../session/abortJob.ts"
import { type Call, call } from "../session/call.ts"
import { handOver } from "../session/handOver.ts"
import { isEmpty, type Typed, typedBy } from "../session/Keyboard.ts"
import type { Session } from "../session/Session.ts"
import type { Caller } from "../session/Turns.ts"
import { compileUntil, patternsIn } from "../until/compile.ts"
import type { Authorize } from "./authorize.ts"
import type { Launcher } from "./Launcher.ts"
import { resolveWait } from "./waits.ts"

export interface CallParts {
  readonly backend: Pick<Backend, "platform" | "resolveDirectory">
  readonly limits: Limits
  readonly pause: Pause["Service"]
  readonly authorize: Authorize
  readonly launcher: Launcher
  readonly takeEnds: Effect.Effect<ReadonlyArray<Notice>>
  readonly find: (id: SessionId) => Effect.Effect<Session, UnknownSession>
}

export const makeCalls = (parts: CallParts): Pick<Shell, "exec" | "write" | "poll" | "send"> => {
  const { backend, limits, pause, authorize, launcher, find } = parts

  const plan = Effect.fnUntraced(function* (kind: Caller["kind"], request: PollRequest) {
    const clock = yield* pause.clock
    return {
      caller: { kind, isUrgent: clock.isInsidePause },
      wait: resolveWait(kind, request, limits, backend.platform),
      until: yield* compileUntil(request.until),
      patterns: patternsIn(request.until),
      extras: Struct.pick(request, ["findErrors", "listLeftovers", "fold"]),
      leavesJobs: launcher.leavesJobs,
      clock,
      limits
    } satisfies Call
  })

  /** No one is asked to approve what the session would refuse anyway. */
  const admitInput = Effect.fnUntraced(function* ({ begin, variables, keyboard }: Session, typed: Typed) {
    const keystrokes = yield* keyboard.check(typed)
    if (keystrokes.onlyInterrupts) return keystrokes
    const { id, command, cwd } = begin
    const { text, keys, eof } = typed
    yield* authorize({ _tag: "Write", id, command, cwd, ...variables, input: Redacted.make(decode(text)), keys, eof })
    return keystrokes
  })

  const exec = Effect.fn("UnifiedExec.exec")(function* (input: ExecRequest) {
    const request = yield* validate.exec(input)
    const { cmd: command, env, shell, login = false, tty = false } = request
    const planned = yield* plan("exec", request)
    const cwd = yield* backend.resolveDirectory(request.cwd)
    yield* authorize({ _tag: "Exec", command, cwd, ...variablesOf(env), shell, login, tty })
    const session = yield* launcher.launch({ ...request, cwd })
    yield* Effect.annotateCurrentSpan("session.id", session.begin.id)
    return yield* call(session, planned)
  })

  const poll = Effect.fn("UnifiedExec.poll")(function* (id: SessionId, input: PollRequest) {
    const request = yield* validate.poll(input)
    return yield* call(yield* find(id), yield* plan("poll", request))
  })

  const write = Effect.fn("UnifiedExec.write")(function* (id: SessionId, input: WriteRequest) {
    const request = yield* validate.write(input)
    const typed = typedBy(request)
    if (isEmpty(typed)) return yield* poll(id, Struct.pick(request, Struct.keys(PollRequest.fields)))
    const session = yield* find(id)
    const planned = yield* plan("write", request)
    const { interrupts } = yield* admitInput(session, typed)
    const type = session.keyboard.type(typed)
    if (!interrupts) return yield* call(session, planned, { inTurn: type })
    return yield* call(session, { ...planned, caller: { kind: "write", isUrgent: true } }, { atOnce: type })
  })

  const send: Shell["send"] = Effect.fn("UnifiedExec.send")(function* (id, input) {
    const request = yield* validate.send(input)
    const typed = typedBy(request)
    const session = yield* find(id)
    if (request.abortJob !== undefined) yield* abortJob(session, request.abortJob)
    if (isEmpty(typed)) return
    const type = Effect.andThen(admitInput(session, typed), session.keyboard.type(typed))
    // An approver that types must not queue behind the input that it is being asked about.
    yield* (yield* pause.clock).isInsidePause ? type : session.keyboard.inOrder(typed, type)
  })

  const endsFor = (request: PollRequest | undefined) => (request?.takeEnds === true ? parts.takeEnds : undefined)

  return {
    exec: (request) => handOver(exec(request), endsFor(request)),
    write: (id, request) => handOver(write(id, request), endsFor(request)),
    poll: (id, request = {}) => handOver(poll(id, request), endsFor(request)),
    send
  }
}
