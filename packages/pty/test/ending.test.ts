/** Once a session is being ended, nothing new starts in it. The command that must not run only makes a file. */
import { assert, describe, it } from "@effect/vitest"
import { type ExecRequest, PersistentShell, type Shell, UnifiedExec, Until } from "@unified-exec/core"
import { NodeUnifiedExec } from "@unified-exec/pty"
import * as Sandbox from "@unified-exec/pty/Sandbox"
import { Effect, Fiber, Layer } from "effect"
import { spawn } from "node:child_process"
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import {
  eventually,
  fixture,
  fromSource,
  has,
  isAlive,
  portableBackend,
  prompt,
  scratch,
  using,
  wait
} from "./support.ts"

/** No test here is to need the grace's end. */
const limits = { killGrace: wait }
const patiently = using(NodeUnifiedExec.layer({ limits }))

/** It takes a moment to clean up after a signal, and then exits with 0. */
const WORK = `trap 'sleep .05; : >cleaned; exit 0' TERM INT QUIT; echo $PPID >ready; while :; do sleep .05; done\n`
const LINE = "sh work; touch ran\ntouch typed-ahead\n"

const workspace = Effect.tap(scratch, (cwd) => Effect.sync(() => writeFileSync(join(cwd, "work"), WORK)))
const awaitReady = (cwd: string) => eventually(() => existsSync(join(cwd, "ready")))
const assertOnlyCleaned = (cwd: string) => assert.sameMembers(readdirSync(cwd), ["work", "ready", "cleaned"])

const startWork = Effect.fnUntraced(function* (
  shell: Shell,
  cwd: string,
  cmd: ExecRequest["cmd"],
  first: Array<string> = []
) {
  const { id } = yield* shell.exec({ cmd, cwd, tty: true, ...prompt })
  for (const input of first) yield* shell.write(id, { input: `${input}\n`, ...prompt })
  yield* shell.send(id, { input: LINE })
  yield* awaitReady(cwd)
  return id
})

describe("a kill lets the program clean up, and starts nothing more", () => {
  for (const [cmd, ...first] of [
    ["bash"],
    ["zsh -f"],
    ["dash"],
    ["fish -N"],
    ["ksh"],
    ["mksh"],
    ["tcsh -f"],
    ["busybox ash"],
    ["bash", "zsh -f", "bash"],
    ["dash", "bash"],
    ["bash", "trap '' HUP"],
    ["bash", "trap : HUP TERM"]
  ] as const) {
    it.live.skipIf(![cmd, ...first].every((line) => line.startsWith("trap") || has(line.split(" ")[0] ?? "")))(
      `in ${[cmd, ...first].join(", then ")}`,
      using(NodeUnifiedExec.layer({ limits: first.join().includes("''") ? { killGrace: 2000 } : limits }))(
        function* (shell) {
          const cwd = yield* workspace
          yield* shell.kill(yield* startWork(shell, cwd, cmd, first))
          assertOnlyCleaned(cwd)
        }
      )
    )
  }

  for (const [name, line] of [
    ["bash", "bash -c 'sh work; touch ran'; touch ran"],
    ["bash", "(sh work; touch ran) | cat"],
    ["bash", "trap : TERM HUP; sh work & wait; touch ran"],
    ["zsh -f", "trap : TERM HUP; sh work & wait; touch ran"],
    // The trap holds ksh in the state that it has for a moment as it starts a job.
    ["ksh", "trap : TTOU; env --default-signal sh work; touch ran"],
    ["ksh", "x=$(sh work); touch ran"],
    ["ksh", "x=$(: >cleaned; : >ready; sleep 600); touch ran"]
  ] as const) {
    it.live.skipIf(!has(name.split(" ")[0] ?? ""))(
      `in ${name}, for ${line}`,
      patiently(function* (shell) {
        const cwd = yield* workspace
        const { id } = yield* shell.exec({ cmd: name, cwd, tty: true, ...prompt })
        yield* shell.send(id, { input: `${line}\n` })
        yield* Effect.andThen(awaitReady(cwd), shell.kill(id))
        assertOnlyCleaned(cwd)
      })
    )
  }

  it.live(
    "in a line on a terminal",
    patiently(function* (shell) {
      const cwd = yield* workspace
      const { id } = yield* shell.exec({ cmd: LINE, cwd, tty: true, until: Until.idle(0) })
      assert.deepInclude(yield* Effect.andThen(awaitReady(cwd), shell.kill(id)), { signal: "SIGTERM" })
      assertOnlyCleaned(cwd)
    })
  )

  it.live(
    "in a bash on a pipe",
    using(NodeUnifiedExec.layer({ limits: { killGrace: 2000 } }))(function* (shell) {
      const cwd = yield* workspace
      const { id } = yield* shell.exec({ cmd: "bash -i", cwd, stdin: true, until: Until.idle(0) })
      yield* shell.send(id, { input: LINE })
      yield* Effect.andThen(awaitReady(cwd), shell.kill(id))
      assertOnlyCleaned(cwd)
    })
  )

  for (const signal of ["SIGINT", "SIGQUIT"] as const) {
    it.live(
      `in a line, with ${signal}`,
      patiently(function* (shell) {
        const cwd = yield* workspace
        const { id } = yield* shell.exec({ cmd: `ulimit -c 0; ${LINE}`, cwd, until: Until.idle(0) })
        yield* Effect.andThen(awaitReady(cwd), shell.kill(id, { signal }))
        assertOnlyCleaned(cwd)
      })
    )
  }

  it.live(
    "without /proc",
    using(Layer.provide(UnifiedExec.layer({ limits }), portableBackend))(function* (shell) {
      const cwd = yield* workspace
      yield* shell.kill(yield* startWork(shell, cwd, "bash"))
      assertOnlyCleaned(cwd)
    })
  )

  it.live.skipIf(!has("bwrap"))("in the sandbox", () =>
    Effect.flatMap(workspace, (cwd) =>
      using(Sandbox.layer({ cwd, limits }))(function* (shell) {
        yield* shell.kill(yield* startWork(shell, cwd, "bash", ["bash"]))
        assertOnlyCleaned(cwd)
      })()
    )
  )
})

it.live.skipIf(!has("tmux"))(
  "a shell inside tmux, which resumes what is stopped, starts nothing more",
  patiently(function* (shell) {
    const cwd = yield* workspace
    const cmd = `tmux -f /dev/null -S ${join(yield* scratch, "socket")} new bash -i`
    const { id } = yield* shell.exec({ cmd, cwd, tty: true, until: Until.pattern("[$#] "), wait })
    yield* shell.send(id, { input: "sh work; touch ran\n" })
    yield* Effect.andThen(awaitReady(cwd), shell.kill(id))
    assert.notInclude(readdirSync(cwd), "ran")
  })
)

it.live.skipIf(!has("python3"))(
  "a program that outlives the signal gets no line that was typed ahead",
  using(NodeUnifiedExec.layer({ limits: { killGrace: 500 } }))(function* (shell) {
    const cwd = yield* scratch
    const program = `import os, signal
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM]); open("ready", "w"); signal.sigwait([signal.SIGTERM]); os.system(input())`
    const { id } = yield* shell.exec({ cmd: ["python3", "-c", program], cwd, tty: true, until: Until.idle(0) })
    yield* shell.write(id, { input: "touch typed-ahead\n", until: Until.idle(0) })
    yield* Effect.andThen(awaitReady(cwd), shell.kill(id))
    assert.deepStrictEqual(readdirSync(cwd), ["ready"])
  })
)

it.live(
  "a shell that is at its prompt runs its exit trap",
  patiently(function* (shell) {
    const cwd = yield* scratch
    const { id } = yield* shell.exec({ cmd: "bash", cwd, tty: true, ...prompt })
    yield* shell.write(id, { input: "trap ': >left' EXIT; sleep 600 &\n", ...prompt })
    assert.deepInclude(yield* shell.kill(id), { signal: "SIGHUP" })
    assert.deepStrictEqual(readdirSync(cwd), ["left"])
  })
)

describe.each(["bash", "zsh"])("%s starts nothing more", (name) => {
  const test = it.live.skipIf(!has(name))

  test("when the service closes", () =>
    Effect.gen(function* () {
      const cwd = yield* workspace
      const start = UnifiedExec.use((shell) => startWork(shell, cwd, name === "zsh" ? "zsh -f" : name))
      yield* Effect.provide(start, NodeUnifiedExec.layer({ limits }))
      assertOnlyCleaned(cwd)
    }))

  test(
    "when it is restarted as a persistent shell",
    patiently(function* () {
      const cwd = yield* workspace
      const { run, restart } = yield* PersistentShell.make({ shell: name, cwd })
      const running = yield* Effect.forkChild(run(LINE))
      yield* Effect.andThen(awaitReady(cwd), restart)
      assert.isTrue((yield* Fiber.join(running)).shellEnded)
      assertOnlyCleaned(cwd)
    })
  )
})

it.live("a shell that no hang-up reaches starts nothing more when the host is killed", () =>
  Effect.gen(function* () {
    const cwd = yield* workspace
    const line = "bash -i <<<'echo ready; sh work >/dev/null 2>&1; touch ran'"
    const host = yield* Effect.acquireRelease(
      Effect.sync(() => spawn(process.execPath, fromSource(fixture("host.ts"), "stay", "proc", line), { cwd })),
      (child) => Effect.sync(() => child.kill("SIGKILL"))
    )
    yield* eventually(() => existsSync(join(cwd, "ready")) && readFileSync(join(cwd, "ready"), "utf8") !== "")
    host.kill("SIGKILL")
    const shell = Number(readFileSync(join(cwd, "ready"), "utf8"))
    yield* eventually(() => !isAlive(shell) && existsSync(join(cwd, "cleaned")))
    assertOnlyCleaned(cwd)
  })
)
