import { spawn } from "node:child_process"
import { mkdirSync, writeFileSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import { createInterface } from "node:readline"
import { startModel } from "./model.ts"
import { killAndCheck, work } from "./scenario.ts"

const [installed = ""] = process.argv.slice(2)
const model = await startModel()

const mock = { baseUrl: model.url, api: "openai-completions", apiKey: "none", models: [{ id: "mock" }] }
mkdirSync(join(homedir(), ".pi/agent"), { recursive: true })
writeFileSync(join(homedir(), ".pi/agent/models.json"), JSON.stringify({ providers: { mock } }))

const flags = ["--offline", "--mode", "rpc", "--model", "mock/mock", "-e", join(installed, "pi.ts")]
const pi = spawn(join(installed, "node_modules/.bin/pi"), flags, { stdio: ["pipe", "pipe", "inherit"] })
process.on("exit", () => pi.kill("SIGKILL")).on("SIGTERM", () => process.exit(1))

const events: Array<{ readonly type: string; readonly partialResult?: unknown }> = []
createInterface({ input: pi.stdout }).on("line", (line) => events.push(JSON.parse(line)))
pi.stdin.write(`${JSON.stringify({ type: "prompt", message: "Go." })}\n`)

const { pids } = await work(model, {
  isIdle: () => events.findLast(({ type }) => type.startsWith("agent_"))?.type === "agent_settled",
  shows: (output) =>
    events.some(({ partialResult }) => JSON.stringify(partialResult ?? "").includes(JSON.stringify(output)))
})
await killAndCheck(pi, pids)
