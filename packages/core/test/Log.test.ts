import { assert, describe, it } from "@effect/vitest"
import { type LogFile, type LogPage, type LogRequest, LogStore, LogStoreError, type Shell } from "@unified-exec/core"
import type { Script } from "@unified-exec/test"
import { Arbitrary, Effect, Layer, Schema } from "effect"
import { cmd, lines, now, on, seeded, steps, tagsOf } from "./support.ts"

const numbered = (page: LogPage) => page.lines.map(({ number, text }) => `${number}: ${text}`)

/** Prints in pieces, as a real process does, so that the store gets its turns. */
const prints =
  (output: string, size = 50): Script =>
  ({ emit }) =>
    Effect.forEach(Array.from({ length: Math.ceil(output.length / size) }), (_, index) =>
      Effect.andThen(emit(output.slice(index * size, (index + 1) * size)), Effect.yieldNow)
    )

const readAll = Effect.fnUntraced(function* (shell: Shell, id: number, request: LogRequest) {
  let page = yield* shell.readLog(id, request)
  const all = [...page.lines]
  while (page.next !== undefined) all.push(...(page = yield* shell.readLog(id, { ...request, ...page.next })).lines)
  return { ...page, lines: all }
})

const storeWith = (change: (file: LogFile) => Partial<LogFile>) =>
  Layer.effect(
    LogStore,
    LogStore.useSync(({ open }) => ({ open: Effect.map(open, (file) => ({ ...file, ...change(file) })) }))
  ).pipe(Layer.provide(LogStore.layerMemory))

describe("reading", () => {
  it.effect(
    "by range and from the end, consuming nothing",
    on(steps(300, lines(1, 100)), function* (shell) {
      const { id } = yield* shell.exec({ cmd, wait: 250 })
      yield* shell.awaitEnd(id)
      const page = yield* shell.readLog(id, { startLine: 17, maxLines: 2 })
      assert.deepStrictEqual(
        [numbered(page), page.totalLines, page.next],
        [["17: 17", "18: 18"], 100, { startLine: 19, startByte: 0 }]
      )
      assert.deepStrictEqual(numbered(yield* shell.readLog(id, { startLine: -2 })), ["99: 99", "100: 100"])
      assert.isEmpty((yield* shell.readLog(id, { startLine: 101 })).lines)
      assert.strictEqual((yield* shell.poll(id)).text, lines(1, 100))
    })
  )

  it.effect(
    "cleaned or raw",
    on(steps("\x1b[1ma\\b\x1b[0m\n1%\r2%\n", Buffer.from("caf\xe9", "latin1")), function* (shell) {
      const { id } = yield* shell.exec({ cmd })
      const page = yield* shell.readLog(id)
      assert.deepStrictEqual(
        [numbered(page), tagsOf(page)],
        [
          ["1: a\\b", "2: 2%", "3: caf\ufffd"],
          ["Folded", "NotUtf8"]
        ]
      )
      assert.deepStrictEqual(numbered(yield* shell.readLog(id, { raw: true })), [
        String.raw`1: \x1b[1ma\\b\x1b[0m`,
        String.raw`2: 1%\r2%`,
        String.raw`3: caf\xe9`
      ])
    })
  )

  const piece = Schema.Literals(["a", "é🐙", "\n", "\r\n", "\t ", "x".repeat(300), "0123456789".repeat(7000)])
  it.effect.prop(
    "paging through a log within its quota gives back all of it",
    {
      parts: Arbitrary.array(Arbitrary.schema(piece), { maxLength: 14 }),
      pages: Schema.Literals([1, 3, 20]),
      maxLines: Schema.Literals([1, 3, 1000])
    },
    ({ parts, pages, maxLines }) => {
      const output = parts.join("")
      const size = Buffer.byteLength(output)
      return on(
        steps(...parts),
        function* (shell) {
          const page = yield* readAll(shell, (yield* shell.exec({ cmd })).id, {
            maxLines,
            maxBytes: 1 + Math.floor(size / pages)
          })
          const whole = page.lines.map(({ text, cut }) => (cut ? text : `${text}\n`)).join("")
          assert.isTrue(whole === (page.unterminated ? `${output}\n` : output))
          assert.isEmpty(page.dropped)
        },
        { limits: { logBytes: Math.max(64, size + 16) } }
      )()
    },
    seeded(150)
  )
})

describe("searching", () => {
  for (const [name, output, pattern, expected] of [
    ["a redraw", "error: disk\rprogress 100% done\n", "^error", "1: error: disk"],
    ["binary data", "\0\0\0\x1b[31mERROR\x1b[0m: bad\0\0\0\x01".padEnd(60, "\0"), "ERROR: bad", "1: ERROR: bad"],
    ["a byte order mark", "\ufeffname,age\n", "^name", "1: name,age"]
  ] as const) {
    it.effect(
      `finds text behind ${name}`,
      on(steps(output), function* (shell) {
        assert.deepStrictEqual(numbered(yield* shell.readLog((yield* shell.exec({ cmd })).id, { pattern })), [expected])
      })
    )
  }

  for (const filler of ["\x1b[31mx\x1b[0m", Uint8Array.of(0xe9), "é"]) {
    it.effect(
      `paging from where a match is said to be leads to it, after ${JSON.stringify(filler)}`,
      on(steps(...Array.from({ length: 3000 }, () => filler), "NEEDLE"), function* (shell) {
        const { id } = yield* shell.exec({ cmd })
        const [line] = (yield* shell.readLog(id, { pattern: "NEEDLE" })).lines
        assert.isAbove(line?.startByte ?? 0, 0)
        assert.include((yield* shell.readLog(id, { startByte: line?.startByte })).lines[0]?.text, "NEEDLE")
      })
    )
  }

  it.effect(
    "gives matches with context, and goes on where it stopped",
    on(
      prints(lines(1, 40_000), 5000),
      function* (shell) {
        const { id } = yield* shell.exec({ cmd })
        const page = yield* shell.readLog(id, { pattern: "^(12774|12776|30000)$", context: 1, maxLines: 2 })
        assert.deepStrictEqual(
          page.lines.map(({ number, match }) => [number, match === true]),
          [
            [12_773, false],
            [12_774, true],
            [12_775, false],
            [12_776, true],
            [12_777, false]
          ]
        )
        assert.deepStrictEqual(page.next, { startLine: 29_999, startByte: 0 })
        const every = yield* readAll(shell, id, { pattern: "000$", maxBytes: 40 })
        assert.deepStrictEqual(
          every.lines.map(({ number }) => number / 1000),
          Array.from({ length: 40 }, (_, index) => index + 1)
        )
      },
      { limits: { logBytes: 400_000 } }
    )
  )

  it.effect(
    "sees through colours and CRLF",
    on(steps("ok\r\n\x1b[31merr\x1b[0mor\r\nerrors\r\n"), function* (shell) {
      const { id } = yield* shell.exec({ cmd, tty: true })
      assert.deepStrictEqual(numbered(yield* shell.readLog(id, { pattern: "^error$" })), ["2: error"])
    })
  )

  it.effect(
    "finds a match on a block's border in a long line, and says where it is",
    on(steps(`first\n${"0".repeat(131_069)}NEEDLE${"0".repeat(200_000)}x\nlast`), function* (shell) {
      const { id } = yield* shell.exec({ cmd })
      const [line] = (yield* shell.readLog(id, { pattern: "NEEDLE" })).lines
      assert.deepInclude(line, { number: 2, startByte: 131_069 - 200, cut: true })
      assert.strictEqual(line?.text.indexOf("NEEDLE"), 200)
      assert.strictEqual(
        (yield* shell.readLog(id, { startLine: 2, startByte: 131_069, maxBytes: 6 })).lines[0]?.text,
        "NEEDLE"
      )
      assert.isEmpty((yield* shell.readLog(id, { pattern: "0$|^0+x" })).lines)
      assert.deepStrictEqual(
        (yield* shell.readLog(id, { pattern: "last", context: 2 })).lines.map(({ number }) => number),
        [1, 2, 3]
      )
    })
  )
})

describe("storage", () => {
  const output = lines(1, 3000)

  /** Whatever was dropped, the start and the end are there, and each whole line has its true number. */
  const assertEnds = Effect.fnUntraced(function* (shell: Shell, id: number, reason: RegExp) {
    const page = yield* readAll(shell, id, {})
    const whole = page.lines.filter(({ cut, startByte }) => !cut && !startByte)
    assert.deepStrictEqual(
      whole.map(({ text }) => text),
      whole.map(({ number }) => String(number))
    )
    assert.deepStrictEqual([whole[0]?.number, whole.at(-1)?.number, page.totalLines], [1, 3000, 3000])
    const kept = page.lines.reduce((sum, { text, cut }) => sum + text.length + (cut ? 0 : 1), 0)
    assert.strictEqual(kept + page.dropped.reduce((sum, { bytes }) => sum + bytes, 0), output.length)
    assert.match(page.dropReason ?? "", reason)
    return kept
  })

  it.effect(
    "small output never reaches the store",
    on(
      steps(lines(1, 100_000)),
      function* (shell) {
        const reply = yield* shell.exec({ cmd })
        assert.deepStrictEqual([reply.log, (yield* shell.readLog(reply.id)).lines.length > 0], ["complete", true])
        assert.strictEqual(opened, 0)
      },
      { logStore: storeWith(() => (opened++, {})) }
    )
  )
  let opened = 0

  let highest = 0
  it.effect(
    "past its quota a log keeps the start and the most recent output",
    on(
      prints(output),
      function* (shell) {
        const { id, log } = yield* shell.exec({ cmd })
        assert.strictEqual(log, "incomplete")
        assert.isAtLeast(yield* assertEnds(shell, id, /over the log's quota/), 1600)
        yield* Effect.sleep(1000)
        yield* assertEnds(shell, id, /over the log's quota/)
        assert.strictEqual(highest, 1600)
      },
      {
        limits: { logBytes: 1600 },
        logStore: storeWith((file) => ({
          write: (position, bytes) => (
            (highest = Math.max(highest, position + bytes.length)),
            file.write(position, bytes)
          )
        }))
      }
    )
  )

  it.effect(
    "under the total quota, finished logs make room for a running one",
    on(
      prints(output),
      function* (shell) {
        const [first, second] = [yield* shell.exec({ cmd }), yield* shell.exec({ cmd })]
        assert.isEmpty((yield* shell.readLog(second.id)).dropped)
        assert.match((yield* shell.readLog(first.id)).dropReason ?? "", /all sessions/)
      },
      { limits: { logBytes: 16_000, totalLogBytes: 20_000 } }
    )
  )

  it.effect(
    "a running log keeps its ends when the total quota is used up",
    on(
      prints(output),
      function* (shell) {
        assert.isAtMost(yield* assertEnds(shell, (yield* shell.exec({ cmd })).id, /all sessions/), 6000)
      },
      { limits: { logBytes: 16_000, totalLogBytes: 4000 } }
    )
  )
})

describe("a disk", () => {
  const MiB = 1 << 20
  const flood: Script = ({ emit }) =>
    Effect.replicateEffect(Effect.andThen(emit(`${"x".repeat(MiB - 1)}\n`), Effect.yieldNow), 40)
  const failure = new LogStoreError({ message: "no space" })

  for (const [name, logStore, elapsed, reason] of [
    ["that is full", storeWith(() => ({ write: () => failure })), 0, "no space"],
    ["that is read-only", Layer.succeed(LogStore, { open: failure }), 0, "no space"],
    ["that hangs", storeWith(() => ({ write: () => Effect.never })), 250, "the disk is too slow"]
  ] as const) {
    it.effect(
      `${name} costs the command ${elapsed} ms, and the reply says that the log is incomplete`,
      on(
        flood,
        function* (shell) {
          const reply = yield* shell.exec({ cmd })
          assert.deepStrictEqual([reply.ended, reply.log, yield* now], ["exit", "incomplete", elapsed])
          const page = yield* shell.readLog(reply.id, { pattern: "x" })
          assert.deepStrictEqual([page.dropReason, page.lines[0]?.number, page.lines.at(-1)?.number], [reason, 1, 40])
        },
        { logStore }
      )
    )
  }

  it.effect(
    "that is merely slower than a burst gets all of it",
    on(
      flood,
      function* (shell) {
        assert.strictEqual((yield* shell.exec({ cmd })).log, "complete")
      },
      {
        logStore: storeWith((file) => ({ write: (position, bytes) => Effect.delay(file.write(position, bytes), 100) }))
      }
    )
  )

  it.effect(
    "that cannot be read gives a gap, not a failure",
    on(
      prints(lines(1, 300)),
      function* (shell) {
        const page = yield* shell.readLog((yield* shell.exec({ cmd })).id)
        assert.deepStrictEqual([page.dropReason, page.lines.at(-1)?.text], ["no space", "300"])
      },
      { limits: { logBytes: 3200 }, logStore: storeWith(() => ({ read: () => failure })) }
    )
  )

  it.effect(
    "is not needed: the log can be off",
    on(
      steps("x"),
      function* (shell) {
        const { id, log } = yield* shell.exec({ cmd })
        assert.deepStrictEqual(
          [log, /turned the log off/.test((yield* Effect.flip(shell.readLog(id))).message)],
          ["off", true]
        )
      },
      { logStore: Layer.empty }
    )
  )
})
