import { assert, describe, it } from "@effect/vitest"
import { Measurements, type Monitor, Pause, ProcessBackend, UnifiedExec, Until } from "@unified-exec/core"
import { ScriptedBackend, TestShell } from "@unified-exec/test"
import { Duration, Effect, Fiber, Layer, Logger, Metric, Redacted, Scope, Stream } from "effect"
import { at, bytes, cmd, codeOf, exit, forever, now, on, steps, text } from "../support.ts"

const deltasIn = (recorded: ReadonlyArray<TestShell.Recorded>) =>
  recorded.flatMap(({ event }) => (event._tag === "Delta" ? [event] : []))
const endsIn = (recorded: ReadonlyArray<TestShell.Recorded>) =>
  recorded.flatMap(({ at: time, event }) => (event._tag === "End" ? [{ time, ...event }] : []))

const denyAfterExit =
  (delay: number): Monitor =>
  ({ exited }) =>
    Effect.andThen(exited, Effect.delay(Effect.fail({ message: "denied" }), delay))

const tally = () => {
  const settled: Array<string> = []
  const measurements: Measurements.Measurements = () =>
    Effect.succeed({
      finish: (measured) => Effect.sync(() => void settled.push(`exit ${measured.exit.code}, ${measured.bytes} bytes`)),
      discard: Effect.sync(() => void settled.push("discarded"))
    })
  return { settled, measurements }
}

const HALF_E = bytes("é").subarray(0, 1)

describe("the output fiber", () => {
  it.effect(
    "is drained at 50 ms if the last output and the close come then",
    on(steps(exit(), 50, "last"), function* (shell) {
      const end = yield* shell.awaitEnd((yield* shell.exec({ cmd })).id)
      assert.deepStrictEqual([yield* now, end.text], [50, "last"])
    })
  )

  it.effect(
    "is drained at 100 ms with no close, and passes on half a character",
    on(steps(exit(), 70, "a", HALF_E, 40, "late", forever), function* (shell) {
      const events = yield* TestShell.recordEvents
      const end = yield* shell.awaitEnd((yield* shell.exec({ cmd })).id)
      assert.deepStrictEqual([yield* now, end.text], [100, "a\ufffd"])
      yield* Effect.sleep(100)
      assert.deepStrictEqual(
        deltasIn(yield* events.soFar).map((delta) => delta.bytes),
        [bytes("a"), HALF_E]
      )
    })
  )

  it.effect(
    "sends é in two chunks as one delta",
    on(steps(HALF_E, 10, bytes("é").subarray(1)), function* (shell) {
      const events = yield* TestShell.recordEvents
      yield* shell.awaitEnd((yield* shell.exec({ cmd })).id)
      assert.deepStrictEqual(
        deltasIn(yield* events.soFar).map((delta) => [delta.offset, text(delta.bytes)]),
        [[0, "é"]]
      )
    })
  )

  it.effect(
    "keeps to its budget without splitting an emoji or shortening the transcript",
    on(
      steps(
        Uint8Array.of(0xff, 0xff, 0xff, 0xff, 0xff, 0xff, ...bytes("🐙"), ...HALF_E),
        10,
        bytes("éend").subarray(1)
      ),
      function* (shell) {
        const events = yield* TestShell.recordEvents
        const end = yield* shell.awaitEnd((yield* shell.exec({ cmd })).id)
        assert.deepStrictEqual(
          deltasIn(yield* events.soFar).map((delta) => delta.bytes),
          [new Uint8Array(6).fill(0xff), bytes("🐙")]
        )
        assert.strictEqual(end.text, `${"\ufffd".repeat(6)}🐙éend`)
      },
      { limits: { deltaBytes: 8, deltaCount: 2 } }
    )
  )
})

describe("the exit watcher", () => {
  it.effect(
    "publishes events in order, under their calls' ids, with input redacted",
    on(
      ({ emit, readLine }) => Effect.andThen(Effect.andThen(emit("password: "), readLine), emit("ok")),
      function* (shell) {
        const events = yield* TestShell.recordEvents
        const { id } = yield* shell.exec({ cmd, cwd: "/srv", stdin: true, wait: 250, callId: "first" })
        yield* shell.write(id, { input: Redacted.make("hunter2\n"), callId: "second" })
        const end = yield* shell.awaitEnd(id)
        const seen = (yield* events.soFar).map(({ event }) => event)
        assert.deepStrictEqual(
          seen.map((event) => `${event._tag} ${event.callId}`),
          ["Begin first", "Delta first", "Interaction second", "Delta first", "End first"]
        )
        assert.deepInclude(end, { id, command: cmd, cwd: "/srv", text: "password: ok" })
        assert.include(JSON.stringify(seen[2]), "<redacted>")
        assert.deepStrictEqual(seen[2]?._tag === "Interaction" && Redacted.value(seen[2].input), bytes("hunter2\n"))
      }
    )
  )

  for (const [output, expected] of [
    ["out", "out\ndenied"],
    ["", "denied"]
  ] as const) {
    const { settled, measurements } = tally()
    it.effect(
      `a denial 10 ms after exit gives one failed End: ${JSON.stringify(expected)}`,
      on(
        steps(output),
        function* (shell) {
          const events = yield* TestShell.recordEvents
          const error = yield* Effect.flip(shell.exec({ cmd }))
          assert(error._tag === "CommandFailed")
          assert.deepStrictEqual(
            [yield* now, error.message, error.reply.text, codeOf(error.reply)],
            [10, "denied", output, -1]
          )
          const ends = endsIn(yield* events.soFar).map((end) => [end.time, end.text, end.outcome])
          assert.deepStrictEqual(ends, [[10, expected, { _tag: "Failed", code: -1, message: "denied" }]])
          assert.deepStrictEqual(settled, ["discarded"])
        },
        { monitors: [denyAfterExit(10)], measurements }
      )
    )
  }

  it.effect(
    "a monitor's failure terminates a running command",
    on(
      steps(forever),
      function* (shell) {
        assert.strictEqual((yield* Effect.flip(shell.exec({ cmd }))).message, "enough")
        assert.deepStrictEqual([yield* now, (yield* shell.list)[0]?.background], [300, false])
      },
      { monitors: [() => Effect.delay(Effect.fail({ message: "enough" }), 300)] }
    )
  )

  it.effect("a monitor that hangs holds End for its grace only", () =>
    on(
      steps(exit(5)),
      function* (shell) {
        assert.deepStrictEqual([codeOf(yield* shell.exec({ cmd })), yield* now], [5, 2000])
      },
      { monitors: [() => Effect.never] }
    )().pipe(Effect.provide(Logger.layer([])))
  )

  it.effect(
    "a monitor that dies fails its command",
    on(
      steps(forever),
      function* (shell) {
        assert.match((yield* Effect.flip(shell.exec({ cmd }))).message, /monitor of this command died: oops/)
      },
      { monitors: [() => Effect.die(new Error("oops"))] }
    )
  )

  it.effect(
    "a backend's fault fails one command, and keeps its output",
    on(
      {
        bad: ({ emit, fail }) => emit("so far").pipe(Effect.andThen(fail("link lost")), Effect.andThen(Effect.never)),
        good: steps(10, "fine")
      },
      function* (shell) {
        const [error, reply] = yield* Effect.all(
          [Effect.flip(shell.exec({ cmd: "bad" })), shell.exec({ cmd: "good" })],
          { concurrency: 2 }
        )
        assert(error._tag === "CommandFailed")
        assert.deepStrictEqual([error.message, error.reply.text, reply.text], ["link lost", "so far", "fine"])
      }
    )
  )

  it.effect(
    "End waits for a call that holds the lock",
    on(steps(100), function* (shell) {
      const events = yield* TestShell.recordEvents
      yield* at(50, Pause.during(Effect.sleep(700)))
      yield* shell.exec({ cmd })
      assert.deepStrictEqual(
        endsIn(yield* events.soFar).map(({ time }) => time),
        [750]
      )
    })
  )

  const instant = tally()
  it.effect(
    "finishes the measurement once, however short the command",
    on(
      steps("abc", exit(2)),
      function* (shell) {
        const { id } = yield* shell.exec({ cmd })
        yield* Effect.all([shell.poll(id), shell.kill(id), shell.awaitEnd(id)])
        assert.deepStrictEqual(instant.settled, ["exit 2, 3 bytes"])
      },
      instant
    )
  )

  it.effect("a measurement that dies or hangs does not cost the End", () =>
    Effect.forEach([Effect.die("oops"), Effect.never], (fault) =>
      on(
        steps("out"),
        function* (shell) {
          assert.strictEqual((yield* shell.awaitEnd((yield* shell.exec({ cmd })).id)).text, "out")
        },
        { measurements: () => Effect.succeed({ finish: () => fault, discard: fault }) }
      )()
    ).pipe(Effect.provide(Logger.layer([])))
  )

  it.effect(
    "a measurement that is slow to begin adds nothing to the command's time",
    on(
      steps(10),
      function* (shell) {
        const { id } = yield* shell.exec({ cmd })
        assert.strictEqual(yield* now, 10)
        assert.strictEqual(Duration.toMillis((yield* shell.awaitEnd(id)).duration), 10)
      },
      { measurements: (begin) => Effect.delay(tally().measurements(begin), 1500) }
    )
  )

  it.effect(
    "a reply that waited for a monitor has all that End has",
    on(
      steps("a\n", exit(), 80, "LATE\n"),
      function* (shell) {
        const reply = yield* shell.exec({ cmd })
        assert.deepStrictEqual([reply.text, reply.notes, yield* now], ["a\nLATE\n", [], 80])
        assert.strictEqual((yield* shell.awaitEnd(reply.id)).text, reply.text)
      },
      { monitors: [({ drained }) => drained] }
    )
  )

  it.effect(
    "End does not wait for a poll that follows the command's children",
    on(steps(exit(), forever), function* (shell) {
      const { id } = yield* shell.exec({ cmd })
      yield* at(0, shell.poll(id, { until: Until.pattern("never") }))
      yield* shell.awaitEnd(id)
      assert.strictEqual(yield* now, 100)
    })
  )

  it.effect("closing waits for a session that an interrupted exec is already killing", () =>
    Effect.gen(function* () {
      const outer = yield* Effect.scope
      const { events, shell } = yield* Effect.gen(function* () {
        const service = yield* UnifiedExec
        const stream = yield* Scope.provide(service.events(), outer)
        yield* Effect.forkIn(Effect.timeoutOption(service.exec({ cmd }), 100), outer)
        yield* Effect.sleep(200)
        return { events: stream, shell: service }
      }).pipe(Effect.provide(TestShell.layer((self) => Effect.andThen(self.trapSignals, Effect.never))))
      assert.deepStrictEqual([yield* now, yield* shell.list], [1100, []])
      assert.strictEqual((yield* Stream.runCollect(events)).at(-1)?._tag, "End")
    }).pipe(TestShell.run)
  )

  it.effect("an exec that is interrupted at any turn lets its layer close", () =>
    Effect.forEach(Array.from({ length: 25 }), (_, turns) =>
      Effect.gen(function* () {
        const layer = TestShell.layer(steps("out"), { monitors: [denyAfterExit(0)] })
        const fiber = yield* UnifiedExec.use((shell) => shell.exec({ cmd })).pipe(
          Effect.provide(layer),
          Effect.forkChild
        )
        yield* Effect.replicateEffect(Effect.yieldNow, turns)
        yield* Fiber.interrupt(fiber)
        assert.strictEqual(fiber.pollUnsafe()?._tag, "Failure")
      })
    ).pipe(TestShell.run)
  )

  it.effect("a backend whose terminate dies still closes, with one failed End", () => {
    const broken = Layer.effect(
      ProcessBackend,
      ProcessBackend.useSync((backend) => ({
        ...backend,
        spawn: (request) =>
          Effect.map(backend.spawn(request), (process) => ({
            ...process,
            terminate: () => Effect.die(new Error("oops"))
          }))
      }))
    ).pipe(Layer.provide(ScriptedBackend.layer(steps(forever))))
    return Effect.gen(function* () {
      const outer = yield* Effect.scope
      const events = yield* UnifiedExec.use((shell) =>
        Effect.tap(Scope.provide(shell.events(), outer), shell.exec({ cmd }))
      ).pipe(Effect.provide(Layer.provide(UnifiedExec.layer(), broken)))
      assert.deepStrictEqual(
        (yield* Stream.runCollect(events)).map((event) => (event._tag === "End" ? event.text : event._tag)),
        ["Begin", "Process 1 could not be killed: oops"]
      )
    }).pipe(TestShell.run)
  })

  it.effect("records metrics by default", () =>
    on(steps("abcd", 30, exit(1)), function* (shell) {
      yield* shell.awaitEnd((yield* shell.exec({ cmd })).id)
      const { duration, bytes: printed, outcomes } = Measurements.metrics
      assert.deepStrictEqual([(yield* Metric.value(duration)).sum, (yield* Metric.value(printed)).count], [30, 4])
      assert.deepStrictEqual([...(yield* Metric.value(outcomes)).occurrences], [["error", 1]])
    })().pipe(Effect.provideService(Metric.MetricRegistry, new Map()))
  )

  it.effect(
    "a timeout kills, and reports 124 with the output so far",
    on(steps("so far", forever), function* (shell) {
      const reply = yield* shell.exec({ cmd, timeout: "2 seconds" })
      assert.deepStrictEqual(
        [yield* now, reply.text, reply.status],
        [2000, "so far", { _tag: "Exited", code: 124, timedOut: true }]
      )
    })
  )

  it.effect(
    "kill escalates after the grace, even in a pause",
    on(
      (self) => Effect.andThen(self.trapSignals, Effect.never),
      function* (shell) {
        const { id } = yield* shell.exec({ cmd, wait: 250 })
        yield* at(0, shell.poll(id))
        assert.deepStrictEqual(yield* Pause.during(shell.kill(id)), {
          _tag: "Exited",
          code: 137,
          signal: "SIGKILL",
          killed: true
        })
        assert.strictEqual(yield* now, 1250)
      }
    )
  )

  it.effect("closing the service ends a paused call, each session and the events", () =>
    Effect.gen(function* () {
      const outer = yield* Effect.scope
      const { call, events, shell } = yield* Effect.gen(function* () {
        const service = yield* UnifiedExec
        const stream = yield* Effect.provideService(service.events(), Scope.Scope, outer)
        yield* Effect.forkIn(Pause.during(Effect.never), outer)
        const pending = yield* Effect.forkIn(service.exec({ cmd }), outer)
        yield* Effect.sleep(10)
        return { call: pending, events: stream, shell: service }
      }).pipe(Effect.provide(TestShell.layer(steps(forever))))
      assert.strictEqual(codeOf(yield* Fiber.join(call)), 143)
      assert.deepStrictEqual(
        (yield* Stream.runCollect(events)).map(({ _tag }) => _tag),
        ["Begin", "End"]
      )
      assert.strictEqual((yield* Effect.flip(shell.exec({ cmd })))._tag, "ServiceClosed")
    }).pipe(TestShell.run)
  )
})

describe("a subscriber", () => {
  const limits = { subscriberBytes: 4000 }

  it.effect(
    "that is stuck misses deltas, sees that from the offsets, and gets End",
    on(
      steps(...Array.from({ length: 50 }, () => ["x".repeat(100), 1]).flat(), 300, "last"),
      function* (shell) {
        const pull = yield* Stream.toPull(yield* shell.events())
        const { id } = yield* shell.exec({ cmd, wait: 250 })
        const early = yield* pull
        yield* shell.awaitEnd(id)
        const late = yield* Stream.runCollect(
          Stream.takeUntil(Stream.fromPull(Effect.succeed(pull)), ({ _tag }) => _tag === "End")
        )
        assert.deepStrictEqual(
          [...early, ...late].map((event) => (event._tag === "Delta" ? event.offset : event._tag)),
          ["Begin", 0, 100, 200, 300, 400, 5000, "End"]
        )
      },
      { limits }
    )
  )

  it.effect(
    "that cannot be given every other event is told so",
    on(
      steps(),
      function* (shell) {
        const events = yield* shell.events()
        for (let count = 0; count < 20; count++) yield* shell.exec({ cmd })
        assert.strictEqual((yield* Effect.flip(Stream.runDrain(events)))._tag, "SubscriberLagged")
      },
      { limits }
    )
  )

  it.effect(
    "of one session spends none of another's budget",
    on(
      { quiet: steps(forever), loud: steps(300, "a", 10, "b", 10, "c", 500, "d", 10, "e", 10, "f") },
      function* (shell) {
        yield* Effect.asVoid(shell.events((yield* shell.exec({ cmd: "quiet", wait: 250 })).id))
        const { id } = yield* shell.exec({ cmd: "loud", wait: 500 })
        const seen = yield* Stream.runCollect(yield* shell.events(id))
        assert.deepStrictEqual(
          seen.map((event) => (event._tag === "Delta" ? `${event.offset} ${text(event.bytes)}` : event._tag)),
          ["3 d", "4 e", "End"]
        )
      },
      { limits: { deltaCount: 2 } }
    )
  )

  it.effect(
    "of one session gets its events until End, or just End afterwards",
    on(steps(300, "a", 300), function* (shell) {
      const [{ id }] = yield* Effect.all([shell.exec({ cmd, wait: 250 }), shell.exec({ cmd, wait: 250 })], {
        concurrency: 2
      })
      const follow = Effect.map(Stream.runCollect(Stream.unwrap(shell.events(id))), (seen) =>
        seen.map((event) => `${event._tag} ${event.id}`)
      )
      assert.deepStrictEqual(yield* follow, [`Delta ${id}`, `End ${id}`])
      assert.deepStrictEqual(yield* follow, [`End ${id}`])
    })
  )
})
