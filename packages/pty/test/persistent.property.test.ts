/** Persistent commands are aborted, timed out and killed at random moments, on real shells. */
import { assert, describe, it } from "@effect/vitest"
import { PersistentShell, type Shell, UnifiedExec } from "@unified-exec/core"
import * as NodeRemoteShell from "@unified-exec/pty/NodeRemoteShell"
import { Effect, Exit, Fiber, Option, Random } from "effect"
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { SEEDS, TIMES } from "../../core/test/support.ts"
import { delayedLink, onSocket } from "./remoteSupport.ts"
import { has, scratch, withShell } from "./support.ts"

const LINES = [":", "sleep .002", "sleep .02", "seq 3000", "f() { sleep .004; }; f; f", "x=$(sleep .004)", "exit 3"]
const ENDLESS = ["sleep 600", "while :; do :; done", "while :; do sleep .001; done"]
const FAULTS = ["none", "abort", "abort", "timeout", "kill", "restart"] as const

const oneOf = <A>(items: ReadonlyArray<A>) =>
  Effect.map(Random.nextIntBetween(0, items.length - 1), (index) => items[index] ?? assert.fail())

/** Each command first writes down its number and its shell. `delay` is that of the link, in milliseconds. */
const trial = Effect.fnUntraced(function* (shell: Shell, name: string, steps: number, delay: number) {
  const cwd = yield* scratch
  const { run, restart } = yield* Effect.provideService(PersistentShell.make({ shell: name, cwd }), UnifiedExec, shell)
  const killShell = Effect.flatMap(shell.list, (sessions) => Effect.ignore(shell.kill(sessions.at(-1)?.id ?? 0)))
  const history: Array<string> = []
  /** The shell that the caller expects, unless it has been told of an end. */
  let expected: string | undefined
  /** Something other than an abort or a timeout may have ended the shell. */
  let mayHaveEnded = false

  for (let step = 0; step < steps; step++) {
    const fault = yield* oneOf(FAULTS)
    const line = yield* oneOf(fault === "abort" || fault === "timeout" ? [...LINES, ...ENDLESS] : LINES)
    const moment = (yield* Random.next) ** 2 * (12 + 5 * delay)
    const timeout = fault === "timeout" ? moment : undefined
    const running = yield* Effect.forkChild(run(`echo $$ >${step}; ${line}`, { timeout }), { startImmediately: true })
    const later = Effect.delay(moment)
    if (fault === "abort") yield* later(Fiber.interrupt(running))
    if (fault === "kill") yield* later(killShell)
    if (fault === "restart") yield* later(restart)
    const exit = yield* Fiber.await(running)

    const path = join(cwd, `${step}`)
    const ranIn = existsSync(path) ? readFileSync(path, "utf8") : ""
    const error = Option.getOrUndefined(Exit.findErrorOption(exit))
    const isTold = error !== undefined || (Exit.isSuccess(exit) && exit.value.shellEnded === true)
    history.push(`${line}, ${fault} at ${moment.toFixed(1)} ms, in ${ranIn.trim()}: ${String(exit).slice(0, 200)}`)
    const story = history.slice(-4).join("\n")
    mayHaveEnded ||= fault === "kill" || fault === "restart" || line === "exit 3"

    if (ranIn !== "") assert.strictEqual(ranIn, expected ?? ranIn, story)
    if (error !== undefined) assert.deepStrictEqual([error._tag, ranIn], ["ShellEnded", ""], story)
    if (isTold) assert.isTrue(mayHaveEnded, story)
    if (fault === "none" && !isTold) assert.deepInclude(yield* exit, { code: 0 }, story)
    // A shell that has run a command to its end, with nothing to disturb it, is alive.
    if (fault === "none" && !isTold) mayHaveEnded = false
    expected = isTold || fault === "restart" ? undefined : ranIn || expected
  }
})

describe.each(["bash", "zsh"])("on %s, no command runs in a shell that its caller does not expect", (name) => {
  for (const seed of SEEDS) {
    const test = it.live.skipIf(!has(name))

    test(
      `locally (seed ${seed})`,
      withShell(function* (shell) {
        yield* Random.withSeed(trial(shell, name, 80 * TIMES, 0), seed)
      }),
      120_000 * TIMES
    )

    test(
      `over a delayed link (seed ${seed})`,
      Effect.fnUntraced(function* () {
        const { shell } = yield* NodeRemoteShell.make({ socket: yield* delayedLink((yield* onSocket()).socket, 5) })
        yield* Random.withSeed(trial(shell, name, 40 * TIMES, 5), seed)
      }),
      120_000 * TIMES
    )
  }
})
