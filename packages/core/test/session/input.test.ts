import { assert, describe, it } from "@effect/vitest"
import type { Script } from "@unified-exec/test"
import { Effect } from "effect"
import { encodeKeys } from "../../src/internal/terminal/keys.ts"
import { cmd, codeOf, forever, now, on, steps } from "../support.ts"

const countsAfter = (delay: number): Script =>
  Effect.fnUntraced(function* ({ read, emit }) {
    yield* Effect.sleep(delay)
    let count = 0
    for (let piece = yield* read; piece !== undefined; piece = yield* read) count += piece.length
    yield* emit(`${count}`)
  })

describe("input", () => {
  it.effect(
    "that is not read stays queued, and the deadline holds",
    on(countsAfter(2000), function* (shell) {
      const { id } = yield* shell.exec({ cmd, stdin: true, wait: 250 })
      const reply = yield* shell.write(id, { input: "x".repeat(10_000), eof: true })
      assert.deepStrictEqual([yield* now, reply.notes], [500, [{ _tag: "InputQueued", bytes: 10_000 - 4096 }]])
      assert.include((yield* Effect.flip(shell.write(id, { input: "more" }))).message, "closed by eof")
      assert.deepInclude(yield* shell.poll(id), { text: "10000", notes: [] })
    })
  )

  it.effect(
    "past the limit is refused whole",
    on(
      countsAfter(0),
      function* (shell) {
        const { id } = yield* shell.exec({ cmd, stdin: true, wait: 250 })
        assert.match(
          (yield* Effect.flip(shell.write(id, { input: "x".repeat(101) }))).message,
          /101 bytes.*limit is 100/
        )
        assert.strictEqual((yield* shell.write(id, { eof: true })).text, "0")
      },
      { limits: { inputBytes: 100 } }
    )
  )

  it.effect(
    "Ctrl-C gets past a stalled write, and drops it",
    on(
      (self) => Effect.andThen(Effect.flatten(self.trapSignals), countsAfter(0)(self)),
      function* (shell) {
        const { id } = yield* shell.exec({ cmd, tty: true, wait: 250 })
        yield* shell.write(id, { input: "x".repeat(10_000) })
        assert.deepStrictEqual((yield* shell.write(id, { keys: ["ctrl+c"] })).notes, [
          { _tag: "InputDropped", bytes: 10_000 - 4096 }
        ])
        assert.strictEqual((yield* shell.write(id, { input: "abc", eof: true })).text, "3")
      }
    )
  )

  it.effect(
    "a plain pipe takes only Ctrl-C",
    on(steps(forever), function* (shell) {
      const { id } = yield* shell.exec({ cmd, wait: 250 })
      assert.match((yield* Effect.flip(shell.write(id, { input: "y\n" }))).message, /tty.*stdin/)
      assert.strictEqual(codeOf(yield* shell.write(id, { input: "\x03" })), 130)
    })
  )

  it.effect(
    "arrows follow the program's cursor mode",
    on(
      Effect.fnUntraced(function* ({ read, emit }) {
        const first = yield* read
        yield* emit("\x1b[?1h")
        yield* emit(JSON.stringify([first, yield* read]))
      }),
      function* (shell) {
        const { id } = yield* shell.exec({ cmd, tty: true, wait: 250 })
        yield* shell.write(id, { input: "a", keys: ["Up"] })
        assert.deepStrictEqual(JSON.parse((yield* shell.write(id, { keys: ["Up"] })).text), ["a\x1b[A", "\x1bOA"])
      }
    )
  )
})

describe("keys", () => {
  it.effect.each([
    [["Enter", "RETURN", " enter "], "\r\r\r"],
    [["Ctrl+C", "ctrl-c", "C-c", "^C", "CONTROL + c"], "\x03".repeat(5)],
    [["Escape", "esc", "Tab", "Shift+Tab", "Backspace", "Space", " "], "\x1b\x1b\t\x1b[Z\x7f  "],
    [["Down", "ArrowDown", "down_arrow", "End", "Ctrl+Right"], "\x1b[B\x1b[B\x1b[B\x1b[F\x1b[1;5C"],
    [["F1", "f5", "Page Down", "Shift+Delete"], "\x1bOP\x1b[15~\x1b[6~\x1b[3;2~"],
    [["q", "G", "+", "é", "Alt+b", "Shift+g", "Ctrl+]"], "qG+é\x1bbG\x1d"]
  ] as const)("%j", ([keys, expected]) =>
    Effect.map(encodeKeys(keys, false), (sent) => assert.strictEqual(sent, expected))
  )

  it.effect.each(["Entr", "Ctrl+", "Ctrl+1", "F13", "", "constructor"])("%j is refused by name", (key) =>
    Effect.map(Effect.flip(encodeKeys(["Up", key], false)), ({ message }) =>
      assert.include(message, `Unknown key "${key}"`)
    )
  )
})
