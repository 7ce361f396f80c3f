/** Prints the KiB of RSS that each of 1,000 idle sessions adds, or the timers that run meanwhile. */
import { Until } from "@unified-exec/core"
import { openShell } from "@unified-exec/pty/PromiseShell"
import assert from "node:assert/strict"
import { setTimeout } from "node:timers/promises"

const COUNT = 1000

const [rest, wanted] = process.argv.slice(2)

/** V8 keeps the room that it took for short-lived objects until it has been idle for about ten seconds. */
const restedRss = (): Promise<number> => setTimeout(Number(rest)).then(() => process.memoryUsage.rss())

await using shell = await openShell({ limits: { liveSessions: COUNT } })
await shell.exec({ cmd: "echo up", until: Until.pattern("up") })
const before = await restedRss()
for (let count = 0; count < COUNT; count++)
  await shell.exec({ cmd: "echo up; exec sleep 600", until: Until.pattern("up") })
assert.equal((await shell.list()).filter(({ status }) => status._tag === "Running").length, COUNT)
const timers = process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length
console.log(wanted === "timers" ? timers : ((await restedRss()) - before) / 1024 / COUNT)
