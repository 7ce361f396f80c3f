import { assert, describe, it } from "@effect/vitest"
import { type Reply, Until } from "@unified-exec/core"
import type { Script } from "@unified-exec/test"
import { Duration, Effect, Exit, Fiber, Scheduler } from "effect"
import { at, cmd, codeOf, forever, now, on, steps } from "../support.ts"

const echo: Script = ({ emit, read }) => Effect.forever(Effect.flatMap(read, (input) => emit(input ?? "")))
const brief = ({ ended, text, wallTime }: Reply) => [ended, text, Duration.toMillis(wallTime)]

describe("calls on one session", () => {
  it.effect(
    "take turns, and each waits from its own arrival",
    on(steps(1000, "a", 6000, "b", forever), function* (shell) {
      const { id } = yield* shell.exec({ cmd, wait: 250 })
      const calls = [yield* at(0, shell.poll(id)), yield* at(100, shell.poll(id, { wait: 9000 }))]
      assert.deepStrictEqual((yield* Fiber.joinAll(calls)).map(brief), [
        ["deadline", "a", 5000],
        ["deadline", "b", 9000]
      ])
    })
  )

  it.effect(
    "a poll that gets no turn returns empty at its own deadline",
    on(steps(1000, "a", forever), function* (shell) {
      const { id } = yield* shell.exec({ cmd, wait: 250 })
      const long = yield* at(0, shell.poll(id, { wait: 60_000 }))
      assert.deepStrictEqual(brief(yield* shell.poll(id)), ["deadline", "", 5000])
      assert.deepStrictEqual(brief(yield* Fiber.join(long)), ["deadline", "a", 60_000])
    })
  )

  it.effect(
    "a poll gives way to a write, and returns what it has",
    on(
      (self) => Effect.andThen(Effect.delay(self.emit("early"), 500), echo(self)),
      function* (shell) {
        const { id } = yield* shell.exec({ cmd, stdin: true, wait: 250 })
        const polls = [yield* at(0, shell.poll(id, { wait: 300_000 })), yield* at(0, shell.poll(id))]
        yield* Effect.sleep(1000)
        assert.deepStrictEqual(brief(yield* shell.write(id, { input: "typed" })), ["deadline", "typed", 250])
        assert.deepStrictEqual((yield* Fiber.joinAll(polls)).map(brief), [
          ["superseded", "early", 1000],
          ["superseded", "", 1000]
        ])
      }
    )
  )

  it.effect(
    "a write does not give way to another",
    on(echo, function* (shell) {
      const { id } = yield* shell.exec({ cmd, stdin: true, wait: 250 })
      const first = yield* at(0, shell.write(id, { input: "a", wait: 1000 }))
      const second = yield* at(100, shell.write(id, { input: "b", wait: 2000 }))
      assert.deepStrictEqual((yield* Fiber.joinAll([first, second])).map(brief), [
        ["deadline", "a", 1000],
        ["deadline", "b", 2000]
      ])
    })
  )

  it.effect(
    "a write whose wait ran out before its turn still gets the shortest wait",
    on(echo, function* (shell) {
      const { id } = yield* shell.exec({ cmd, stdin: true, wait: 250 })
      yield* at(0, shell.write(id, { input: "a", wait: 3000 }))
      assert.deepStrictEqual(brief(yield* shell.write(id, { input: "b" })), ["deadline", "b", 3250])
    })
  )

  for (const input of ["", "x"]) {
    it.effect(
      `Ctrl-C does not wait for a ${input ? "write" : "poll"}`,
      on(
        Effect.fnUntraced(function* ({ trapSignals, emit }) {
          yield* emit(`${yield* yield* trapSignals} at ${yield* now}`)
          return yield* Effect.never
        }),
        function* (shell) {
          const { id } = yield* shell.exec({ cmd, tty: true, wait: 250 })
          const waiting = yield* at(0, shell.write(id, { input, wait: 30_000 }))
          yield* Effect.sleep(1000)
          const reply = yield* shell.write(id, { keys: ["Ctrl+C"] })
          const { ended, text } = yield* Fiber.join(waiting)
          assert.deepStrictEqual([ended, text, reply.text, yield* now], ["superseded", "", "SIGINT at 1250", 1500])
        }
      )
    )
  }
})

describe("send", () => {
  it.effect(
    "types at once, takes no turn and consumes nothing",
    on(echo, function* (shell) {
      const { id } = yield* shell.exec({ cmd, stdin: true, wait: 250 })
      const poll = yield* at(0, shell.poll(id, { until: Until.pattern("b\n") }))
      yield* shell.send(id, { input: "a" })
      yield* Effect.sleep(100)
      yield* shell.send(id, { input: "b\n" })
      assert.deepStrictEqual(brief(yield* Fiber.join(poll)), ["pattern", "ab\n", 100])
      yield* shell.send(id, { keys: ["Ctrl+C"] })
      assert.strictEqual(codeOf(yield* shell.poll(id)), 130)
      assert.strictEqual((yield* Effect.flip(shell.send(id, { input: "c" })))._tag, "SessionFinished")
    })
  )

  it.effect(
    "makes the next wait for input news again",
    on(
      ({ read }) => Effect.forever(read),
      function* (shell) {
        const { id } = yield* shell.exec({ cmd, tty: true, until: Until.input })
        yield* shell.send(id, { input: "unechoed" })
        assert.strictEqual((yield* shell.poll(id, { until: Until.input })).ended, "input")
      }
    )
  )
})

it.effect.each([1, 2, 3, 4, 7, 16, 33, 100])(
  "a poll that is interrupted at any step loses nothing (%i a turn)",
  (maxOps) =>
    on(echo, function* (shell) {
      const { id } = yield* shell.exec({ cmd, stdin: true, wait: 250 })
      const poll = shell.poll(id, { until: Until.pattern("\n") })
      // Ever later, until the interruption comes too late.
      for (let turns = 0, wasInterrupted = true; wasInterrupted; turns++) {
        yield* shell.send(id, { input: `\x1b[1m${turns}\n` })
        yield* Effect.sleep(1)
        const fiber = yield* Effect.provideService(Effect.forkChild(poll), Scheduler.MaxOpsBeforeYield, maxOps)
        yield* Effect.replicateEffect(Effect.yieldNow, turns)
        yield* Fiber.interrupt(fiber)
        const exit = yield* Fiber.await(fiber)
        wasInterrupted = Exit.isFailure(exit)
        assert.strictEqual((Exit.isSuccess(exit) ? exit.value : yield* poll).text, `${turns}\n`)
      }
    })()
)
