/** What an agent does, each checked to the byte. */
import { type Reply, type Shell, UnifiedExec, Until } from "@unified-exec/core"
import { Bytes, Effect, Random } from "effect"
import assert from "node:assert/strict"
import { hash } from "node:crypto"
import { isAlive, pidsIn, startOf } from "./leftovers.ts"

const wait = 30_000

export const counted = (from: number, to: number, ending: string = "\n"): Buffer =>
  Buffer.from(Array.from({ length: to - from + 1 }, (_, index) => `${from + index}${ending}`).join(""))

export const assertSame = (actual: Uint8Array, expected: Uint8Array): void =>
  assert.deepEqual([actual.length, hash("sha1", actual)], [expected.length, hash("sha1", expected)])

/** Background processes that the service must end when it closes. */
export const abandoned: Array<{ readonly pid: number; readonly start: string }> = []

const toEnd = Effect.fnUntraced(function* (shell: Shell, first: Reply, patience: number = Infinity) {
  const replies = [first]
  while (replies.at(-1)?.status._tag === "Running") {
    const reply = yield* Effect.timeoutOption(shell.poll(first.id), patience)
    if (reply._tag === "Some") replies.push(reply.value)
  }
  return Bytes.concat(replies.map(({ output }) => output))
})

const prints = Effect.fnUntraced(function* (shell: Shell, tty: boolean) {
  const [from, length, code] = [
    yield* Random.nextIntBetween(1, 1e6),
    Math.floor(20_000 ** (yield* Random.next)),
    yield* Random.nextIntBetween(0, 9)
  ]
  const reply = yield* shell.exec({ cmd: `seq ${from} ${from + length}; exit ${code}`, tty, wait })
  assert.deepEqual(reply.status, { _tag: "Exited", code })
  assertSame(reply.output, counted(from, from + length, tty ? "\r\n" : "\n"))
})

const isPolledImpatiently = Effect.fnUntraced(function* (shell: Shell, tty: boolean) {
  const first = yield* shell.exec({ cmd: "seq 1 5000; sleep .02; seq 5001 9000", tty, until: Until.pattern("\n") })
  assertSame(yield* toEnd(shell, first, yield* Random.nextIntBetween(1, 10)), counted(1, 9000, tty ? "\r\n" : "\n"))
})

const reads = Effect.fnUntraced(function* (shell: Shell, tty: boolean) {
  const input = counted(1, yield* Random.nextIntBetween(1, 8000))
  const { id } = yield* shell.exec({
    cmd: `${tty ? "stty -echo; " : ""}echo up; sha1sum`,
    tty,
    stdin: true,
    until: Until.pattern("up\n"),
    wait
  })
  assert.equal((yield* shell.write(id, { input, eof: true, wait })).text, `${hash("sha1", input)}  -\n`)
})

const overflows = Effect.fnUntraced(function* (shell: Shell) {
  const { id } = yield* shell.exec({ cmd: "seq 300000", wait })
  const { lines } = yield* shell.readLog(id, { maxBytes: 2 ** 23 })
  assertSame(Buffer.from(lines.map(({ text }) => `${text}\n`).join("")), counted(1, 300_000))
})

const DAEMON = "trap '' HUP; setsid sleep 600 >/dev/null 2>&1 & echo pid=$! pid=$$"

const isKilled = Effect.fnUntraced(function* (shell: Shell, tty: boolean) {
  const { id, text } = yield* shell.exec({ cmd: `${DAEMON}; wait`, tty, until: Until.pattern("\n"), wait })
  yield* shell.kill(id)
  assert.deepEqual(pidsIn(text).map(isAlive), [false, false])
})

const isInterrupted = Effect.fnUntraced(function* (shell: Shell, tty: boolean) {
  const reply = yield* Effect.timeoutOption(shell.exec({ cmd: "sleep 600", tty }), yield* Random.nextIntBetween(0, 8))
  assert.equal(reply._tag, "None")
})

const timesOut = Effect.fnUntraced(function* (shell: Shell, tty: boolean) {
  const { status } = yield* shell.exec({ cmd: "sleep 600", tty, timeout: yield* Random.nextIntBetween(0, 8), wait })
  assert.deepEqual(status, { _tag: "Exited", code: 124, timedOut: true })
})

const leavesDaemon = Effect.fnUntraced(function* (shell: Shell, tty: boolean) {
  const [daemon = 0] = pidsIn((yield* shell.exec({ cmd: DAEMON, tty, wait })).text)
  abandoned.push({ pid: daemon, start: startOf(daemon) ?? assert.fail("The daemon did not outlive its command") })
})

type Operation = (shell: Shell, tty: boolean) => Effect.Effect<void, { readonly message: string }>

const WEIGHTS: ReadonlyArray<readonly [Operation, number]> = [
  [prints, 700],
  [reads, 100],
  [isPolledImpatiently, 60],
  [isKilled, 60],
  [isInterrupted, 40],
  [timesOut, 32],
  [overflows, 5],
  [leavesDaemon, 3]
]
const DECK = WEIGHTS.flatMap(([operation, weight]) => Array.from({ length: weight }, () => operation))

/** Runs one command. */
export const randomOperation: Effect.Effect<void, { readonly message: string }, UnifiedExec> = Effect.gen(function* () {
  const operation = DECK[yield* Random.nextIntBetween(0, DECK.length - 1)] ?? prints
  yield* operation(yield* UnifiedExec, (yield* Random.next) < 0.3)
})
