/**
 * One shell that keeps its directory, variables and functions from command to command, as Anthropic's bash tool has it.
 *
 * ```ts
 * const bash = yield* PersistentShell.make()
 * yield* bash.run("cd /tmp && export NAME=Ada")
 * const { text, code, cwd } = yield* bash.run("echo $NAME")
 * ```
 */
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import * as Ref from "effect/Ref"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import { ServiceClosed, ShellEnded } from "./Errors.ts"
import { isLoss, type ShellProcess, startShellProcess } from "./internal/persistent/ShellProcess.ts"
import { isClosing } from "./internal/runtime/scopes.ts"
import { Time } from "./internal/schema/Time.ts"
import { validator } from "./internal/schema/validate.ts"
import { TIMED_OUT } from "./internal/session/Terminator.ts"
import { ExecRequest } from "./Request.ts"
import { type ExecError, UnifiedExec, type WriteError } from "./UnifiedExec.ts"

const DEFAULT_TIMEOUT = 120_000

export const RunOptions = Schema.Struct({
  /** Interrupts a command after this long. The default is 2 minutes. */
  timeout: Schema.optional(Time)
})
export type RunOptions = typeof RunOptions.Type

const { cwd, env, profile } = ExecRequest.fields

export const Options = Schema.Struct({
  ...RunOptions.fields,
  /** bash by default, and zsh on macOS, whose bash is too old. */
  shell: Schema.optional(Schema.String),
  cwd,
  env,
  profile
})
export type Options = typeof Options.Type

export interface Result {
  /** What the command printed, cleaned, with no echo or prompt. Background jobs add what they have printed since the last. */
  readonly text: string
  /** 124 after a timeout. */
  readonly code: number
  readonly cwd: string
  readonly timedOut?: true
  /** The shell is gone, as after `exit`, or had to be killed. The next command gets a new one. */
  readonly shellEnded?: true
}

export type PersistentShellError = ExecError | WriteError | ShellEnded

export interface PersistentShell {
  /**
   * Runs any text that a script could hold, with no stdin. Commands take turns. An interruption stops the command.
   * It runs in the shell that ran the last one, unless the caller already knew that this had ended.
   */
  readonly run: (line: string, options?: RunOptions) => Effect.Effect<Result, PersistentShellError>
  /** Ends the shell and all that it started, also while a command runs. The next command gets a new one. */
  readonly restart: Effect.Effect<void>
}

const validate = {
  options: validator("persistent shell", Options),
  run: validator("command", Schema.Struct({ ...RunOptions.fields, line: ExecRequest.fields.cmd.members[0] }))
}

const reportsEnd = (exit: Exit.Exit<Result, PersistentShellError>): boolean =>
  Exit.isSuccess(exit)
    ? exit.value.shellEnded === true
    : Option.exists(
        Exit.findErrorOption(exit),
        (error) => error._tag === "ShellEnded" || (error._tag === "HostUnavailable" && isLoss(error))
      )

interface State {
  readonly process: ShellProcess | undefined
  /** How many shells have ended, and of how many of those a caller knows. */
  readonly ended: number
  readonly reported: number
}

/** The shell starts with the first command. Closing the scope ends it, and all that it started. */
export const make = Effect.fnUntraced(function* (
  given: Options = {}
): Effect.fn.Return<PersistentShell, PersistentShellError, UnifiedExec | Scope.Scope> {
  const { timeout: usualTimeout = DEFAULT_TIMEOUT, ...options } = yield* validate.options(given)
  const shell = yield* UnifiedExec
  const scope = yield* Effect.scope
  const turn = yield* Semaphore.make(1)
  const state = yield* Ref.make<State>({ process: undefined, ended: 0, reported: 0 })

  const forget = (process: ShellProcess | undefined): Effect.Effect<void> =>
    Ref.update(state, (before) =>
      process !== undefined && before.process === process
        ? { ...before, process: undefined, ended: before.ended + 1 }
        : before
    )
  const report = (count: number): Effect.Effect<void> =>
    Ref.update(state, (before) => ({ ...before, reported: Math.max(before.reported, count) }))

  const restart = Effect.gen(function* () {
    const { process } = yield* Ref.get(state)
    yield* forget(process)
    yield* report((yield* Ref.get(state)).ended)
    yield* process?.kill ?? Effect.void
  }).pipe(Effect.uninterruptible)
  yield* Effect.addFinalizer(() => restart)

  const start = Effect.uninterruptibleMask((restore) =>
    Effect.gen(function* () {
      const process = yield* restore(startShellProcess(shell, options))
      yield* Ref.update(state, (before) => ({ ...before, process }))
      if (isClosing(scope)) yield* restart
      return process
    })
  )

  /** `expected` is how many ends the caller knew of when it made the call. */
  const runInTurn = Effect.fnUntraced(function* (line: string, timeout: Duration.Input, expected: number) {
    if (isClosing(scope)) return yield* new ServiceClosed()
    const { process: current, ended } = yield* Ref.get(state)
    if (ended > expected) return yield* new ShellEnded()
    const process = current ?? (yield* start)
    const forgetIfEnded = Effect.flatMap(process.isUsable, (isUsable) => (isUsable ? Effect.void : forget(process)))
    const { timedOut, ...result } = yield* Effect.ensuring(process.run(line, timeout), forgetIfEnded)
    return {
      ...result,
      ...(timedOut && { code: TIMED_OUT.code, timedOut }),
      ...(!(yield* process.isUsable) && { shellEnded: true })
    } satisfies Result
  })

  const run: PersistentShell["run"] = Effect.fnUntraced(function* (line, runOptions = {}) {
    const { timeout = usualTimeout } = yield* validate.run({ ...runOptions, line })
    const { reported } = yield* Ref.get(state)
    const withEnded = Effect.zip(
      Effect.exit(runInTurn(line, timeout, reported)),
      Effect.map(Ref.get(state), ({ ended }) => ended)
    )
    const [result, ended] = yield* turn.withPermit(withEnded)
    // Only a caller that gets this far learns of the end. One that is interrupted leaves it for the next.
    if (reportsEnd(result)) yield* report(ended)
    return yield* result
  })

  return { run, restart }
})
