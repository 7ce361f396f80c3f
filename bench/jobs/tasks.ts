/** Everyday tasks, done by one scripted client on our MCP server and on Codex. */
import assert from "node:assert/strict"
import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { startCodex } from "../peers/codex.ts"
import { startMcp } from "../peers/mcp.ts"
import { ScriptedClient } from "../peers/ScriptedClient.ts"
import type { ToolPeer } from "../peers/ToolPeer.ts"
import { atMost, type Contender, type Job } from "../support/Job.ts"
import { scratchIn, withCodex } from "../support/setting.ts"
import { time } from "../support/stats.ts"

const FILES: Readonly<Record<string, string>> = {
  "build.py": `
import sys
for n in range(1, 6001):
    if n == 3117: print("src/net/socket.c:214:9: error: 'peer_len' undeclared (first use in this function)")
    else: print(f"[{n}/6000] Building C object src/module{n % 37}/CMakeFiles/core.dir/unit_{n * 7919 % 10007}.c.o")
sys.exit("ninja: build stopped: subcommand failed.")`,
  "server.py": `
import os, sys, time
name = sys.argv[1]
print(name, "listening", flush=True)
open(name, "w")
while not all(map(os.path.exists, ["api", "db", "web"])): time.sleep(.05)
for tick in range({"db": 22, "api": 24, "web": 600}[name]):
    if tick % 2 == 0: print(time.strftime("%H:%M:%S"), "INFO request served in", 11 + tick, "ms", flush=True)
    time.sleep(1)
sys.exit(time.strftime("%H:%M:%S") + " FATAL out of connections")`,
  "install.py": `
import time
def progress(what):
    for n in range(101): print(f"\\r{what} [{'#' * (n // 4):25}] {n}%", end="", flush=True); time.sleep(.02)
    print()
name = input("Project name: ")
progress("Resolving")
input("Install 212 packages? [y/N] ")
progress("Installing")
print("Created", name)`,
  "test.py": `
import time
for n in range(22): print(f"tests/test_unit_{n}.py ....... [{(n + 1) * 100 // 22:3}%]", flush=True); time.sleep(1)
print("154 passed")`,
  "notes.txt": Array.from(
    { length: 60 },
    (_, n) => `Item ${n + 1} is still open, and waits for a second review.\n`
  ).join("")
}

const tty = { tty: true }

const TASKS: Readonly<Record<string, (client: ScriptedClient, directory: string) => Promise<unknown>>> = {
  "Slow REPL statements": async (client) => {
    const { id } = await client.start("python3 -q", tty)
    for (const seconds of [0, 1, 3, 7]) {
      await client.type(id, `import time; time.sleep(${seconds}); 6 * 7\n`, /^42\r?$/m)
    }
  },

  "Exit codes in one shell": async (client) => {
    const { id } = await client.start("bash --norc", tty)
    for (const [line, code] of [
      ["cd /usr", 0],
      ["sleep 2; grep -q nothing /etc/passwd", 1],
      ["ls nothing", 2],
      ["sleep 1; true", 0],
      ["sleep 4; (exit 3)", 3]
    ] as const) {
      // Where the shell does not report a code, asking in the same line saves a call.
      const chars = client.isOurs ? `${line}\n` : `${line}; echo code $?\n`
      await client.type(id, chars, new RegExp(`code ${code}\\s`))
    }
  },

  "Which of three servers fails first": async (client) => {
    const ids: Array<number> = []
    for (const name of ["api", "db", "web"]) ids.push((await client.start(`python3 server.py ${name}`)).id)
    if (client.isOurs) {
      const told = await client.call("wait_sessions", { wait_for: "FATAL" })
      return assert.match(told, new RegExp(`^Session ${ids[1]} matched .*FATAL`))
    }
    // Once one has failed, the others' last lines tell whether they did so earlier.
    const last = new Map<number, string>()
    for (let turn = 0, left = Infinity; left > 0; turn++, left--) {
      const id = ids[turn % ids.length] ?? 0
      const failure = /\S+(?= FATAL)/.exec(await client.call("write_stdin", { session_id: id }))?.[0]
      if (failure !== undefined) last.set(id, failure)
      if (failure !== undefined) left = Math.min(left, ids.length)
    }
    return assert.equal([...last].toSorted(([, a], [, b]) => a.localeCompare(b))[0]?.[0], ids[1])
  },

  "An error inside a long build": async (client) => {
    const text = await client.finish("python3 build.py")
    assert.match(
      text.includes("peer_len") ? text : await client.finish("python3 build.py 2>&1 | grep error"),
      /peer_len/
    )
  },

  "An installer that asks": async (client) => {
    const { id } = await client.start("python3 install.py", tty)
    await client.type(id, "shop\n", /\[y\/N\]/)
    await client.type(id, "y\n", /Created shop/)
  },

  "Three edits in vim (no gain expected)": async (client, directory) => {
    const { id } = await client.start("vim -N -u NONE -i NONE notes.txt", tty)
    for (const line of [3, 9, 15]) await client.type(id, `:${line}s/still open/done/\n`, /done/)
    await client.type(id, ":wq\n", /Process exited/)
    assert.equal(readFileSync(join(directory, "notes.txt"), "utf8").match(/done/g)?.length, 3)
  },

  "Short commands (no gain expected)": async (client) => {
    for (const cmd of ["ls", "wc -l notes.txt", "cat notes.txt"]) assert.match(await client.finish(cmd), /code 0/)
  },

  "A test run of 22 s": async (client) => assert.match(await client.finish("python3 test.py"), /154 passed/)
}

const MEASURES = ["calls", "tokens", "seconds"] as const
type Cost = Record<(typeof MEASURES)[number], number>

const doTasks = async (
  cleanup: AsyncDisposableStack,
  peer: ToolPeer,
  isOurs: boolean
): Promise<Record<string, Cost>> => {
  const costs: Record<string, Cost> = {}
  const all = { calls: 0, tokens: 0, seconds: 0 }
  for (const [name, task] of Object.entries(TASKS)) {
    const directory = scratchIn(cleanup)
    for (const [file, text] of Object.entries(FILES)) writeFileSync(join(directory, file), text)
    const client = new ScriptedClient(peer, isOurs, directory)
    const elapsed = await time(
      () => task(client, directory),
      () => {}
    )
    const cost = { calls: client.calls, tokens: client.tokens, seconds: elapsed / 1000 }
    for (const measure of MEASURES) all[measure] += cost[measure]
    costs[name] = cost
  }
  return { ...costs, All: all }
}

export const everydayTasks: Job = {
  name: "tasks",
  title: "Everyday tasks, done by a script with default waits",
  unit: "",
  rounds: 1,
  prepare: async (cleanup) => {
    // Both mostly sleep, so they run side by side.
    const [ours, theirs] = await Promise.all([
      doTasks(cleanup, cleanup.use(await startMcp()), true),
      withCodex ? doTasks(cleanup, cleanup.use(await startCodex()), false) : undefined
    ])
    const contenders: Record<string, Contender> = {}
    for (const [task, cost] of Object.entries(ours)) {
      for (const measure of MEASURES) {
        const other = theirs?.[task]?.[measure]
        contenders[`${task} / Our ${measure}`] = async () => cost[measure]
        contenders[`${task} / Codex's ${measure}`] = other === undefined ? undefined : async () => other
      }
    }
    return contenders
  },
  targets: [
    atMost(0.65, "Calls over Codex's", (of) => of("All / Our calls") / of("All / Codex's calls")),
    atMost(0.6, "Tokens over Codex's", (of) => of("All / Our tokens") / of("All / Codex's tokens"))
  ]
}
