/** One process of a persistent shell, from its start to its end. */
import * as Bytes from "effect/Bytes"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Ref from "effect/Ref"
import { type HostUnavailable, ShellEnded, SpawnFailed } from "../../Errors.ts"
import type { Reply } from "../../Reply.ts"
import type { ExecRequest, JobSignal } from "../../Request.ts"
import type { ExecError, PollError, Shell, WriteError } from "../../Shell.ts"
import * as Until from "../../Until.ts"
import { decode, encode } from "../output/utf8.ts"
import { completesWithin, millis } from "../runtime/clock.ts"
import { runInSlices, type Work } from "../runtime/slices.ts"
import { Cleaner } from "../text/Cleaner.ts"
import { readable } from "../text/readable.ts"
import { driverFor, frame, startMark } from "./driver.ts"

/** How long a command gets to stop after each signal. */
const GRACE = 1000
const START_TIME = 10_000

const SIZE = { cols: 120, rows: 40 }

/** Neither an editor nor gpg may wait for a person. */
const NO_EDITOR = "echo >&2 No editor can open here, so Git keeps the text of"
const ENVIRONMENT = { TERM: "dumb", GIT_EDITOR: NO_EDITOR, GIT_SEQUENCE_EDITOR: NO_EDITOR, GPG_TTY: "/dev/none" }

export interface Ran {
  readonly text: string
  readonly code: number
  readonly cwd: string
  readonly timedOut: boolean
}

export interface ShellProcess {
  /** One at a time. The timeout starts once the policy has let the line through. An interruption stops the command. */
  readonly run: (line: string, timeout: Duration.Input) => Effect.Effect<Ran, WriteError | ShellEnded>
  /** Once this is false, it stays so. The shell may have ended before that is known. */
  readonly isUsable: Effect.Effect<boolean>
  readonly kill: Effect.Effect<void>
}

export const startShellProcess = Effect.fnUntraced(function* (
  shell: Shell,
  { shell: named, env, ...rest }: Pick<ExecRequest, "shell" | "cwd" | "env" | "profile">
): Effect.fn.Return<ShellProcess, ExecError | ShellEnded> {
  const program = named ?? ((yield* shell.setup).platform === "darwin" ? "zsh" : "bash")
  const markSecret = crypto.randomUUID().slice(-12)
  const driver = driverFor(program, markSecret)
  const first = yield* shell.exec({
    ...rest,
    ...SIZE,
    cmd: driver.cmd,
    env: { ...ENVIRONMENT, ...env, ...driver.env },
    tty: true,
    markSecret,
    until: Until.command,
    wait: START_TIME
  })
  const { id } = first
  const isUsable = yield* Ref.make(true)
  const kill = Effect.andThen(Ref.set(isUsable, false), Effect.ignore(shell.kill(id)))

  const [ready] = first.commands ?? []
  if (first.status._tag === "Exited" && first.status.killed) return yield* new ShellEnded()
  if (ready === undefined) {
    const message = `${program} did not start as a persistent shell, which must be bash or zsh. ${first.text}`.trim()
    return yield* Effect.andThen(kill, new SpawnFailed({ reason: "unsupported", message }))
  }
  const directory = yield* Ref.make(ready.cwd)
  /** A command may have been typed whose end has not been read, as when the connection was lost. */
  const mayBeBusy = yield* Ref.make(false)
  /** What has been read, and is not yet part of a result. */
  const replies = yield* Ref.make<ReadonlyArray<Reply>>([])

  const read = (until: Until.Until): Effect.Effect<Reply, PollError> =>
    Effect.tap(shell.poll(id, { until, wait: Infinity }), (reply) => Ref.update(replies, (all) => [...all, reply]))
  const readToEnd = Effect.repeat(read(Until.command), { until: isEnd })
  const abortJob = (signal: JobSignal): Effect.Effect<void> => Effect.ignore(shell.send(id, { abortJob: signal }))

  /** The reader is never interrupted, since it might just have taken the mark of the command's end. */
  const stop = Effect.fnUntraced(function* (reader: Fiber.Fiber<unknown, unknown>, signals: ReadonlyArray<JobSignal>) {
    for (const signal of signals) {
      yield* abortJob(signal)
      if (yield* completesWithin(Fiber.await(reader), GRACE)) return
    }
    yield* Effect.andThen(kill, Fiber.await(reader))
  })

  const hasStarted = Effect.map(Ref.get(replies), (all) =>
    all.some(({ output, omitted }) => omitted > 0 || decode(output).includes(startMark(markSecret)))
  )

  const takeResult = Effect.gen(function* () {
    const all = yield* Ref.getAndSet(replies, [])
    const { status, commands: [command] = [] } = all.at(-1) ?? {}
    yield* status?._tag === "Exited" ? kill : Ref.set(mayBeBusy, false)
    return {
      text: yield* runInSlices(clean(Bytes.concat(all.map(({ output }) => output)))),
      code: command?.code ?? (status?._tag === "Exited" ? status.code : -1),
      cwd: yield* Ref.updateAndGet(directory, (before) => command?.cwd ?? before)
    }
  })

  /** An abort waits for a command that has been typed to start. So after it, the output shows whether there was one. */
  const stopAnyCommand = Effect.gen(function* () {
    yield* shell.send(id, { abortJob: "SIGINT" })
    if (!isEnd(yield* read(Until.idle(0))) && (yield* hasStarted)) {
      const reader = yield* Effect.forkChild(readToEnd)
      if (!(yield* completesWithin(Fiber.await(reader), GRACE))) yield* stop(reader, ["SIGKILL"])
      yield* Fiber.join(reader)
    }
    yield* takeResult
  })

  const run: ShellProcess["run"] = (line, timeout) =>
    Effect.uninterruptibleMask(
      Effect.fnUntraced(
        function* (restore) {
          if (yield* Ref.get(mayBeBusy)) yield* stopAnyCommand
          yield* Ref.set(mayBeBusy, true)
          yield* restore(shell.send(id, { input: encode(frame(line)) })).pipe(
            Effect.onInterrupt(() => Effect.ignore(stopAnyCommand))
          )
          const reader = yield* Effect.forkChild(readToEnd, { startImmediately: true })
          const inTime = yield* Effect.exit(restore(completesWithin(Fiber.await(reader), millis(timeout))))
          const timedOut = Exit.isFailure(inTime) || !inTime.value
          if (timedOut) yield* stop(reader, ["SIGINT", "SIGKILL"])
          yield* Fiber.join(reader)
          const didRun = yield* hasStarted
          const result = yield* takeResult
          yield* inTime
          return didRun ? { ...result, timedOut } : yield* Effect.andThen(kill, new ShellEnded())
        },
        Effect.tapError((error) => (keepsShell(error) ? Effect.void : kill)),
        Effect.catchTag(["SessionFinished", "UnknownSession"], () => new ShellEnded())
      )
    )

  return { run, isUsable: Ref.get(isUsable), kill }
})

const isEnd = ({ commands, status }: Reply): boolean => commands !== undefined || status._tag === "Exited"

const keepsShell = (error: WriteError | ShellEnded): boolean =>
  error._tag === "Denied" || error._tag === "InvalidInput" || (error._tag === "HostUnavailable" && !isLoss(error))

/** Unlike a host that is only out of reach. */
export const isLoss = ({ reason }: HostUnavailable): boolean => reason === "restarted" || reason === "expired"

/** On a page of its own, so that a redraw cannot land on an earlier command's text. */
function* clean(output: Uint8Array): Work<string> {
  const { text } = yield* readable(output)
  return (yield* new Cleaner({ size: SIZE }).takeAfter(text, 0)).text
}
