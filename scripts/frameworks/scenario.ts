/** What each framework must do. */
import assert from "node:assert/strict"
import type { ChildProcess } from "node:child_process"
import { once } from "node:events"
import { writeFileSync } from "node:fs"
import { setTimeout } from "node:timers/promises"
import { isAlive, pidsIn } from "../../soak/leftovers.ts"
import type { Model, Turn } from "./model.ts"

export const sessionIn = ({ text }: Turn): number => Number(/session (\d+)/i.exec(text)?.[1] ?? assert.fail(text))

export const eventually = async (what: string, holds: () => boolean | Promise<boolean>): Promise<void> => {
  for (let tries = 0; !(await holds()); tries++) await (tries < 600 ? setTimeout(100) : assert.fail(`Never: ${what}`))
}

export interface Framework {
  readonly isIdle: () => boolean | Promise<boolean>
  /** Whether its user has been shown this output of a call that still waits. */
  readonly shows: (output: string) => boolean | Promise<boolean>
}

/** Drives a REPL, and is woken by an end and by a match. Gives the last turn, and processes that still run. */
export const work = async ({ next, call, finish }: Model, { isIdle, shows }: Framework) => {
  let turn = await next()
  assert.match(turn.tools.get("exec_command") ?? "", /bash .*Linux/)
  assert.ok(!turn.tools.has("bash"), "bash is hidden")

  turn = await call(turn, "exec_command", { cmd: "python3 -q", tty: true })
  const session_id = sessionIn(turn)
  turn = await call(turn, "write_stdin", { session_id, chars: "import os; x = 6 * 7\n" })
  turn = await call(turn, "write_stdin", { session_id, chars: "print(x, f'pid={os.getpid()} pid={os.getppid()}')\n" })
  assert.match(turn.text, /^42 pid/m)
  const pids = pidsIn(turn.text)

  const awaitFile = (name: string): string => `until [ -e ${name} ]; do sleep 0.1; done`
  const waiting = call(turn, "exec_command", { cmd: `seq 41 42; ${awaitFile("seen")}`, yield_time_ms: 30_000 })
  await eventually("live output", () => shows("41\n42"))
  writeFileSync("seen", "")
  turn = await waiting

  const wakeBy = async (name: string, args: { cmd: string; wait_for?: string }): Promise<string> => {
    turn = await call(turn, "exec_command", { ...args, cmd: `${awaitFile(name)}; ${args.cmd}`, yield_time_ms: 250 })
    finish(turn)
    await eventually("idle", isIdle)
    writeFileSync(name, "")
    turn = await next()
    return turn.text
  }
  assert.match(await wakeBy("end", { cmd: "exit 3" }), /exited with code 3/)
  const daemon = "setsid sleep 600 & echo ready pid=$! .; sleep 600"
  const matched = await wakeBy("match", { cmd: daemon, wait_for: "ready" })
  assert.match(matched, /matched .* ready/)
  return { turn, pids: [...pids, ...pidsIn(matched)] }
}

export const killAndCheck = async (framework: ChildProcess, pids: ReadonlyArray<number>): Promise<void> => {
  assert.equal(pids.filter(isAlive).length, 3)
  framework.kill("SIGKILL")
  await once(framework, "exit")
  await eventually("no process is left", () => !pids.some(isAlive))
}
