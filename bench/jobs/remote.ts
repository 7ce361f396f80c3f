import { Until } from "@unified-exec/core"
import type { PromiseShell } from "@unified-exec/pty/PromiseShell"
import assert from "node:assert/strict"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { atLeast, atMost, type Job } from "../support/Job.ts"
import { FILE_BYTES, floodIn, scratchIn, shellIn } from "../support/setting.ts"
import { batch, quantile, repeat, time } from "../support/stats.ts"

const bin = fileURLToPath(new URL("../../packages/pty/dist/bin.js", import.meta.url))

/** Starts a host in a process of its own, and gives its socket. */
const hostIn = async (cleanup: AsyncDisposableStack): Promise<string> => {
  const socket = join(scratchIn(cleanup), "host")
  const host = spawn(process.execPath, [bin, "host", "--socket", socket])
  cleanup.defer(async () => void (host.kill() && (await once(host, "exit"))))
  await once(host.stderr, "data")
  return socket
}

export const remoteCall: Job = {
  name: "remote-call",
  title: "A call to a host on a Unix socket",
  unit: "ms",
  rounds: 41,
  prepare: async (cleanup) => {
    const remote = await shellIn(cleanup, { remote: { socket: await hostIn(cleanup) } })
    const local = await shellIn(cleanup)
    const roundTrip = async (shell: PromiseShell) => {
      const { id } = await shell.exec({ cmd: "cat", stdin: true, until: Until.idle(0) })
      const write = () => shell.write(id, { input: "x\n", until: Until.pattern("x") })
      return batch(100, () => time(write, ({ text }) => assert.equal(text, "x\n")))
    }
    const command = (shell: PromiseShell) =>
      batch(10, () =>
        time(
          () => shell.exec({ cmd: "echo" }),
          ({ text }) => assert.equal(text, "\n")
        )
      )
    return {
      "write / remote": await roundTrip(remote),
      "write / local": await roundTrip(local),
      "`echo` / remote": command(remote),
      "`echo` / local": command(local)
    }
  },
  targets: [
    atMost(0.6, "Milliseconds added to a write", (of) => of("write / remote") - of("write / local")),
    atMost(0.6, "Milliseconds added to a command", (of) => of("`echo` / remote") - of("`echo` / local"))
  ]
}

export const remoteFollow: Job = {
  name: "remote-follow",
  title: "Following 64 MiB over a Unix socket",
  unit: "MiB/s",
  rounds: 7,
  prepare: async (cleanup) => {
    const shell = await shellIn(cleanup, { remote: { socket: await hostIn(cleanup) } })
    const cmd = `read; ${floodIn(cleanup)(1)}`
    const follow = async (): Promise<number> => {
      const { id } = await shell.exec({ cmd, stdin: true, until: Until.idle(0) })
      const read = async (): Promise<number> => {
        await shell.send(id, { input: "\n" })
        let length = 0
        for await (const { bytes } of shell.follow(id)) length += bytes.length
        return length
      }
      return FILE_BYTES / 2 ** 20 / ((await time(read, (length) => assert.equal(length, FILE_BYTES))) / 1000)
    }
    return { follow }
  },
  targets: [atLeast(50, "MiB a second", (of) => of("follow"))]
}

export const keystroke: Job = {
  name: "keystroke",
  title: "From a key on a person's terminal to its echo there, through `attach`",
  unit: "ms",
  rounds: 9,
  prepare: async (cleanup) => {
    const socket = await hostIn(cleanup)
    const agent = await shellIn(cleanup, { remote: { socket } })
    const terminal = await shellIn(cleanup)
    const { id } = await agent.exec({ cmd: "stty raw; printf ready; cat >/dev/null", tty: true, until: Until.input })
    const cmd = [process.execPath, bin, "attach", `${id}`, "--connect", socket]
    const person = await terminal.exec({ cmd, tty: true, until: Until.pattern("ready") })
    const shown = terminal.follow(person.id, { from: person.output.length })[Symbol.asyncIterator]()
    const type = async (): Promise<void> => {
      await terminal.send(person.id, { input: Uint8Array.of(0x71) })
      while (!(await shown.next()).value.bytes.includes(0x71));
    }
    const at = (rank: number) => async () => quantile(await repeat(300, () => time(type, () => {})), rank)
    return { median: at(0.5), "99th percentile": at(0.99) }
  },
  targets: [atMost(5, "Milliseconds at the 99th percentile", (of) => of("99th percentile"))]
}
