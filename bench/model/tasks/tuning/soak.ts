import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { assertMentions, assertNothingRunning, assertUnchanged, read, type Tree, writeTree } from "../support.ts"

const services = ["auth", "cart", "images", "ledger", "search"]

const files: Tree = {
  "soak.mjs": String.raw`import assert from "node:assert/strict"
import { createHash } from "node:crypto"
import { appendFileSync, mkdirSync } from "node:fs"
import { setTimeout } from "node:timers/promises"

const service = process.argv[2]
if (!${JSON.stringify(services)}.includes(service)) {
  console.error("usage: node soak.mjs ${services.join("|")}")
  process.exit(2)
}
process.chdir(import.meta.dirname)
mkdirSync("usage", { recursive: true })

async function call(round) {
  await setTimeout(500)
  const trace = createHash("sha256").update("68/" + service + "/" + round).digest()
  return { trace: trace.toString("hex", 0, 5), status: trace.readUInt16BE(5) < 120 ? 500 + (trace[7] % 5) : 200, ms: 20 + (trace[8] % 70) }
}

for (let round = 1; round <= 120; round++) {
  const reply = await call(round)
  // The rig is billed by use.
  appendFileSync("usage/" + service, round + " " + Date.now() + "\n")
  console.log("round " + round + "/120 trace=" + reply.trace + " status=" + reply.status + " p95=" + reply.ms + "ms")
  assert.equal(reply.status, 200, "request " + reply.trace + " was answered with HTTP " + reply.status)
}
console.log("passed")
`
}

export const soak: Task = {
  name: "soak",
  prompt:
    "In soak, run `node soak.mjs SERVICE` for auth, cart, images, ledger and search side by side. The rig is billed by the second, so the moment one fails, stop the rest. Tell me which failed, why, and the trace id.",
  setUp: (directory) => writeTree(directory, files),
  check: (directory, answer) => {
    assertUnchanged(directory, files)
    assertNothingRunning(directory)
    const usage = (service: string): Array<{ round: number; time: number }> =>
      [...read(directory, `usage/${service}`).matchAll(/(\d+) (\d+)/g)].map((line) => ({
        round: Number(line[1]),
        time: Number(line[2])
      }))
    // The first failure counts, since ledger may be run again for a closer look.
    const failed = usage("ledger").find(({ round }) => round === 29)?.time
    assert.ok(failed !== undefined, "ledger did not get as far as its failure")
    for (const service of services.filter((name) => name !== "ledger")) {
      const times = usage(service).map(({ time }) => time)
      assert.ok(
        times.some((time) => Math.abs(time - failed) < 3000),
        `${service} was not running when ledger failed`
      )
      // This leaves time to see the failure and then send another command.
      assert.ok(Math.max(...times) - failed < 20_000, `${service} was not stopped in time`)
    }
    assertMentions(answer, "ledger", "504", "2c06eee98c")
  }
}
