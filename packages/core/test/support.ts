import { type Pause, type Reply, type Shell, UnifiedExec } from "@unified-exec/core"
import { type Script, type ScriptedBackend, TestShell } from "@unified-exec/test"
import { Effect, Schema, type Scope } from "effect"

export const bytes = (text: string) => new TextEncoder().encode(text)
export const text = (output: Uint8Array) => new TextDecoder().decode(output)
export const codeOf = ({ status }: Reply) => (status._tag === "Exited" ? status.code : "running")
export const tagsOf = ({ notes }: Pick<Reply, "notes">) => notes.map(({ _tag }) => _tag)

export const cmd = "script"
export const between = (minimum: number, maximum: number) => Schema.Int.check(Schema.isBetween({ minimum, maximum }))
export const seeded = (runs: number) => ({ arbitrary: { runs, seed: 20_261_231, size: 12 } })

/** A test's body on a scripted service. The clock moves whenever everything waits for it. */
export const on =
  <Y extends Effect.Effect<unknown, unknown, UnifiedExec | Pause | Scope.Scope>>(
    scripts: ScriptedBackend.Scripts,
    body: (shell: Shell) => Generator<Y, void, never>,
    options?: TestShell.Options
  ) =>
  () =>
    UnifiedExec.use((shell) => Effect.gen(() => body(shell))).pipe(
      Effect.scoped,
      Effect.provide(TestShell.layer(scripts, options)),
      TestShell.run
    )

type Step = number | string | Uint8Array | { readonly exit: number } | typeof forever

export const forever = Symbol("forever")
export const exit = (code = 0) => ({ exit: code })

/** A script in brief: a number is a wait, and text or bytes are output. */
export const steps =
  (...list: ReadonlyArray<Step>): Script =>
  (self) =>
    Effect.forEach(list, (step) =>
      step === forever
        ? Effect.never
        : typeof step === "number"
          ? Effect.sleep(step)
          : typeof step === "string" || step instanceof Uint8Array
            ? self.emit(step)
            : self.exit(step.exit)
    )

export const now = Effect.clockWith((clock) => clock.currentTimeMillis)

/** Runs `effect` at a time counted from now. */
export const at = <A, E, R>(time: number, effect: Effect.Effect<A, E, R>) =>
  Effect.forkChild(time === 0 ? effect : Effect.delay(effect, time), { startImmediately: true })

export const lines = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, index) => `${from + index}\n`).join("")
