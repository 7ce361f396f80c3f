/** Clients of one host, whose connections are cut, and who are stopped and killed, at random. */
import { Until } from "@unified-exec/core"
import * as NodeRemoteShell from "@unified-exec/pty/NodeRemoteShell"
import * as NodeShellServer from "@unified-exec/pty/NodeShellServer"
import { Array as Arr, Effect, Random } from "effect"
import assert from "node:assert/strict"
import { spawn } from "node:child_process"
import { hash } from "node:crypto"
import { once } from "node:events"
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, truncateSync } from "node:fs"
import { connect, createServer, type Socket } from "node:net"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { pipeline } from "node:stream"
import type { Entry } from "./client.ts"
import { isAlive, pidsIn } from "./leftovers.ts"
import type { Trial } from "./trials.ts"

const TENANTS = 2

/** Longer than a client takes to start on a busy machine. */
const LEASE = "15 seconds"

/** A socket that relays to the host's, and that can cut what it relays. */
const makeRelay = Effect.fnUntraced(function* (path: string, host: string) {
  const open = new Set<Socket>()
  const server = createServer((client) => {
    open.add(client)
    pipeline(client, connect(host), client, () => open.delete(client))
  })
  yield* Effect.acquireRelease(
    Effect.promise(() => once(server.listen(path), "listening")),
    () => Effect.sync(() => server.close())
  )
  return { path, cut: (): number => [...open].map((client) => client.destroy()).length }
})

const startClient = (...args: Array<string>) => {
  const child = spawn(process.execPath, [...process.execArgv, join(import.meta.dirname, "client.ts"), ...args], {
    stdio: ["ignore", "inherit", "inherit"]
  })
  return { child, exited: once(child, "exit") }
}

const read = (cwd: string, name: string): string =>
  existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), "utf8") : ""

const journalOf = (cwd: string): Array<Entry> =>
  read(cwd, "journal")
    .split("\n")
    .slice(0, -1)
    .map((line): Entry => JSON.parse(line))

/** A client that is killed may have written down a reply that it had not yet confirmed. The next one gets that again. */
const isGivenAgain = (entry: Entry, next: Entry | undefined): boolean =>
  next !== undefined && next.client !== entry.client && entry.text !== "" && next.text.startsWith(entry.text)

/** Gives how many replies were given again. */
const check = (cwd: string): number => {
  const byRound = Arr.groupBy(journalOf(cwd), ({ round }) => round)
  const started = readdirSync(cwd).flatMap((name) => /^ran-(.*)/.exec(name)?.[1] ?? [])
  assert.deepEqual(Object.keys(byRound).toSorted(), started.toSorted(), "The rounds that ran, and those that were seen")
  let again = 0
  for (const [round, entries] of Object.entries(byRound)) {
    assert.equal(read(cwd, `ran-${round}`), "\n", `Round ${round} ran more than once`)
    const printed = read(cwd, `printed-${round}`)
    const kept = entries.filter((entry, index) => !isGivenAgain(entry, entries[index + 1]))
    again += entries.length - kept.length
    assert.equal(hash("sha1", kept.map(({ text }) => text).join("")), hash("sha1", printed), `The output of ${round}`)
    // One more may have been on its way when its client was killed.
    const lines = printed.match(/typed \d+\n/g) ?? []
    const typed = entries.flatMap((entry) => entry.typed ?? [])
    assert.deepEqual(lines, [...typed, `typed ${typed.length}\n`].slice(0, Math.max(typed.length, lines.length)))
  }
  return again
}

export const remote: Trial = Effect.fnUntraced(function* ({ count, seed }) {
  const directory = yield* Effect.acquireRelease(
    Effect.sync(() => mkdtempSync(join(tmpdir(), "remote-"))),
    (path) => Effect.sync(() => rmSync(path, { recursive: true }))
  )
  const socket = join(directory, "host")
  const server = yield* NodeShellServer.make({ socket, lease: LEASE, profile: false })
  const faults = { cuts: 0, stops: 0, kills: 0 }

  const harass = Effect.fnUntraced(function* (tenant: number) {
    const cwd = join(directory, `tenant-${tenant}`)
    mkdirSync(cwd)
    const relay = yield* makeRelay(`${cwd}.sock`, socket)
    const calls = (): number => read(cwd, "journal").split("\n").length - 1
    while (calls() < count / TENANTS) {
      const { child, exited } = startClient(relay.path, cwd)
      yield* Effect.addFinalizer(() => Effect.sync(() => child.kill("SIGKILL")))
      const before = calls()
      while (calls() === before && child.exitCode === null) yield* Effect.sleep(50)
      for (let left = yield* Random.nextIntBetween(1, 40); left > 0; left--) {
        yield* Effect.sleep(yield* Random.nextIntBetween(0, 60))
        const stops = (yield* Random.next) < 0.15
        if (stops) faults.stops += Number(child.kill("SIGSTOP"))
        if (!stops || (yield* Random.nextBoolean)) faults.cuts += relay.cut()
        if (stops) yield* Effect.map(Effect.sleep(yield* Random.nextIntBetween(0, 200)), () => child.kill("SIGCONT"))
      }
      yield* Effect.sleep(yield* Random.nextIntBetween(0, 60))
      faults.kills += Number(child.kill("SIGKILL"))
      assert.deepEqual(yield* Effect.promise(() => exited), [null, "SIGKILL"], "A client failed")
      // The kill may have come in the middle of a line.
      truncateSync(join(cwd, "journal"), readFileSync(join(cwd, "journal")).lastIndexOf("\n") + 1)
    }
    assert.deepEqual(yield* Effect.promise(() => startClient(relay.path, cwd, "last").exited), [0, null])
    return { calls: calls(), again: check(cwd) }
  })

  const results = yield* Effect.forEach(
    Arr.range(1, TENANTS),
    (tenant) => Random.withSeed(harass(tenant), `${seed} ${tenant}`),
    { concurrency: TENANTS }
  )
  const left = yield* leaveRunning(socket)
  yield* server.awaitIdle(0)
  assert.deepEqual(left.filter(isAlive), [], "Survivors of the lease")
  const sum = (key: "calls" | "again"): number => results.reduce((total, result) => total + result[key], 0)
  return (
    `${sum("calls")} calls through ${faults.cuts} cuts, ${faults.stops} stops and ${faults.kills} kills; every command ran once, ` +
    `and every byte came; ${sum("again")} unconfirmed replies were given again after a kill`
  )
}, Effect.scoped)

/** Gives the ids of processes that only the lease will end. */
const leaveRunning = Effect.fnUntraced(function* (socket: string) {
  const { shell } = yield* NodeRemoteShell.make({ socket, tenant: "left" })
  const cmd = "setsid sleep 600 & echo pid=$! pid=$$ .; exec sleep 600"
  const pids = pidsIn((yield* shell.exec({ cmd, until: Until.pattern("\\.") })).text)
  assert.equal(pids.filter(isAlive).length, 2)
  return pids
}, Effect.scoped)
