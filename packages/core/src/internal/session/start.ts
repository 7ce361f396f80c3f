import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import type { SpawnFailed } from "../../Errors.ts"
import type { Stdio } from "../../ProcessBackend.ts"
import type { SessionId } from "../../Reply.ts"
import type { ExecRequest } from "../../Request.ts"
import { Unread } from "../output/Unread.ts"
import { encode } from "../output/utf8.ts"
import { type Emulator, makeEmulator } from "../terminal/Emulator.ts"
import { Narrator } from "../text/Narrator.ts"
import { millis, now } from "../time.ts"
import { watchExit } from "./exitWatcher.ts"
import { type InputQueue, makeInputQueue } from "./InputQueue.ts"
import type { Engine, Session } from "./Session.ts"
import { makeTranscript } from "./Transcript.ts"
import { judge, terminate } from "./verdict.ts"

const DEFAULT_COLS = 120
const DEFAULT_ROWS = 40

/** A program that asks the terminal and never reads the answers gets no more of them than this many bytes. */
const MAX_UNREAD_ANSWERS = 4096

/** Starts a command and its fibers. Closing the scope ends the processes, waits for `End`, and then frees the rest. */
export const startSession = Effect.fnUntraced(function* (
  engine: Engine,
  id: SessionId,
  request: ExecRequest & { readonly cwd: string }
): Effect.fn.Return<Session, SpawnFailed, Scope.Scope> {
  const { cmd: command, cwd, env = {}, shell, login = false, tty = false, stdin = false, callId, timeout } = request
  const size = tty ? { cols: request.cols ?? DEFAULT_COLS, rows: request.rows ?? DEFAULT_ROWS } : undefined
  const stdio: Stdio = size ? { _tag: "Terminal", ...size } : { _tag: "Pipe", stdin }

  const transcript = yield* makeTranscript(engine)
  const log = yield* engine.openLog
  const emulator = size && (yield* makeEmulator(size))
  const unread = new Unread(engine.limits.replyBytes)
  const onOutput = (chunk: Uint8Array): void => {
    transcript.append(chunk)
    log?.segments.append(chunk)
    emulator?.write(chunk)
    // Last, because it wakes the waiting call.
    unread.append(chunk)
  }

  return yield* Effect.uninterruptibleMask((restore) =>
    Effect.gen(function* () {
      const startedAt = yield* now
      const process = yield* restore(engine.backend.spawn({ command, cwd, env, shell, login, stdio, onOutput }))
      const session: Session = {
        engine,
        begin: { _tag: "Begin", id, callId, command, cwd, tty, pid: process.pid },
        env,
        startedAt,
        process,
        lock: Semaphore.makeUnsafe(1),
        unread,
        narrator: new Narrator(size),
        log,
        emulator,
        input: process.input && (yield* makeInputQueue(process.input)),
        drained: Deferred.makeUnsafe(),
        outcome: Deferred.makeUnsafe(),
        end: Deferred.makeUnsafe(),
        dialogue: { promptAt: undefined, inputEnded: false, toldOfExit: false }
      }
      if (emulator && session.input) answerQueries(emulator, session.input)

      yield* engine.events.publish(session.begin)
      if (log) yield* fork(log.run(process.holdOutput))
      yield* fork(Deferred.into(judge(session, timeout === undefined ? undefined : millis(timeout)), session.outcome))
      yield* fork(watchExit(session, yield* fork(transcript.stream(session))))
      yield* Effect.addFinalizer(() => Effect.andThen(terminate(session), Deferred.await(session.end)))
      return session
    })
  )
})

const fork = <A>(effect: Effect.Effect<A>) => Effect.forkScoped(effect, { startImmediately: true })

const answerQueries = (emulator: Emulator, input: InputQueue): void =>
  emulator.onAnswer((answer) => {
    if (input.queued() < MAX_UNREAD_ANSWERS) input.send(encode(answer))
  })
