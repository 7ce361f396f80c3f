/** Prints by how many MiB the peak RSS rises while many commands print so many bytes each. */
import { openShell } from "@unified-exec/pty/PromiseShell"
import assert from "node:assert/strict"

const [count, bytes, how] = process.argv.slice(2)
if (how === "diskless") process.env["TMPDIR"] = "/proc/nowhere"
await using shell = await openShell()
await shell.exec({ cmd: "true" })
const before = process.memoryUsage.rss()

const cmd = `yes ${"0123456789".repeat(8)} | head -c ${bytes}${how === "background" ? "; sleep 600 &" : ""}`
const run = async (): Promise<void> => {
  const { tokens, log } = await shell.exec({ cmd, wait: "30 seconds" })
  assert.equal(tokens, Number(bytes) / 4)
  if (how !== "diskless") assert.equal(log, "complete")
}
if (how === "together") await Promise.all(Array.from({ length: Number(count) }, run))
else for (let done = 0; done < Number(count); done++) await run()
console.log((process.resourceUsage().maxRSS * 1024 - before) / 2 ** 20)
