/** What the engine promises, where only real processes and a real event loop can show it. */
import { assert, describe, it } from "@effect/vitest"
import { type Shell, ShellHost, Until } from "@unified-exec/core"
import { NodeShellHost, NodeUnifiedExec } from "@unified-exec/pty"
import { Effect, Fiber, Stream } from "effect"
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { setFlagsFromString } from "node:v8"
import { runInNewContext } from "node:vm"
import {
  codeOf,
  eventually,
  has,
  isAlive,
  prompt,
  ready,
  scratch,
  scratchIn,
  tool,
  using,
  wait,
  withShell
} from "./support.ts"

const block = (millis: number) => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, millis)

/** Lets a command go on, and keeps the event loop from turning until it is `done` and every timer is overdue. */
const whileBlocked = Effect.fnUntraced(function* (shell: Shell, cwd: string, done: (pid: number) => boolean) {
  const [begin] = yield* Stream.runCollect(Stream.take(yield* shell.events(), 1))
  assert(begin?._tag === "Begin")
  yield* Effect.yieldNow
  writeFileSync(join(cwd, "go"), "")
  while (!done(begin.pid)) block(5)
  block(1100)
})

const AWAIT_GO = "until [ -e go ]; do sleep .01; done"

describe.each([false, true])("after the host was blocked, with tty %s", (tty) => {
  for (const [name, limit] of [
    ["a timeout", { timeout: 1000, wait }],
    ["the deadline", { wait: 1000 }]
  ] as const) {
    it.live(
      `${name} does not overtake an exit`,
      withShell(function* (shell) {
        const cwd = yield* scratch
        yield* Effect.forkChild(
          whileBlocked(shell, cwd, (pid) => !isAlive(pid)),
          { startImmediately: true }
        )
        const reply = yield* shell.exec({ cmd: `${AWAIT_GO}; echo ok`, cwd, tty, ...limit })
        assert.deepStrictEqual([reply.status, reply.text], [{ _tag: "Exited", code: 0 }, "ok\n"])
      })
    )
  }

  it.live(
    "an idle time does not overtake output",
    withShell(function* (shell) {
      const cwd = yield* scratch
      yield* Effect.forkChild(
        whileBlocked(shell, cwd, () => existsSync(join(cwd, "said"))),
        { startImmediately: true }
      )
      const cmd = `${AWAIT_GO}; echo one; touch said; sleep 600`
      const until = Until.any(Until.idle(1000), Until.pattern("one"))
      assert.strictEqual((yield* shell.exec({ cmd, cwd, tty, wait, until })).ended, "pattern")
    })
  )
})

it.live(
  "a session does not keep the reply of the call that started it",
  withShell(function* (shell) {
    setFlagsFromString("--expose-gc")
    const collectGarbage: () => void = runInNewContext("gc")
    const start = Effect.map(Effect.forkChild(shell.exec({ cmd: "echo ready; sleep 600", ...ready })), Fiber.join)
    const output = yield* Effect.map(Effect.flatten(start), (reply) => new WeakRef(reply.output))
    yield* eventually(() => {
      collectGarbage()
      return output.deref() === undefined
    })
  })
)

describe("killing", () => {
  // So long that the test times out if a kill waits for it.
  const patient = using(NodeUnifiedExec.layer({ limits: { killGrace: "1 hour" } }))

  for (const cmd of ["bash --norc", "sh -i", "bash --norc -c 'bash --norc; true'"]) {
    it.live(
      `${cmd} does not wait for the grace`,
      patient(function* (shell) {
        assert.deepInclude(yield* shell.kill((yield* shell.exec({ cmd, tty: true, ...prompt })).id), { killed: true })
      })
    )
  }

  it.live(
    "an interactive shell lets its job shut down in peace",
    patient(function* (shell) {
      const cwd = yield* scratch
      const { id } = yield* shell.exec({ cmd: "bash --norc", cwd, tty: true, ...prompt })
      const job = "trap 'sleep .2; echo saved >state; exit' TERM; echo; echo ready; sleep 600 & wait"
      writeFileSync(join(cwd, "job"), job)
      yield* shell.write(id, { input: "sh job\n", ...ready })
      yield* shell.kill(id)
      assert.strictEqual(readFileSync(join(cwd, "state"), "utf8"), "saved\n")
    })
  )

  it.live(
    "a program that then exits with 0 is still told as killed",
    patient(function* () {
      const cmd = "trap 'sleep .2; exit 0' TERM; echo ready; sleep 600 & wait"
      const { id } = yield* tool("exec_command", { cmd, wait_for: "ready" })
      const { header } = yield* tool("kill_session", { session_id: id })
      assert.match(header, /^Session \d+ killed: \d+ process/)
      assert.include((yield* tool("list_sessions", { all: true })).reply, "killed, exited with code 0")
    })
  )
})

it.live.skipIf(!has("bwrap"))("each tenant has its own sandbox, or none", () =>
  Effect.gen(function* () {
    const host = yield* ShellHost
    const [first, second] = [yield* scratchIn("/var/tmp"), yield* scratchIn("/var/tmp")]
    const { shell: ada } = yield* host.open("ada", { cwd: first, sandbox: {} })
    const { shell: bob } = yield* host.open("bob", { cwd: second, sandbox: {} })
    const { shell: eve } = yield* host.open("eve")
    const codeIn = (shell: Shell, cmd: string) => Effect.map(shell.exec({ cmd, wait }), codeOf)
    assert.strictEqual(yield* codeIn(ada, `touch mine /tmp/mine && ! touch ${second}/theirs`), 0)
    assert.strictEqual(yield* codeIn(bob, "touch mine && ! test -e /tmp/mine"), 0)
    assert.strictEqual(yield* codeIn(eve, `rm ${first}/mine ${second}/mine`), 0)
  }).pipe(Effect.scoped, Effect.provide(NodeShellHost.layer()))
)
