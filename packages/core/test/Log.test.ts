import { assert, describe, it } from "@effect/vitest"
import { type LogPage } from "@unified-exec/core"
import { Arbitrary, Schema } from "effect"
import { cmd, lines, on, prints, property, readAll, steps, tagsOf } from "./support.ts"

const numbered = (page: LogPage) => page.lines.map(({ number, text }) => `${number}: ${text}`)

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
  property(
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
        { limits: { logBytes: Math.max(64, size), replyBytes: 8, transcriptBytes: 8 } }
      )()
    },
    75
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
      { limits: { logBytes: 400_000, replyBytes: 8, transcriptBytes: 8 } }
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
