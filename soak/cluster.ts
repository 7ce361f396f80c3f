/** Many tenants on four hosts of a cluster. `count` is the number of sessions, ten to a tenant. Build first. */
import { type Shell, Until } from "@unified-exec/core"
import * as RemoteShell from "@unified-exec/core/RemoteShell"
import * as NodeRemoteShell from "@unified-exec/pty/NodeRemoteShell"
import { Array as Arr, Duration, Effect, Schedule } from "effect"
import assert from "node:assert/strict"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { isAlive } from "./leftovers.ts"
import type { Trial } from "./trials.ts"

const HOSTS = 4
const SESSIONS_OF_TENANT = 10

/** Placements are timed over this many tenants, up to each mark. */
const SAMPLE = 25

const token = crypto.randomUUID()

/** The built one, since loading the source leaves garbage that would hide what sessions take. */
const bin = join(import.meta.dirname, "../packages/pty/dist/bin.js")

const startHost = Effect.fnUntraced(function* (directory: string) {
  const database = process.env["SOAK_DATABASE"] ?? `sqlite:${directory}/cluster.db`
  const flags = ["--listen", "127.0.0.1:0", "--token-file", join(directory, "tokens"), "--cluster", database]
  const child = spawn(process.execPath, ["--no-warnings", bin, "host", ...flags, "--no-profile"])
  const exit = once(child, "exit")
  yield* Effect.addFinalizer(() => Effect.promise(async () => child.kill() && (await exit)))
  const [said] = yield* Effect.promise(() => once(child.stderr, "data"))
  child.stderr.pipe(process.stderr)
  const url = /^Serving (\S+)/.exec(String(said))?.[1] ?? assert.fail(String(said))
  return { url, exit, pid: child.pid ?? 0 }
})

const residentKiB = (pid: number): number =>
  Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1])
const descriptorsOf = (pid: number): number => readdirSync(`/proc/${pid}/fd`).length
const sum = (numbers: ReadonlyArray<number>): number => numbers.reduce((total, each) => total + each, 0)
const median = (times: ReadonlyArray<number>): string =>
  times.toSorted((a, b) => a - b)[times.length >> 1]?.toFixed(1) ?? ""

/** Each session answers with a name that no other has. One in ten is on a terminal. */
const startSessions = (shell: Shell, tenant: string) =>
  Effect.forEach(Arr.range(1, SESSIONS_OF_TENANT), (number) => {
    const name = `${tenant}/${number}`
    const cmd = ["sh", "-c", `echo ready; while read line; do echo "${name} got $line."; done`]
    return Effect.map(
      shell.exec({ cmd, stdin: true, tty: number === 1, until: Until.pattern("ready"), wait: 30_000 }),
      ({ id }) => ({ shell, name, id })
    )
  })

export const cluster: Trial = Effect.fnUntraced(
  function* ({ count }) {
    const directory = mkdtempSync(join(tmpdir(), "cluster-"))
    yield* Effect.addFinalizer(() => Effect.sync(() => rmSync(directory, { recursive: true })))
    writeFileSync(join(directory, "tokens"), token)
    const hosts = yield* Effect.replicateEffect(startHost(directory), HOSTS)
    const url = hosts.map((host) => host.url)
    const overview = Effect.flatMap(NodeRemoteShell.transportTo({ url, token }), RemoteShell.overview)
    const until = (holds: (seen: RemoteShell.Overview) => boolean) =>
      Effect.repeat(overview, { until: holds, schedule: Schedule.spaced(100) })
    const total = (of: (pid: number) => number): number => sum(hosts.map(({ pid }) => of(pid)))
    yield* until((seen) => seen.hosts.length === HOSTS)
    const memoryBefore = total(residentKiB)

    const { pids, found } = yield* Effect.scoped(
      Effect.gen(function* () {
        const placements: Array<number> = []
        const sessions = yield* Effect.forEach(
          Arr.makeBy(Math.ceil(count / SESSIONS_OF_TENANT), (index) => `tenant-${index}`),
          Effect.fnUntraced(function* (tenant) {
            const [time, { shell }] = yield* Effect.timed(NodeRemoteShell.make({ url, token, tenant }))
            placements.push(Duration.toMillis(time))
            const started = yield* startSessions(shell, tenant)
            const end = ({ id }: { readonly id: number }) => Effect.andThen(shell.kill(id), shell.poll(id))
            yield* Effect.addFinalizer(() => Effect.orDie(Effect.forEach(started, end, { concurrency: "unbounded" })))
            return started
          })
        ).pipe(Effect.map(Arr.flatten))

        for (const input of ["one", "two"]) {
          const ask = ({ shell, name, id }: (typeof sessions)[number]) =>
            Effect.map(
              shell.write(id, { input: `${input}\n`, until: Until.pattern("\\.\n"), wait: 30_000 }),
              ({ text }) => assert.equal(text.replace(`${input}\n`, ""), `${name} got ${input}.\n`)
            )
          yield* Effect.forEach(sessions, ask, { concurrency: 32, discard: true })
        }

        const memory = total(residentKiB)
        const descriptors = total(descriptorsOf) / sessions.length
        const seen = yield* overview
        assert.equal(sum(seen.hosts.map((host) => host.sessions)), sessions.length)
        const timeAt = (mark: number): string => `${median(placements.slice(0, mark).slice(-SAMPLE))} ms at ${mark}`
        return {
          pids: seen.tenants.flatMap((tenant) => tenant.sessions.map(({ pid }) => pid)),
          found: [
            `${sessions.length} sessions answered in ${placements.length} tenants`,
            `the hosts had ${seen.hosts.map((host) => host.tenants).join(", ")} tenants`,
            `they grew from ${Math.round(memoryBefore / 1024)} to ${Math.round(memory / 1024)} MiB, ${Math.round((memory - memoryBefore) / sessions.length)} KiB a session, and had ${descriptors.toFixed(1)} descriptors for each`,
            `placing took ${timeAt(Math.min(50, placements.length))} and ${timeAt(placements.length)}`
          ].join("; ")
        }
      })
    )

    yield* until((seen) => seen.tenants.length === 0)
    assert.deepEqual(pids.filter(isAlive), [])
    for (const host of hosts) {
      yield* Effect.flatMap(NodeRemoteShell.transportTo({ url: host.url, token }), RemoteShell.drain)
      assert.deepEqual(yield* Effect.promise(() => host.exit), [0, null])
    }
    return found
  },
  Effect.scoped,
  Effect.orDie
)
