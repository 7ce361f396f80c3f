import { assert, it } from "@effect/vitest"
import xterm from "@xterm/headless"
import { Effect } from "effect"
import { bytes, cmd, forever, lines, on, steps, tagsOf } from "../support.ts"

it.effect(
  "a full-screen program is shown by its screen, until it leaves",
  on(
    steps("before\r\n\x1b[?1049h\x1b[Hone\r\ntwo", 300, "\x1b[1;1HONE", 5000, "\x1b[?1049lafter", forever),
    function* (shell) {
      const first = yield* shell.exec({ cmd, tty: true, wait: 250 })
      assert.deepStrictEqual([first.text, tagsOf(first)], ["before\none\ntwo", ["Screen"]])
      assert.strictEqual((yield* shell.poll(first.id)).text, "ONE\ntwo")
      assert.deepStrictEqual(yield* shell.screen(first.id), {
        text: "ONE\ntwo",
        cursor: { row: 1, col: 4 },
        cols: 120,
        rows: 40,
        alternate: true
      })
      assert.deepInclude(yield* shell.poll(first.id), { text: "after", notes: [] })
    }
  )
)

it.effect(
  "output that scrolled off after a clear is not replaced by the screen",
  on(steps(`\x1b[H\x1b[2J${lines(1, 100)}`), function* (shell) {
    assert.strictEqual((yield* shell.exec({ cmd, tty: true })).text, lines(1, 100))
  })
)

it.effect(
  "queries get true answers, and a resize reaches the terminal and the screen",
  on(
    Effect.fnUntraced(function* ({ emit, read, size }) {
      yield* Effect.sleep(300)
      yield* emit("one\r\ntwo\x1b[999C\x1b[")
      yield* emit("6n")
      yield* emit(JSON.stringify([yield* read, yield* size]))
    }),
    function* (shell) {
      const { id } = yield* shell.exec({ cmd, tty: true, rows: 10, wait: 250 })
      yield* shell.resize(id, { cols: 50 })
      assert.include((yield* shell.poll(id)).text, JSON.stringify(["\x1b[2;50R", { cols: 50, rows: 10 }]))
    }
  )
)

it.effect(
  "a pipe has no screen",
  on(steps(), function* (shell) {
    assert.include((yield* Effect.flip(shell.screen((yield* shell.exec({ cmd })).id))).message, "tty: true")
  })
)

it.effect.each([
  ["lines", lines(1, 200_000).replaceAll("\n", "\r\n")],
  ["coloured lines", `\x1b[5;1Hold${lines(1, 100_000).replaceAll("\n", "\x1b[31m!\x1b[0m\r\n")}`],
  ["one long line", `top\r\n${"0123456".repeat(150_000)}`],
  ["progress", `top\r\n${lines(1, 200_000).replaceAll("\n", "\r")}`]
] as const)("skipping through a flood of %s leaves the same screen", ([, output]) => {
  const flood = bytes(output)
  const chunks = Array.from({ length: Math.ceil(flood.length / 4093) }, (_, index) =>
    flood.subarray(index * 4093, (index + 1) * 4093)
  )
  return on(steps(...chunks), function* (shell) {
    const { id } = yield* shell.exec({ cmd, tty: true, cols: 30, rows: 8 })
    const reference = new xterm.Terminal({ cols: 30, rows: 8, scrollback: 0, allowProposedApi: true })
    yield* Effect.callback((resume) => reference.write(flood, () => resume(Effect.void)))
    const rows = Array.from({ length: 8 }, (_, row) => reference.buffer.active.getLine(row)?.translateToString(true))
    assert.strictEqual((yield* shell.screen(id)).text, rows.join("\n").trimEnd())
  })()
})

it.effect(
  "text after a clear keeps its tabs and long lines",
  on(steps(`error\r\n\x1b[H\x1b[2Ja\tb  \r\n${"x".repeat(300)}`), function* (shell) {
    assert.deepInclude(yield* shell.exec({ cmd, tty: true }), {
      text: `a\tb  \n${"x".repeat(300)}`,
      notes: [{ _tag: "Folded" }]
    })
  })
)

it.effect(
  "a sequence with a huge count does not hold the host",
  on(steps("\x1b[2000000000Lok"), function* (shell) {
    assert.strictEqual((yield* shell.screen((yield* shell.exec({ cmd, tty: true })).id)).text, "ok")
  })
)

it.effect.each([
  ["an emoji takes two cells", "🚀✅abc\x1b[5Gx", "🚀✅xbc"],
  ["a count beyond the screen is clamped", "a\r\nb\r\nc\x1b[2H\x1b[999M", "a"],
  ["a repeat", "0\x1b[8b", "000000000"],
  ["a heap of accents is not repeated whole", `a${"\u0301".repeat(30)}\u0301\x1b[2b`, `a${"\u0301".repeat(33)}`]
] as const)("on the screen, %s", ([, output, expected]) =>
  on(steps(output), function* (shell) {
    assert.strictEqual((yield* shell.screen((yield* shell.exec({ cmd, tty: true })).id)).text, expected)
  })()
)

it.effect.each([
  ["\x1b]10;?\x07", "\x1b]10;rgb:ffff/ffff/ffff\x1b\\"],
  ["\x1b]11;?\x1b\\", "\x1b]11;rgb:0000/0000/0000\x1b\\"],
  ["\x1b[18t", "\x1b[8;40;120t"],
  ["ab\x1b[6n\x1bc\x1bc", "\x1b[1;3R"]
] as const)("the query %j is answered", ([query, answer]) =>
  on(
    Effect.fnUntraced(function* ({ emit, read }) {
      yield* emit(query)
      yield* emit(JSON.stringify(yield* read))
    }),
    function* (shell) {
      assert.strictEqual((yield* shell.exec({ cmd, tty: true })).text, JSON.stringify(answer))
    }
  )()
)
