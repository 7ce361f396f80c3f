import { assert, describe, it } from "@effect/vitest"
import { Event, ExecRequest, Progress, Reply, UnifiedExec, Until, WriteRequest } from "@unified-exec/core"
import { ScriptedBackend, TestShell } from "@unified-exec/test"
import { Effect, Layer, Random, Redacted, Schema, type Scope, Stream, Tracer } from "effect"
import { bytes, cmd, codeOf, exit, forever, now, on, steps } from "./support.ts"

const scripts = {
  quick: steps("done"),
  slow: steps(1000, "built"),
  server: steps(exit(), 500, "still here", forever),
  job: steps(exit(), 300, "RESULT"),
  endless: steps(forever)
}

describe("the table of sessions", () => {
  it.effect(
    "refuses a command at the limit, and kills nothing for it",
    on(
      scripts,
      function* (shell) {
        const start = Effect.result(shell.exec({ cmd: "endless", wait: 250 }))
        const results = yield* Effect.all([start, start, start], { concurrency: 3 })
        assert.deepStrictEqual(
          results.map((result) => (result._tag === "Success" ? "ok" : result.failure._tag)),
          ["ok", "ok", "TooManySessions"]
        )
        const [first, second] = yield* shell.list
        assert.deepStrictEqual([first?.status._tag, second?.status._tag], ["Running", "Running"])
        yield* shell.kill(first?.id ?? 0)
        assert.strictEqual((yield* shell.exec({ cmd: "quick" })).text, "done")
      },
      { limits: { liveSessions: 2 } }
    )
  )

  it.effect(
    "forgets old sessions, but not background work or a result that no one has seen",
    on(
      scripts,
      function* (shell) {
        const old = yield* shell.exec({ cmd: "quick" })
        const server = yield* shell.exec({ cmd: "server" })
        const slow = yield* shell.exec({ cmd: "slow", wait: 250 })
        yield* Effect.sleep(2000)
        for (let count = 0; count < 10; count++) yield* shell.exec({ cmd: "quick" })
        yield* Effect.sleep(1)
        assert.deepStrictEqual(
          (yield* shell.list).map(({ command, background }) => [command, background]),
          [
            ["server", true],
            ["slow", false],
            ["quick", false],
            ["quick", false]
          ]
        )
        assert.strictEqual((yield* Effect.flip(shell.poll(old.id)))._tag, "UnknownSession")
        assert.deepStrictEqual(
          [(yield* shell.poll(server.id)).text, (yield* shell.poll(slow.id)).text],
          ["still here", "built"]
        )
        assert.deepStrictEqual(yield* shell.kill(server.id), { _tag: "Exited", code: 0 })
        assert.isFalse((yield* shell.list).some(({ background }) => background))
      },
      { limits: { finishedSessions: 2 } }
    )
  )

  it.effect(
    "keeps what background work printed after its exit was reported, however many commands follow",
    on(scripts, function* (shell) {
      const { id } = yield* shell.exec({ cmd: "job" })
      yield* Effect.sleep(1000)
      for (let count = 0; count < 70; count++) yield* shell.exec({ cmd: "quick" })
      assert.strictEqual((yield* shell.poll(id)).text, "RESULT")
    })
  )

  it.effect(
    "refuses a command while too many have left processes behind",
    on(
      scripts,
      function* (shell) {
        const { id } = yield* shell.exec({ cmd: "server" })
        yield* shell.exec({ cmd: "quick" })
        yield* shell.exec({ cmd: "server" })
        assert.deepInclude(yield* Effect.flip(shell.exec({ cmd: "quick" })), { of: "background", limit: 2 })
        yield* shell.kill(id)
        assert.strictEqual((yield* shell.exec({ cmd: "quick" })).text, "done")
      },
      { limits: { backgroundSessions: 2 } }
    )
  )

  it.effect("an id from an earlier service names no session of a later one", () => {
    const service = Layer.provide(UnifiedExec.layer(), ScriptedBackend.layer(scripts))
    const start = UnifiedExec.use((shell) => shell.exec({ cmd: "quick" }))
    return Effect.gen(function* () {
      const { id } = yield* Effect.provide(start, service)
      const stale = Effect.andThen(
        start,
        UnifiedExec.use((shell) => Effect.flip(shell.poll(id)))
      )
      assert.strictEqual((yield* Effect.provide(stale, service))._tag, "UnknownSession")
    }).pipe(Random.withSeed(1), TestShell.run)
  })

  it.effect(
    "an interrupted exec kills its process, and still has its End",
    on(scripts, function* (shell) {
      const events = yield* TestShell.recordEvents
      yield* Effect.timeoutOption(shell.exec({ cmd: "endless" }), 100)
      assert.isEmpty(yield* shell.list)
      assert.deepInclude((yield* events.soFar).at(-1)?.event, {
        outcome: { _tag: "Exited", code: 143, signal: "SIGTERM", killed: true }
      })
    })
  )

  it.effect(
    "a command that cannot start takes no place",
    on(
      scripts,
      function* (shell) {
        assert.strictEqual((yield* Effect.flip(shell.exec({ cmd: "other" })))._tag, "SpawnFailed")
        assert.strictEqual(codeOf(yield* shell.exec({ cmd: "quick" })), 0)
      },
      { limits: { liveSessions: 1 } }
    )
  )
})

it.effect(
  "a poll with a pattern follows the children of a command that has exited",
  on(steps(exit(3), 2000, "up\n", 1000), function* (shell) {
    const until = Until.pattern("up")
    const { id, ended } = yield* shell.exec({ cmd, until })
    assert.deepStrictEqual([ended, yield* now], ["exit", 50])
    const reply = yield* shell.poll(id, { until })
    assert.deepStrictEqual([reply.ended, reply.text, codeOf(reply), yield* now], ["pattern", "up\n", 3, 2000])
    assert.deepStrictEqual([(yield* shell.poll(id, { until })).ended, yield* now], ["exit", 3000])
  })
)

describe("bad input", () => {
  for (const [request, expected] of [
    [{ wait: NaN }, /NaN.*wait/],
    [{ wait: -1 }, /-1.*wait/],
    [{ timeout: { seconds: NaN } }, /timeout/],
    [{ until: Until.idle(-5) }, /-5.*until/],
    [{ until: Until.pattern("(a") }, /"\(a".*missing closing/],
    [{ until: Until.pattern("(a{1,30}b?){30}") }, /too complex/],
    [{ cmd: "a\0b" }, /NUL.*cmd/],
    [{ cmd: [] }, /cmd/],
    [{ env: { "A=B": "c" } }, /"A=B".*env/],
    [{ cols: 0 }, /cols/],
    [{ workdir: "/" }, /workdir/]
  ] as const) {
    it.effect(
      `${expected} starts nothing`,
      on(steps(), function* (shell) {
        const error = yield* Effect.flip(shell.exec({ cmd, ...request }))
        assert.strictEqual(error._tag, "InvalidInput")
        assert.match(error.message, expected)
        assert.isEmpty(yield* shell.list)
      })
    )
  }

  it.effect(
    "an unknown id is named by every call",
    on(steps(), function* (shell) {
      for (const call of [
        shell.poll(7),
        shell.write(7, { input: "x" }),
        shell.send(7, { input: "x" }),
        Stream.runDrain(shell.follow(7)),
        shell.kill(7),
        shell.screen(7),
        shell.resize(7, {}),
        shell.readLog(7),
        shell.awaitEnd(7),
        shell.events(7)
      ]) {
        const failing: Effect.Effect<unknown, { message: string }, Scope.Scope> = call
        assert.include((yield* Effect.flip(Effect.asVoid(failing))).message, "No session has ID 7")
      }
    })
  )

  it.effect.each([
    [{ deltaBytes: 3 }, /4.*3.*deltaBytes/],
    [{ liveSessions: 1.5 }, /liveSessions/],
    [{ closeWait: NaN }, /closeWait/],
    [{ maxWait: 100 }, /minWait \(250 ms\) is above maxWait \(100 ms\)/]
  ] as const)("limits %j", ([limits, expected]) =>
    UnifiedExec.pipe(
      Effect.provide(TestShell.layer(steps(), { limits })),
      Effect.flip,
      Effect.map(({ message }) => assert.match(message, expected))
    )
  )
})

it.effect(
  "requests, replies and events survive JSON",
  on(steps("é", exit(1)), function* (shell) {
    const roundTrip = <A, I>(schema: Schema.Codec<A, I>, value: A) => {
      const codec = Schema.fromJsonString(Schema.toCodecJson(schema))
      return Effect.flatMap(Schema.encodeEffect(codec)(value), Schema.decodeEffect(codec))
    }
    const events = yield* TestShell.recordEvents
    const reply = yield* shell.exec(
      yield* roundTrip(ExecRequest, { cmd, wait: "1 second", until: Until.any(Until.input, Until.idle(500)) })
    )
    for (const input of ["6\n", bytes("6\n")])
      assert.deepStrictEqual(yield* roundTrip(WriteRequest, { input }), { input })
    const { input: secret } = yield* roundTrip(WriteRequest, { input: Redacted.make("hunter2") })
    assert.strictEqual(Redacted.isRedacted(secret) && Redacted.value(secret), "hunter2")
    assert.deepStrictEqual(yield* roundTrip(Reply, reply), reply)
    for (const { event } of yield* events.soFar) assert.strictEqual((yield* roundTrip(Event, event))._tag, event._tag)
  })
)

it.effect(
  "a waiting call reports progress without consuming output",
  on(steps("a\n10%\r", 1500, "20%\r", 1000, "done"), function* (shell) {
    const reports: Array<string> = []
    const reply = yield* Effect.provideService(shell.exec({ cmd }), Progress, (latest) =>
      Effect.sync(() => void reports.push(latest))
    )
    assert.deepStrictEqual([reports, reply.text], [["a\n10%", "a\n20%"], "a\ndone"])
  })
)

it.effect(
  "calls have spans, with the session's id and none of the input",
  on(steps(forever), function* (shell) {
    const spans: Array<Tracer.Span> = []
    const tracer = Tracer.make({
      span: (options) => spans[spans.push(new Tracer.NativeSpan(options)) - 1] ?? assert.fail()
    })
    const { id } = yield* Effect.withTracer(shell.exec({ cmd, stdin: true }), tracer)
    yield* Effect.withTracer(shell.write(id, { input: "hunter2" }), tracer)
    assert.deepStrictEqual(
      spans.map(({ name, attributes }) => [name, [...attributes]]),
      [
        ["UnifiedExec.exec", [["session.id", id]]],
        ["UnifiedExec.write", [["session.id", id]]]
      ]
    )
  })
)
