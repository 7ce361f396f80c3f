/** An interactive shell on a terminal, set up so that it prints only what its commands do. */
import * as Bytes from "effect/Bytes"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Ref from "effect/Ref"
import { SpawnFailed } from "../../Errors.ts"
import type { Reply } from "../../Reply.ts"
import type { ExecRequest } from "../../Request.ts"
import type { ExecError, PollError, Shell, WriteError } from "../../Shell.ts"
import * as Until from "../../Until.ts"
import { encode, ESC } from "../output/utf8.ts"
import { runInSlices, type Work } from "../runtime/slices.ts"
import { Cleaner } from "../text/Cleaner.ts"
import { readable } from "../text/readable.ts"
import { dialectOf } from "./dialects.ts"

/** How long a command gets to stop after each of Ctrl-C and Ctrl-\. */
const GRACE = 1000
const START_TIME = 10_000

const SIZE = { cols: 120, rows: 40 }

/** No editor may wait for a person. */
const NO_EDITOR = "echo >&2 No editor can open here, so Git keeps the text of"
const ENVIRONMENT = { TERM: "dumb", GIT_EDITOR: NO_EDITOR, GIT_SEQUENCE_EDITOR: NO_EDITOR, HISTFILE: "" }

/** Ctrl-U. It drops the terminal's answer to a query that no program stayed to read. */
const CLEAR_LINE = "\x15"

export interface Ran {
  readonly text: string
  readonly code: number
  readonly cwd: string
  readonly timedOut: boolean
  readonly shellEnded: boolean
}

export interface Connection {
  /** One at a time. The timeout starts once the policy has let the line through. An interruption stops the command. */
  readonly run: (line: string, timeout: Duration.Input) => Effect.Effect<Ran, WriteError>
  readonly kill: Effect.Effect<void>
}

export const connect = Effect.fnUntraced(function* (
  shell: Shell,
  { shell: named, env, ...rest }: Pick<ExecRequest, "shell" | "cwd" | "env" | "profile">
): Effect.fn.Return<Connection, ExecError | WriteError> {
  const program = named ?? ((yield* shell.setup).platform === "darwin" ? "zsh" : "bash")
  const dialect = dialectOf(program)
  const request = { ...rest, ...SIZE, cmd: [program, ...dialect.flags], env: { ...ENVIRONMENT, ...env }, tty: true }
  const { id } = yield* shell.exec({ ...request, until: Until.any(Until.input, Until.idle("1 second")) })
  const kill = Effect.ignore(shell.kill(id))

  const setUp = Effect.gen(function* () {
    const waiting = { until: Until.command, wait: START_TIME }
    const [first] = (yield* shell.write(id, { input: dialect.setUp, ...waiting })).commands ?? []
    // Some of a line editor's output may follow the mark. What comes up to the next mark has it.
    if (first !== undefined) return yield* Effect.as(shell.write(id, { input: ":\n", ...waiting }), first.cwd)
    return yield* new SpawnFailed({
      reason: "unsupported",
      message: `${program} does not report its commands. A persistent shell needs bash 4.4 or later, or zsh.`
    })
  })
  const state = yield* Ref.make({ cwd: yield* Effect.onError(setUp, () => kill), mayHaveAsked: false })

  const run: Connection["run"] = Effect.fnUntraced(function* (line, timeout) {
    const replies: Array<Reply> = []
    const keep = (reply: Reply): void => void replies.push(reply)
    const pollUntil = (until: Until.Until): Effect.Effect<void, PollError> =>
      Effect.whileLoop({
        while: () => (replies.at(-1)?.ended ?? "deadline") === "deadline" || replies.at(-1)?.ended === "superseded",
        body: () => shell.poll(id, { until, wait: Infinity }),
        step: keep
      })
    const stop = Effect.fnUntraced(function* (until: Until.Until) {
      for (const key of ["Ctrl+C", "Ctrl+\\"]) {
        const stopping = Effect.andThen(shell.send(id, { keys: [key] }), pollUntil(until))
        if (yield* Effect.isSuccess(Effect.timeout(stopping, GRACE))) return
      }
      yield* Effect.andThen(kill, Effect.ignore(pollUntil([])))
    }, Effect.uninterruptible)

    const input = dialect.input(line)
    const before = yield* Ref.get(state)
    const send = shell.send(id, { input: encode(before.mayHaveAsked ? CLEAR_LINE + input : input) })
    const finished = yield* Effect.uninterruptibleMask((restore) =>
      restore(send).pipe(
        // The line may or may not have been typed, so a bare prompt will do too.
        Effect.onInterrupt(() => stop(Until.any(Until.command, Until.input))),
        Effect.andThen(
          Effect.onInterrupt(restore(Effect.timeoutOption(pollUntil(Until.command), timeout)), () =>
            stop(Until.command)
          )
        )
      )
    )
    if (Option.isNone(finished)) yield* stop(Until.command)

    const { status, commands: [command] = [] } = replies.at(-1) ?? {}
    const output = Bytes.concat(replies.map((reply) => reply.output))
    const cwd = command?.cwd ?? before.cwd
    // The last sequence is the shell's own mark.
    yield* Ref.set(state, { cwd, mayHaveAsked: output.indexOf(ESC) < output.lastIndexOf(ESC) })
    return {
      // A command may have turned the echo back on.
      text: (yield* runInSlices(clean(output))).replace(input, ""),
      code: command?.code ?? (status?._tag === "Exited" ? status.code : -1),
      cwd,
      timedOut: Option.isNone(finished),
      shellEnded: status?._tag !== "Running"
    }
  })
  return { run, kill }
})

/** On a page of its own, so that a redraw cannot land on an earlier command's text. */
function* clean(output: Uint8Array): Work<string> {
  const { text } = yield* readable(output)
  return (yield* new Cleaner({ size: SIZE }).takeAfter(text, 0)).text
}
