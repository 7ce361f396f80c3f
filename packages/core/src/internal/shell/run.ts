import * as Bytes from "effect/Bytes"
import * as Deferred from "effect/Deferred"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Redacted from "effect/Redacted"
import { CommandFailed, InvalidInput, OutputTooLarge } from "../../Errors.ts"
import type { RunRequest } from "../../Request.ts"
import type { RunResult } from "../../RunResult.ts"
import type { RunError, Shell } from "../../Shell.ts"
import { decode, makeDecoder } from "../output/utf8.ts"
import { completesWithin, millis } from "../runtime/clock.ts"
import { validate } from "../schema/requests.ts"
import { variablesOf } from "../schema/variables.ts"
import { typedBy } from "../session/Keyboard.ts"
import { prepareReply } from "../session/reply.ts"
import type { Session } from "../session/Session.ts"
import type { Start } from "../session/start.ts"
import { TIMED_OUT } from "../session/Terminator.ts"
import type { CallParts } from "./calls.ts"

/** Gathers one stream. The chunks are only lent to it. */
interface Gatherer<A> {
  readonly add: (chunk: Uint8Array) => void
  readonly result: () => A
}

/** Text is decoded as it comes, so that a large result does not stall the host at the end. */
const gatherText = (): Gatherer<string> => {
  const decoder = makeDecoder()
  let text = ""
  return {
    add: (chunk) => void (text += decoder.decode(chunk, { stream: true })),
    result: () => text + decoder.decode()
  }
}

const gatherBytes = (): Gatherer<Uint8Array> => {
  const chunks: Array<Uint8Array> = []
  return { add: (chunk) => void chunks.push(new Uint8Array(chunk)), result: () => Bytes.concat(chunks) }
}

/** The command is an ordinary session, and so is listed, logged and cleaned up like any other. */
export const makeRun = ({ backend, limits, authorize, launcher }: CallParts): Shell["run"] => {
  const start = Effect.fnUntraced(function* ({ input, ...request }: RunRequest, tap: Start["tap"]) {
    const { cmd: command, shell, login = false, callId } = request
    const variables = variablesOf(request.env)
    const typed = typedBy({ input, eof: true, callId })
    if (typed.text.length > limits.inputBytes) {
      return yield* new InvalidInput({
        message: `The input has ${typed.text.length} bytes, and the limit is ${limits.inputBytes}. Give the command a file.`
      })
    }
    const stdin = typed.text.length > 0
    const cwd = yield* backend.resolveDirectory(request.cwd)
    const id = yield* launcher.reserveId
    yield* authorize({ _tag: "Exec", command, cwd, ...variables, shell, login, tty: false })
    // Asked ahead, so that nothing has started if the input is denied.
    if (stdin) {
      const text = Redacted.make(decode(typed.text))
      yield* authorize({ _tag: "Write", id, command, cwd, ...variables, input: text, keys: [], eof: true })
    }
    const session = yield* launcher.launch({ ...request, cwd, stdin }, { id, tap })
    // A command need not read its input.
    if (stdin) yield* Effect.catchTag(session.keyboard.type(typed), "SessionFinished", () => Effect.void)
    return session
  })

  const runToEnd = Effect.fn("UnifiedExec.run")(function* (input: RunRequest) {
    const request = yield* validate.run(input)
    const gather = request.output === "bytes" ? gatherBytes : gatherText
    const streams = { stdout: gather(), stderr: gather() }
    const tooLarge = yield* Deferred.make<never, OutputTooLarge>()
    let total = 0
    const session = yield* start(request, (stream, chunk) => {
      total += chunk.length
      if (total <= limits.runBytes) streams[stream].add(chunk)
      else Deferred.doneUnsafe(tooLarge, Effect.fail(new OutputTooLarge({ limit: limits.runBytes })))
    })
    const status = yield* Effect.raceFirst(Deferred.await(tooLarge), awaitWhole(session, request.timeout))
    if (yield* Deferred.isDone(tooLarge)) return yield* Deferred.await(tooLarge)
    const { unread, output, told } = session
    // The children that held the output have been waited for.
    told.add({ backgroundEnd: true })
    yield* unread.commit(unread.reported(), { ...unread.reported(), offset: output.end, exit: true })
    return { status, stdout: streams.stdout.result(), stderr: streams.stderr.result() }
  }, Effect.scoped)

  function run(request: RunRequest & { readonly output: "bytes" }): Effect.Effect<RunResult<Uint8Array>, RunError>
  function run(request: RunRequest & { readonly output?: "text" | undefined }): Effect.Effect<RunResult, RunError>
  function run(request: RunRequest): Effect.Effect<RunResult<string | Uint8Array>, RunError>
  function run(request: RunRequest): Effect.Effect<RunResult<string | Uint8Array>, RunError> {
    return runToEnd(request)
  }
  return run
}

/** Children that hold the output are part of the result, so the timeout covers them too. */
const awaitWhole = Effect.fnUntraced(function* (session: Session, timeout: RunRequest["timeout"]) {
  const outcome = yield* Fiber.join(session.outcome)
  if (outcome._tag === "Failed") {
    const wait = { requested: 0, used: 0, overtime: 0, awaitsResult: false }
    const { reply } = yield* prepareReply(session, { ended: "exit", wait, arrivedAt: session.startedAt })
    return yield* new CommandFailed({ message: outcome.message, reply })
  }
  if (timeout === undefined) return yield* Effect.as(session.outputEnds, outcome)
  const { duration } = yield* Fiber.join(session.exit)
  const left = Math.max(0, millis(timeout) - Duration.toMillis(duration))
  if (yield* completesWithin(session.outputEnds, left)) return outcome
  return yield* Effect.as(session.terminate("timeout"), TIMED_OUT)
})
