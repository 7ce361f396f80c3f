/** An interactive shell on a terminal, set up so that it prints only what its commands do. */
import * as Effect from "effect/Effect"
import { SpawnFailed } from "../../Errors.ts"
import type { Reply } from "../../Reply.ts"
import type { ExecRequest } from "../../Request.ts"
import type { ExecError, PollError, Shell, WriteError } from "../../Shell.ts"
import * as Until from "../../Until.ts"
import { encode } from "../output/utf8.ts"

/** How long a command gets to stop after each of Ctrl-C and Ctrl-\. */
const GRACE = "1 second"
const START_TIME = "10 seconds"

/** No editor or pager may wait for a person. */
const ENVIRONMENT = { TERM: "dumb", GIT_EDITOR: "true", GIT_SEQUENCE_EDITOR: "true", HISTFILE: "" }

/** The prompts are emptied before each one, since a script such as a virtual environment's may set them. */
const SHELLS = {
  bash: {
    flags: ["--noprofile", "--norc", "--noediting"],
    setUp: "set +H +o history; PROMPT_COMMAND[1000]='{ PS0= PS1= PS2=; } 2>/dev/null'"
  },
  zsh: {
    flags: ["-f"],
    setUp:
      "unsetopt zle prompt_cr prompt_sp bang_hist equals nomatch; setopt interactive_comments; " +
      "__ue_quiet() { { PS1= PS2= } 2>/dev/null }; precmd_functions+=(__ue_quiet)"
  }
}

export interface Command {
  /** Types it, and waits until it or the shell has ended. */
  readonly run: Effect.Effect<void, WriteError>
  /** Tells whether the shell is ready for another. */
  readonly interrupt: Effect.Effect<boolean>
  readonly result: () => {
    readonly text: string
    readonly code: number
    readonly cwd: string
    readonly hasShell: boolean
  }
}

export interface Connection {
  readonly command: (line: string) => Command
  readonly kill: Effect.Effect<void>
}

export const connect = Effect.fnUntraced(function* (
  shell: Shell,
  { shell: named, env, ...rest }: Pick<ExecRequest, "shell" | "cwd" | "env" | "profile">
): Effect.fn.Return<Connection, ExecError | WriteError> {
  const program = named ?? ((yield* shell.setup).platform === "darwin" ? "zsh" : "bash")
  const { flags, setUp } = program.endsWith("zsh") ? SHELLS.zsh : SHELLS.bash
  const request = { ...rest, cmd: [program, ...flags], env: { ...ENVIRONMENT, ...env }, tty: true }
  const { id } = yield* shell.exec({ ...request, until: Until.any(Until.input, Until.idle("1 second")) })
  const kill = Effect.ignore(shell.kill(id))

  const ready = yield* shell
    .write(id, { input: `stty -echo; ${setUp}\n`, until: Until.command, wait: START_TIME })
    .pipe(Effect.onError(() => kill))
  let cwd = ready.commands?.[0]?.cwd ?? ""
  if (cwd === "") {
    yield* kill
    return yield* new SpawnFailed({
      reason: "unsupported",
      message: `${program} does not report its commands. A persistent shell needs bash 4.4 or later, or zsh.`
    })
  }
  // The last of the old prompts may follow the mark. What comes up to the next mark has it.
  yield* Effect.onError(shell.write(id, { input: ":\n", until: Until.command, wait: START_TIME }), () => kill)

  const command = (line: string): Command => {
    const input = `eval ${quote(line)} </dev/null\n`
    const replies: Array<Reply> = []
    const waiting = { until: Until.command, wait: Infinity } as const
    const hasEnded = (): boolean => {
      const last = replies.at(-1)
      return last !== undefined && (last.commands !== undefined || last.status._tag === "Exited")
    }
    const keep = (reply: Reply): void => {
      replies.push(reply)
      cwd = reply.commands?.at(-1)?.cwd ?? cwd
    }
    const awaitEnd: Effect.Effect<void, PollError> = Effect.whileLoop({
      while: () => !hasEnded(),
      body: () => shell.poll(id, waiting),
      step: keep
    })
    const stopsAt = (key: string): Effect.Effect<boolean> =>
      shell.send(id, { keys: [key] }).pipe(Effect.andThen(awaitEnd), Effect.timeout(GRACE), Effect.isSuccess)

    return {
      run: shell.write(id, { input: encode(input), ...waiting }).pipe(Effect.map(keep), Effect.andThen(awaitEnd)),
      interrupt: Effect.gen(function* () {
        if ((yield* stopsAt("Ctrl+C")) || (yield* stopsAt("Ctrl+\\"))) return true
        yield* kill
        yield* Effect.ignore(awaitEnd)
        return false
      }),
      result: () => {
        const { status, commands } = replies.at(-1) ?? {}
        // A command may have turned the echo back on.
        const text = replies
          .map((reply) => reply.text)
          .join("")
          .replace(input, "")
        const code = commands?.at(-1)?.code ?? (status?._tag === "Exited" ? status.code : -1)
        return { text, code, cwd, hasShell: status?._tag === "Running" }
      }
    }
  }
  return { command, kill }
})

/** One word that stays readable for a policy. The terminal would act on control characters, so those are spelt out. */
const quote = (text: string): string => {
  const spell = (character: string): string => `'$'\\${character.charCodeAt(0).toString(8).padStart(3, "0")}''`
  // oxlint-disable-next-line no-control-regex
  return `'\n${text.replaceAll("'", String.raw`'\''`).replaceAll(/[\x00-\x08\x0b-\x1f\x7f]/g, spell)}'`
}
