import { PersistentShell, UnifiedExec, Until } from "@unified-exec/core"
import { NodeUnifiedExec } from "@unified-exec/pty"
import { Clock, Effect, Random } from "effect"
import assert from "node:assert/strict"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { abandoned, assertSame, counted, randomOperation } from "./operations.ts"
import { holdings, isAlive, pidsIn, startOf } from "./leftovers.ts"

export interface Extent {
  readonly count: number
  readonly seconds: number
  readonly seed: string
}

/** Gives what it found, or fails. */
export type Trial = (extent: Extent) => Effect.Effect<string, { readonly message: string }>

const wait = 30_000
const onService = Effect.provide(NodeUnifiedExec.layer())
const range = (count: number): Array<number> => Array.from({ length: count }, (_, index) => index)

const WORKERS = 4

/** A seeded mix of everything, for a time or up to a count of commands. */
export const mix: Trial = Effect.fnUntraced(function* ({ count, seconds, seed }) {
  const end = (yield* Clock.currentTimeMillis) + seconds * 1000
  let commands = 0
  const work = Effect.gen(function* () {
    while (commands < count && (yield* Clock.currentTimeMillis) < end) yield* (commands++, randomOperation)
  })
  const { heapMiB } = yield* Effect.forEach(range(WORKERS), (worker) => Random.withSeed(work, `${seed} ${worker}`), {
    concurrency: WORKERS
  }).pipe(Effect.andThen(Effect.promise(holdings)), onService)
  const daemons = abandoned.splice(0)
  assert.deepEqual(
    daemons.filter(({ pid, start }) => startOf(pid) === start),
    []
  )
  return `${commands} commands, every byte right; ${daemons.length} daemons ended with the service; ${heapMiB} MiB of heap before closing`
})

/** One terminal after another, with the event loop now and then blocked while it prints. */
export const terminals: Trial = Effect.fnUntraced(function* ({ count }) {
  const shell = yield* UnifiedExec
  const expected = counted(1, 20_000, "\r\n")
  const block = Effect.sync(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 250))
  for (const run of range(count)) {
    if (run % 20 === 0) yield* Effect.forkChild(Effect.delay(block, 1 + (run % 13)))
    assertSame((yield* shell.exec({ cmd: "seq 20000", tty: true, wait })).output, expected)
  }
  return `${count} terminals, no byte lost`
}, onService)

/** All live at once, a quarter of them on terminals. */
export const sessions: Trial = ({ count }) =>
  Effect.gen(function* () {
    const shell = yield* UnifiedExec
    const heaps = [(yield* Effect.promise(holdings)).heapMiB]
    const started = yield* Effect.forEach(
      range(count),
      Effect.fnUntraced(function* (index) {
        const tty = index % 4 === 0
        const { id } = yield* shell.exec({
          cmd: `${tty ? "stty -echo; " : ""}echo up; read n; seq $n $((n + 2000))`,
          tty,
          stdin: true,
          until: Until.pattern("up\n"),
          wait
        })
        if (index + 1 === count / 2 || index + 1 === count) heaps.push((yield* Effect.promise(holdings)).heapMiB)
        return { id, tty }
      })
    )
    assert.equal((yield* shell.list).filter(({ status }) => status._tag === "Running").length, count)
    yield* Effect.forEach(
      started,
      ({ id, tty }) =>
        Effect.map(shell.write(id, { input: `${id}\n`, wait }), ({ output }) =>
          assertSame(output, counted(id, id + 2000, tty ? "\r\n" : "\n"))
        ),
      { concurrency: "unbounded" }
    )
    return `${count} live sessions, no byte lost; heap at none, half and all of them: ${heaps.join(", ")} MiB`
  }).pipe(Effect.provide(NodeUnifiedExec.layer({ limits: { liveSessions: count } })))

const EVERY_CORE_BUSY = `for n in $(seq ${navigator.hardwareConcurrency}); do while :; do :; done & done`

const REPLS = [
  ["bash --norc", (n: number): string => `echo $((${n} * 3))x`],
  ["python3 -q", (n: number): string => `print(f"{${n} * 3}x")`],
  ["node", (n: number): string => `console.log(${n} * 3 + "x")`]
] as const

/** Round trips that end on `Until.input`, first on a quiet machine and then with every core busy. */
export const repls: Trial = Effect.fnUntraced(function* ({ count }) {
  const shell = yield* UnifiedExec
  const env = { HOME: "/nonexistent", NODE_REPL_HISTORY: "" }
  const talk = Effect.forEach(
    REPLS,
    Effect.fnUntraced(function* ([cmd, line]) {
      const { id } = yield* shell.exec({ cmd, env, tty: true, until: Until.input, wait })
      for (const n of range(count)) {
        const { text, ended } = yield* shell.write(id, { input: `${line(n)}\n`, until: Until.input, wait })
        assert.ok(ended === "input" && text.includes(`\n${n * 3}x\n`), `${cmd}, trip ${n}: ${JSON.stringify(text)}`)
      }
      yield* shell.kill(id, { signal: "SIGHUP" })
    })
  )
  yield* talk
  yield* shell.exec({ cmd: EVERY_CORE_BUSY })
  yield* talk
  return `${count} round trips to each of ${REPLS.length} programs, quiet and busy, each with its own answer`
}, onService)

/** Commands in real shells, typed and through a persistent shell, first on a quiet machine and then with every core busy. */
export const shells: Trial = Effect.fnUntraced(function* ({ count }) {
  const shell = yield* UnifiedExec
  const lineFor = (n: number): string => `${n % 2 === 0 ? "" : "/bin/"}echo $((${n} * 3))x; (exit ${n % 200})`
  const talk = Effect.fnUntraced(function* (name: string, flag: string) {
    const { id } = yield* shell.exec({
      cmd: `${name} ${flag}`,
      env: { HISTFILE: "" },
      tty: true,
      until: Until.input,
      wait
    })
    const persistent = yield* PersistentShell.make({ shell: name })
    for (const n of range(count)) {
      const { text, commands } = yield* shell.write(id, { input: `${lineFor(n)}\n`, until: Until.input, wait })
      assert.deepEqual([text.match(/^\d+x$/gm), commands?.map(({ code }) => code)], [[`${n * 3}x`], [n % 200]], text)
      const result = yield* persistent.run(lineFor(n))
      assert.deepEqual([result.text, result.code], [`${n * 3}x\n`, n % 200])
    }
    yield* shell.kill(id)
  }, Effect.scoped)
  const both = Effect.andThen(talk("bash", "--norc"), talk("zsh", "-f"))
  yield* both
  yield* shell.exec({ cmd: EVERY_CORE_BUSY })
  yield* both
  return `${count} commands to bash and to zsh, typed and persistent, quiet and busy, each with its own output and code`
}, onService)

/** Hosts that are killed at random moments while they start commands. */
export const hostKills: Trial = Effect.fnUntraced(function* ({ count, seed }) {
  const delays = yield* Random.withSeed(Effect.replicateEffect(Random.nextIntBetween(0, 500), count), seed)
  let processes = 0
  let slowest = 0
  for (const delay of delays) {
    const record = join(tmpdir(), "started")
    writeFileSync(record, "")
    const host = spawn(process.execPath, [...process.execArgv, join(import.meta.dirname, "host.ts"), record], {
      stdio: ["ignore", "pipe", "inherit"]
    })
    yield* Effect.promise(() => once(host.stdout, "data"))
    yield* Effect.sleep(delay)
    host.kill("SIGKILL")
    const killedAt = yield* Clock.currentTimeMillis
    const recorded = (): Array<number> => pidsIn(readFileSync(record, "utf8"))
    // A command that was starting at the kill writes its id afterwards.
    yield* Effect.sleep(300)
    while (recorded().some(isAlive) && (yield* Clock.currentTimeMillis) < killedAt + 2000) yield* Effect.sleep(10)
    assert.deepEqual(recorded().filter(isAlive), [], `Survivors of a kill after ${delay} ms`)
    slowest = Math.max(slowest, (yield* Clock.currentTimeMillis) - killedAt)
    processes += recorded().length
    rmSync(record)
  }
  return `${count} hosts killed, none of their ${processes} processes survived; all gone within ${slowest} ms`
})
