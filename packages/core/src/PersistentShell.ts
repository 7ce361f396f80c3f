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
import * as Ref from "effect/Ref"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import { ServiceClosed } from "./Errors.ts"
import { type Connection, connect } from "./internal/persistent/Connection.ts"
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

export type PersistentShellError = ExecError | WriteError

export interface PersistentShell {
  /** Runs any text that a script could hold, with no stdin. Commands take turns. An interruption stops the command. */
  readonly run: (line: string, options?: RunOptions) => Effect.Effect<Result, PersistentShellError>
  /** Ends the shell and all that it started, also while a command runs. The next command gets a new one. */
  readonly restart: Effect.Effect<void>
}

const validate = {
  options: validator("persistent shell", Options),
  run: validator("command", Schema.Struct({ ...RunOptions.fields, line: ExecRequest.fields.cmd.members[0] }))
}

/** The shell starts with the first command. Closing the scope ends it, and all that it started. */
export const make = Effect.fnUntraced(function* (
  given: Options = {}
): Effect.fn.Return<PersistentShell, PersistentShellError, UnifiedExec | Scope.Scope> {
  const { timeout: usualTimeout = DEFAULT_TIMEOUT, ...options } = yield* validate.options(given)
  const shell = yield* UnifiedExec
  const scope = yield* Effect.scope
  const turn = yield* Semaphore.make(1)
  const current = yield* Ref.make<Connection | undefined>(undefined)
  const restart = Effect.flatMap(Ref.getAndSet(current, undefined), (connection) => connection?.kill ?? Effect.void)
  yield* Effect.addFinalizer(() => restart)

  const connected = Effect.uninterruptibleMask((restore) =>
    Effect.gen(function* () {
      const known = yield* Ref.get(current)
      if (known !== undefined) return known
      if (isClosing(scope)) return yield* new ServiceClosed()
      const connection = yield* restore(connect(shell, options))
      yield* Ref.set(current, connection)
      if (isClosing(scope)) yield* restart
      return connection
    })
  )

  const runLine = Effect.fnUntraced(function* (line: string, timeout: Duration.Input) {
    const attempt = Effect.flatMap(connected, (connection) => connection.run(line, timeout))
    const { timedOut, shellEnded, ...result } = yield* attempt.pipe(
      // The shell ended after the last command, and so got nothing of this one.
      Effect.catchTag(["SessionFinished", "UnknownSession"], () => Effect.andThen(restart, attempt))
    )
    if (shellEnded) yield* restart
    return {
      ...result,
      ...(timedOut && { code: TIMED_OUT.code, timedOut }),
      ...(shellEnded && { shellEnded })
    } satisfies Result
  })

  const run: PersistentShell["run"] = Effect.fnUntraced(function* (line, runOptions = {}) {
    const { timeout = usualTimeout } = yield* validate.run({ ...runOptions, line })
    return yield* turn.withPermit(runLine(line, timeout))
  })

  return { run, restart }
})
