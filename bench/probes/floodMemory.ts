/** Prints by how many MiB the peak RSS rises during a command. */
import { openShell } from "@unified-exec/pty/PromiseShell"
import assert from "node:assert/strict"

const [cmd = "", bytes] = process.argv.slice(2)
await using shell = await openShell()
await shell.exec({ cmd: "true" })
const before = process.memoryUsage.rss()
const { tokens } = await shell.exec({ cmd, wait: "30 seconds" })
assert.equal(tokens, Number(bytes) / 4)
console.log((process.resourceUsage().maxRSS * 1024 - before) / 2 ** 20)
