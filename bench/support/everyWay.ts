import { type ExecRequest, Until } from "@unified-exec/core"
import type { PromiseShell } from "@unified-exec/pty/PromiseShell"
import assert from "node:assert/strict"

const NEVER = "never[0-9]"

/** Runs a command on a pipe and on a terminal, with a pattern to wait for, and then reads its output in every way. */
export const useEveryWay = async (shell: PromiseShell, cmd: ExecRequest["cmd"]): Promise<void> => {
  for (const tty of [false, true]) {
    const waiting = { until: Until.pattern(NEVER), wait: 30_000 }
    let reply = await shell.exec({ cmd, tty, ...waiting })
    while (reply.status._tag === "Running") reply = await shell.poll(reply.id, waiting)
    assert.equal(reply.status.code, 0)
    if (tty) await shell.screen(reply.id)
    await shell.awaitEnd(reply.id)
    await shell.readLog(reply.id, { maxBytes: 40_000 })
    assert.deepEqual((await shell.readLog(reply.id, { pattern: NEVER })).lines, [])
  }
}
