import { assert, describe, it } from "@effect/vitest"
import { Pause, Until } from "@unified-exec/core"
import type { Script } from "@unified-exec/test"
import { Effect } from "effect"
import { at, bytes, cmd, forever, lines, now, on, steps } from "./support.ts"

describe("Until.pattern", () => {
  for (const [name, pattern, script, expected] of [
    ["across chunks and colours", "^READY$", steps("RE\x1b[3", 100, "2mAD", 100, "Y\x1b[0m\r\n", forever), 200],
    ["across a split character", "é!", steps(bytes("é").subarray(0, 1), 100, bytes("é!").subarray(1), forever), 100],
    ["across lines", "a\\nb", steps("a\n", 100, "b", forever), 100],
    ["as a RegExp with flags", /ready/i, steps(100, "Ready", forever), 100],
    ["in what the reply omits", "^5000$", steps(100, lines(1, 30_000), forever), 100],
    ["at the end of a prompt, after a moment's silence", "> $", steps(100, "> ", forever), 110],
    ["not in a line that goes on", "^10$", steps("10", 5, "0\n", 95, "10\n", forever), 100],
    ["not in a line that goes on at once", "^1$", steps("1", "0\n", 100, "1\n", forever), 100],
    ["not where a long line was cut", "^b", steps("a", "b".repeat(9000), 5, "b", 95, "\nb", forever), 100]
  ] as const) {
    it.effect(
      `matches ${name}`,
      on(
        script,
        function* (shell) {
          const reply = yield* shell.exec({ cmd, until: Until.pattern(pattern) })
          assert.deepStrictEqual([reply.ended, yield* now], ["pattern", expected])
        },
        { limits: { replyBytes: 100 } }
      )
    )
  }

  for (const replyBytes of [100, 1_000_000]) {
    it.effect(
      `finds what came between calls, with ${replyBytes} bytes kept`,
      on(
        steps(300, lines(1, 50_000), forever),
        function* (shell) {
          const { id } = yield* shell.exec({ cmd, wait: 250 })
          yield* Effect.sleep(100)
          assert.strictEqual((yield* shell.poll(id, { until: Until.pattern("^25000$") })).ended, "pattern")
          assert.strictEqual(yield* now, 350)
        },
        { limits: { replyBytes } }
      )
    )
  }

  it.effect(
    "ignores what was returned already",
    on(steps("READY\n", forever), function* (shell) {
      const until = Until.pattern("READY")
      const { id } = yield* shell.exec({ cmd, until })
      assert.strictEqual((yield* shell.poll(id, { until })).ended, "deadline")
    })
  )

  it.effect(
    "survives a pattern that would make a backtracking engine run for ever",
    on(steps(`${"a".repeat(50_000)}!\n`, forever), function* (shell) {
      assert.strictEqual((yield* shell.exec({ cmd, until: Until.pattern("^(a+)+$") })).ended, "deadline")
    })
  )

  it.effect(
    "gives a write the wait of a first call",
    on(steps(3000, "done", forever), function* (shell) {
      const { id } = yield* shell.exec({ cmd, stdin: true, wait: 250 })
      assert.strictEqual((yield* shell.write(id, { input: "go", until: Until.pattern("done") })).ended, "pattern")
    })
  )
})

describe("Until.idle", () => {
  it.effect(
    "counts from the last output",
    on(steps("a", 200, "b", 200, "c", forever), function* (shell) {
      const reply = yield* shell.exec({ cmd, until: Until.any(Until.idle(300), Until.pattern("z")) })
      assert.deepStrictEqual([reply.ended, reply.text, yield* now], ["idle", "abc", 700])
    })
  )

  it.effect(
    "does not count paused time",
    on(steps(forever), function* (shell) {
      yield* at(100, Pause.during(Effect.sleep(1000)))
      yield* shell.exec({ cmd, until: Until.idle(300) })
      assert.strictEqual(yield* now, 1300)
    })
  )
})

describe("Until.input", () => {
  const until = Until.input
  const repl: Script = ({ emit, readLine }) =>
    Effect.forever(
      Effect.andThen(
        emit("> "),
        Effect.flatMap(readLine, (line) => Effect.delay(emit(`${line}!\n`), 100))
      )
    )

  it.effect(
    "holds once the input is answered, and a poll then waits",
    on(repl, function* (shell) {
      const first = yield* shell.exec({ cmd, tty: true, until })
      const second = yield* shell.write(first.id, { input: "hi\n", until })
      assert.deepStrictEqual([first.ended, first.text, second.ended, second.text], ["input", "> ", "input", "hi!\n> "])
      assert.strictEqual(yield* now, 102)
      assert.strictEqual((yield* shell.poll(first.id, { until })).ended, "deadline")
    })
  )

  it.effect(
    "does not take a prompt's text for a wait",
    on(steps("name: ", 3000), function* (shell) {
      assert.strictEqual((yield* shell.exec({ cmd, tty: true, until })).ended, "exit")
    })
  )

  it.effect(
    "does not hold while a listening program works",
    on(
      (self) => Effect.andThen(self.listening(Effect.sleep(2000)), repl(self)),
      function* (shell) {
        assert.deepInclude(yield* shell.exec({ cmd, tty: true, until }), { ended: "input", text: "> " })
        assert.strictEqual(yield* now, 2001)
      }
    )
  )

  it.effect(
    "backs off, yet finds a wait that has no prompt",
    on(
      ({ read }) => Effect.delay(read, 20_000),
      function* (shell) {
        assert.strictEqual((yield* shell.exec({ cmd, tty: true, until, wait: 30_000 })).ended, "input")
        assert.strictEqual(yield* now, 20_298)
      }
    )
  )

  it.effect(
    "waits to the deadline on a pipe",
    on(repl, function* (shell) {
      assert.strictEqual((yield* shell.exec({ cmd, stdin: true, until })).ended, "deadline")
    })
  )
})
