import { it } from "@effect/vitest"
import {
  type LogFile,
  type LogRequest,
  LogStore,
  type Pause,
  type Reply,
  type Shell,
  UnifiedExec
} from "@unified-exec/core"
import { type Script, type ScriptedBackend, TestShell } from "@unified-exec/test"
import { type Arbitrary, Effect, Layer, Schema, type Scope } from "effect"
import { randomInt } from "node:crypto"

export const bytes = (text: string) => new TextEncoder().encode(text)
export const text = (output: Uint8Array) => new TextDecoder().decode(output)
export const codeOf = ({ status }: Reply) => (status._tag === "Exited" ? status.code : "running")
export const tagsOf = ({ notes }: Pick<Reply, "notes">) => notes.map(({ _tag }) => _tag)

/** Runs sliced work to its end. */
export const finish = <A>(work: Generator<void, A, void>) => {
  let step = work.next()
  while (!step.done) step = work.next()
  return step.value
}

export const cmd = "script"
export const between = (minimum: number, maximum: number) => Schema.Int.check(Schema.isBetween({ minimum, maximum }))

/** `TIMES=100` makes a long run of the properties. */
export const TIMES = Number(process.env["TIMES"] ?? 1)

export const SEEDS = [20_261_231, Number(process.env["SEED"] ?? randomInt(2 ** 31))]

/** Checks a property under a fixed seed and a fresh one. Its name has the seed, and `SEED=…` runs that one again. */
export const property = <const Plans extends Record<string, Arbitrary.Arbitrary<unknown> | Schema.Schema<unknown>>, E>(
  name: string,
  plans: Plans,
  check: Parameters<typeof it.effect.prop<Plans, unknown, E>>[2],
  runs: number
) => {
  for (const seed of SEEDS) {
    it.effect.prop(`${name} (seed ${seed})`, plans, check, { arbitrary: { runs: runs * TIMES, seed, size: 12 } })
  }
}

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

/** The same, with the tools in Codex's format. */
export const onCodex: typeof on = (scripts, body, options) => on(scripts, body, { format: "codex", ...options })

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

/** Prints in pieces, as a real process does, so that the store gets its turns. */
export const prints =
  (output: string, size = 50): Script =>
  ({ emit }) =>
    Effect.forEach(Array.from({ length: Math.ceil(output.length / size) }), (_, index) =>
      Effect.andThen(emit(output.slice(index * size, (index + 1) * size)), Effect.yieldNow)
    )

export const readAll = Effect.fnUntraced(function* (shell: Shell, id: number, request: LogRequest) {
  let page = yield* shell.readLog(id, request)
  const all = [...page.lines]
  while (page.next !== undefined) {
    page = yield* shell.readLog(id, { ...request, ...page.next })
    all.push(...page.lines)
  }
  return { ...page, lines: all }
})

/** A log store in memory, with some of its files' methods replaced. */
export const storeWith = (change: (file: LogFile) => Partial<LogFile>) =>
  Layer.effect(
    LogStore,
    LogStore.useSync(({ open }) => ({ open: Effect.map(open, (file) => ({ ...file, ...change(file) })) }))
  ).pipe(Layer.provide(LogStore.layerMemory))
