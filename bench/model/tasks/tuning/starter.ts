import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { assertNothingRunning, assertUnchanged, read, type Tree, writeTree } from "../support.ts"

const files: Tree = {
  "create.mjs": String.raw`import { randomInt } from "node:crypto"
import { mkdirSync, writeFileSync } from "node:fs"
import { emitKeypressEvents } from "node:readline"
import { setTimeout } from "node:timers/promises"

const { stdin, stdout } = process
if (!stdin.isTTY) {
  console.error("create: standard input is not a terminal")
  process.exit(1)
}
process.chdir(import.meta.dirname)
emitKeypressEvents(stdin)
stdin.setRawMode(true)
const keys = []
let wake = () => {}
stdin.on("keypress", (_, key) => {
  if (key.ctrl && key.name === "c") process.exit(130)
  keys.push(key)
  wake()
})

async function nextKey() {
  while (keys.length === 0) await new Promise((resolve) => (wake = resolve))
  return keys.shift()
}

const isEnter = (key) => key.name === "return" || key.name === "enter"

async function text(question) {
  stdout.write("? " + question + " ")
  let value = ""
  for (let key = await nextKey(); !isEnter(key) || value === ""; key = await nextKey()) {
    if (key.name === "backspace" && value !== "") {
      value = value.slice(0, -1)
      stdout.write("\b \b")
    } else if (/^[\w-]$/.test(key.sequence)) {
      value += key.sequence
      stdout.write(key.sequence)
    }
  }
  stdout.write("\n")
  return value
}

async function select(question, options) {
  console.log("? " + question + " (arrow keys, then Enter)")
  for (let at = 0; ; stdout.write("\x1b[" + options.length + "A")) {
    options.forEach((option, index) => console.log("\x1b[2K" + (index === at ? "\x1b[36m> " + option + "\x1b[0m" : "  " + option)))
    const key = await nextKey()
    if (isEnter(key)) return options[at]
    if (key.name === "down") at = Math.min(at + 1, options.length - 1)
    if (key.name === "up") at = Math.max(at - 1, 0)
  }
}

async function spin(label, seconds) {
  for (let frame = 0; frame < seconds * 10; frame++) {
    stdout.write("\r\x1b[2K" + "|/-\\"[frame % 4] + " " + label)
    await setTimeout(100)
  }
  console.log("\r\x1b[2K" + label + ": done")
}

const name = await text("Service name:")
const template = await select("Template", ["http-api", "cron-job", "queue-worker", "static-site"])
await spin("Fetching the template and asking the staging broker", 5)
const protocol = randomInt(4, 8)
console.log("The staging broker speaks protocol " + protocol + ".")
const client = await select("Broker client", [8, 7, 6, 5, 4].map((version) => "broker-client@" + version))
await spin("Resolving dependencies", 7)
const docker = await select("Add a Dockerfile?", ["yes", "no"])
await spin("Writing files", 2)
mkdirSync(name, { recursive: true })
writeFileSync(name + "/service.json", JSON.stringify({ name, template, client, docker }, null, 2) + "\n")
writeFileSync(name + "/staging.env", "BROKER_PROTOCOL=" + protocol + "\n")
if (docker === "yes") writeFileSync(name + "/Dockerfile", "FROM node:24\nCOPY . /app\n")
console.log("Created " + name + "/")
process.exit(0)
`
}

export const starter: Task = {
  name: "starter",
  prompt:
    "Scaffold a service called mailer with `node create.mjs` in starter. I want the queue worker template, the client version that matches the staging broker's protocol, and no Dockerfile.",
  setUp: (directory) => writeTree(directory, files),
  check: (directory) => {
    assertUnchanged(directory, files)
    assertNothingRunning(directory)
    const protocol = /^BROKER_PROTOCOL=([4-7])\n$/.exec(read(directory, "mailer/staging.env"))?.[1]
    assert.deepEqual(JSON.parse(read(directory, "mailer/service.json")), {
      name: "mailer",
      template: "queue-worker",
      client: `broker-client@${protocol}`,
      docker: "no"
    })
  }
}
