/** An interactive shell as a script. It marks its commands as bash and zsh do, and serves a `PersistentShell` too. */
import * as Effect from "effect/Effect"
import type { Script, ScriptedProcess } from "./Script.ts"

export interface ScriptedCommand extends Pick<ScriptedProcess, "emit" | "readLine" | "exit"> {
  readonly line: string
  readonly cd: (directory: string) => Effect.Effect<void>
}

const INTERRUPTED = 130

/** How a `PersistentShell` sets itself up, and how it sends a command. */
const SET_UP = "stty -echo;"
const EVAL = "builtin eval '"
const END_OF_EVAL = /' <\/dev\/null.*__ue_end.*$/

/**
 * `run` gets each line, and gives its exit code. Ctrl-C interrupts it.
 *
 * ```ts
 * const bash = ScriptedShell.make(({ line, emit }) => (line === "ls" ? Effect.as(emit("a.txt\n"), 0) : Effect.succeed(127)))
 * ```
 */
export const make = (run: (command: ScriptedCommand) => Effect.Effect<number>): Script =>
  Effect.fnUntraced(function* ({ request, emit, readLine, exit, trapSignals }) {
    const nextSignal = yield* trapSignals
    let { cwd } = request
    let prompt = "$ "
    const cd = (directory: string): Effect.Effect<void> => Effect.sync(() => void (cwd = directory))

    const readEval = Effect.gen(function* () {
      const lines: Array<string> = []
      while (!END_OF_EVAL.test(lines.at(-1) ?? "")) lines.push((yield* readLine) ?? (yield* Effect.never))
      return lines
        .join("\n")
        .replace(END_OF_EVAL, "")
        .replaceAll(String.raw`'\''`, "'")
    })

    const runTyped = Effect.fnUntraced(function* (typed: string) {
      if (typed.startsWith(SET_UP)) prompt = ""
      if (typed.startsWith(SET_UP) || typed === ":") return 0
      return yield* run({ line: typed.endsWith(EVAL) ? yield* readEval : typed, emit, readLine, exit, cd })
    })

    let code: number | "" | "exit" = ""
    for (let count = 1; code !== "exit"; count++) {
      const id = `aid=${request.markSecret}-${count}`
      yield* emit(`\x1b]133;D;${code};${id};cwd=${cwd.replaceAll("%", "%25")}\x07${prompt}`)
      let isRunning = false
      const next = Effect.gen(function* () {
        const typed = yield* readLine
        isRunning = true
        if (typed === undefined) return "exit"
        return typed === "" ? "" : yield* Effect.andThen(emit(`\x1b]133;C;${id}\x07`), runTyped(typed))
      })
      const interrupted = Effect.map(nextSignal, (signal) =>
        signal !== "SIGINT" ? "exit" : isRunning ? INTERRUPTED : ""
      )
      code = yield* Effect.raceFirst(next, interrupted)
    }
  })
