import { assert, describe, it } from "@effect/vitest"
import { Pause, Until } from "@unified-exec/core"
import { Duration, Effect, Fiber, Layer, Scheduler } from "effect"
import { at, bytes, cmd, codeOf, exit, forever, lines, now, on, steps, tagsOf, text } from "../support.ts"

const pauseAt = (time: number, length: number) => at(time, Pause.during(Effect.sleep(length)))

describe("waits", () => {
  for (const [platform, wait, expected] of [
    ["linux", undefined, 10_000],
    ["linux", 1000, 1000],
    ["linux", 1, 250],
    ["linux", "1 minute", 30_000],
    ["linux", Infinity, 30_000],
    ["win32", 1000, 10_000],
    ["win32", 1, 10_000]
  ] as const) {
    it.effect(
      `a first wait of ${wait} on ${platform} takes ${expected} ms`,
      on(
        steps(forever),
        function* (shell) {
          const reply = yield* shell.exec({ cmd, wait })
          assert.deepStrictEqual([yield* now, Duration.toMillis(reply.wallTime)], [expected, expected])
          assert.deepStrictEqual([reply.ended, codeOf(reply)], ["deadline", "running"])
          assert.deepStrictEqual(tagsOf(reply), wait === undefined || wait === expected ? [] : ["WaitClamped"])
        },
        { platform }
      )
    )
  }

  for (const [input, wait, expected] of [
    ["x", undefined, 250],
    ["x", 0, 250],
    ["x", 40_000, 30_000],
    ["", undefined, 5000],
    ["", 1, 5000],
    ["", 400_000, 300_000]
  ] as const) {
    it.effect(
      `a ${input ? "write" : "poll"} with a wait of ${wait} takes ${expected} ms`,
      on(steps(forever), function* (shell) {
        const { id } = yield* shell.exec({ cmd, stdin: true, wait: 250 })
        yield* shell.write(id, { input, wait })
        assert.strictEqual((yield* now) - 250, expected)
      })
    )
  }

  it.effect(
    "output between calls belongs to the next one",
    on(steps("a", 300, "b", 1000, "c", exit(4)), function* (shell) {
      const first = yield* shell.exec({ cmd, wait: 250 })
      yield* Effect.sleep(100)
      const second = yield* shell.poll(first.id)
      assert.deepStrictEqual([first.text, second.text, codeOf(second), yield* now], ["a", "bc", 4, 1300])
    })
  )

  it.effect(
    "returns at the deadline under a flood, holding one capacity",
    on(
      ({ emit }) => Effect.forever(Effect.delay(emit("0123456789"), 1)),
      function* (shell) {
        const reply = yield* shell.exec({ cmd, wait: 250.5 })
        assert.strictEqual(yield* now, 250.5)
        assert.strictEqual(text(reply.output), "01234\n... 2490 bytes omitted ...\n56789")
        assert.deepStrictEqual([reply.omitted, reply.tokens], [2490, 625])
      },
      { limits: { replyBytes: 10 } }
    )
  )

  it.effect(
    "output that was there before the call is drained before any wait",
    on(steps(300, "late", exit()), function* (shell) {
      const { id } = yield* shell.exec({ cmd, wait: 250 })
      yield* Effect.sleep(100)
      const reply = yield* shell.poll(id)
      assert.deepStrictEqual([reply.text, yield* now], ["late", 350])
    })
  )
})

describe("draining", () => {
  // A watch that never holds makes the collector wake for each chunk.
  for (const until of [undefined, Until.pattern("never")]) {
    const name = until ? "chunk by chunk" : "at once"

    it.effect(
      `four drains through a 10-byte capacity equal one continuous write, ${name}`,
      on(
        steps("0123", 10, "456789", 10, "abcdefg", 10, "hij"),
        function* (shell) {
          assert.strictEqual(text((yield* shell.exec({ cmd, until })).output), "01234\n... 10 bytes omitted ...\nfghij")
        },
        { limits: { replyBytes: 10 } }
      )
    )

    it.effect(
      `an omission made before the drain survives it, ${name}`,
      on(
        steps("read", 300, "AB01234", "x".repeat(9000), 200, "56789"),
        function* (shell) {
          const { id } = yield* shell.exec({ cmd, wait: 250 })
          yield* Effect.sleep(100)
          assert.strictEqual(
            text((yield* shell.poll(id, { until })).output),
            "AB012\n... 9002 bytes omitted ...\n56789"
          )
        },
        { limits: { replyBytes: 10, transcriptBytes: 10, logBytes: 64 }, logStore: Layer.empty }
      )
    )
  }

  for (const maxOps of [1, 2, 3, 5, 8, 13, 21]) {
    it.effect(`no wake-up is lost, wherever output falls in a round (${maxOps} steps a turn)`, () =>
      Effect.forEach(Array.from({ length: 60 }), (_, turns) =>
        on(
          ({ emit }) =>
            emit("a").pipe(
              Effect.andThen(Effect.replicateEffect(Effect.yieldNow, turns)),
              Effect.andThen(emit("READY\n")),
              Effect.andThen(Effect.never)
            ),
          function* (shell) {
            const call = shell.exec({ cmd, until: Until.pattern("READY") })
            const reply = yield* Effect.provideService(call, Scheduler.MaxOpsBeforeYield, maxOps)
            assert.deepStrictEqual([reply.ended, yield* now], ["pattern", 0])
          }
        )()
      )
    )
  }

  it.effect(
    "goes on after the exit, so a search that was behind lets the output close",
    on(steps("x\n".repeat(300_000), exit(), 10, "y\n".repeat(300_000), 10, "last"), function* (shell) {
      const reply = yield* shell.exec({ cmd, until: Until.pattern("never") })
      assert.deepStrictEqual([reply.text.endsWith("last"), tagsOf(reply), yield* now], [true, ["NoMatch"], 20])
    })
  )
})

describe("after the exit", () => {
  for (const [name, script, expected, output] of [
    ["a close 20 ms later returns at 20 ms", steps(exit(), 20, "last"), 20, "last"],
    ["no close returns at 50 ms", steps(exit(), forever), 50, ""],
    ["with 10 ms left it returns at 10 ms", steps(990, exit(), forever), 1000, ""],
    ["new output does not renew the window", steps(exit(), 30, "a", 15, "b", 15, "c", forever), 50, "ab"]
  ] as const) {
    it.effect(
      name,
      on(script, function* (shell) {
        const reply = yield* shell.exec({ cmd, wait: 1000 })
        assert.deepStrictEqual([yield* now, reply.text, reply.ended], [expected, output, "exit"])
        assert.deepStrictEqual(tagsOf(reply), expected === 20 ? [] : ["OutputHeld"])
      })
    )
  }

  it.effect(
    "a close does not stand in for the exit",
    on(
      (self) => Effect.andThen(self.close, Effect.delay(self.exit(7), 500)),
      function* (shell) {
        assert.deepStrictEqual([codeOf(yield* shell.exec({ cmd })), yield* now], [7, 500])
      }
    )
  )
})

describe("a pause", () => {
  for (const [name, pauses, expected] of [
    ["before the wait", [[0, 300]], 1300],
    ["in the wait", [[400, 5000]], 6000],
    [
      "that overlaps another counts once, and",
      [
        [100, 300],
        [200, 400]
      ],
      1500
    ],
    [
      "twice over",
      [
        [100, 30],
        [200, 40]
      ],
      1070
    ]
  ] as const) {
    it.effect(
      `${name} moves the return by just its length`,
      on(steps(forever), function* (shell) {
        for (const [time, length] of pauses) yield* pauseAt(time, length)
        yield* shell.exec({ cmd, wait: 1000 })
        assert.strictEqual(yield* now, expected)
      })
    )
  }

  it.effect(
    "in the post-exit window moves the return by just its length",
    on(steps(100, exit(), forever), function* (shell) {
      yield* pauseAt(120, 700)
      yield* shell.exec({ cmd })
      assert.strictEqual(yield* now, 850)
    })
  )

  it.effect(
    "does not stop a search, which may not miss what passes meanwhile",
    on(
      steps(200, lines(1, 50_000), 10, lines(50_001, 99_000), forever),
      function* (shell) {
        yield* pauseAt(100, 700)
        const reply = yield* shell.exec({ cmd, until: Until.pattern("^25000$") })
        assert.deepStrictEqual([reply.ended, reply.text.endsWith("99000\n"), yield* now], ["pattern", true, 800])
      },
      { limits: { replyBytes: 100, transcriptBytes: 100 }, logStore: Layer.empty }
    )
  )

  it.effect(
    "does not hold a call that is made inside it, even behind one that it holds",
    on(steps(forever), function* (shell) {
      const { id } = yield* shell.exec({ cmd, wait: 250 })
      const held = yield* at(0, shell.poll(id))
      assert.strictEqual((yield* Pause.during(shell.poll(id))).ended, "deadline")
      assert.deepStrictEqual([(yield* Fiber.join(held)).ended, yield* now], ["superseded", 5250])
    })
  )

  it.effect(
    "holds the calls of a fiber that has outlived the pause that it began in",
    on(steps(forever), function* (shell) {
      const late = yield* Pause.during(at(100, shell.exec({ cmd, wait: 1000 })))
      yield* pauseAt(200, 300)
      yield* Fiber.join(late)
      assert.strictEqual(yield* now, 1400)
    })
  )

  it.effect(
    "ends when its holder goes away",
    on(steps(forever), function* (shell) {
      const holder = yield* at(0, Pause.during(Effect.never))
      yield* at(200, Fiber.interrupt(holder))
      yield* shell.exec({ cmd, wait: 1000 })
      assert.strictEqual(yield* now, 1200)
    })
  )
})

describe("calls", () => {
  it.effect(
    "a character split across two replies comes whole in the second",
    on(steps(bytes("a日").subarray(0, 3), 500, bytes("日").subarray(2)), function* (shell) {
      const first = yield* shell.exec({ cmd, wait: 250 })
      const second = yield* shell.poll(first.id)
      assert.deepStrictEqual(
        [first.output, first.text, second.output, second.text],
        [bytes("a"), "a", bytes("日"), "日"]
      )
    })
  )

  it.effect(
    "so does one that a child prints across the exit",
    on(steps(bytes("aé").subarray(0, 2), exit(), 500, bytes("é").subarray(1)), function* (shell) {
      const first = yield* shell.exec({ cmd })
      assert.deepStrictEqual([first.text, (yield* Effect.delay(shell.poll(first.id), 1000)).text], ["a", "é"])
    })
  )

  it.effect(
    "an interrupted poll loses no output",
    on(steps(300, "a", 1000, "b"), function* (shell) {
      const { id } = yield* shell.exec({ cmd, wait: 250 })
      assert.strictEqual((yield* Effect.timeoutOption(shell.poll(id), 500))._tag, "None")
      assert.strictEqual((yield* shell.poll(id)).text, "ab")
    })
  )

  it.effect(
    "a finished session answers polls, and refuses writes",
    on(steps("out", exit(3)), function* (shell) {
      const { id } = yield* shell.exec({ cmd, stdin: true })
      const again = yield* shell.poll(id)
      assert.deepStrictEqual([again.text, codeOf(again), yield* now], ["", 3, 0])
      const error = yield* Effect.flip(shell.write(id, { input: "x" }))
      assert.deepStrictEqual([error._tag, /exited with code 3/.test(error.message)], ["SessionFinished", true])
    })
  )
})
