import { assert, describe, it } from "@effect/vitest"
import { callTool } from "@unified-exec/core/Tools"
import { type Script, TestShell } from "@unified-exec/test"
import { Effect, Layer, Schema } from "effect"
import { countTokens } from "gpt-tokenizer"
import { globSync, readFileSync } from "node:fs"
import { basename, join } from "node:path"
import { between, cmd, property, steps } from "../support.ts"

const Recording = Schema.Struct({
  kind: Schema.Literals(["log", "data", "mixed"]),
  exitCode: Schema.Int,
  planted: Schema.Array(Schema.String),
  chunks: Schema.Array(Schema.Tuple([Schema.Finite, Schema.String]))
})

const recordings = globSync(join(import.meta.dirname, "../fixtures/recordings/*.json")).map((path) => ({
  name: basename(path, ".json"),
  ...Schema.decodeSync(Schema.fromJsonString(Recording))(readFileSync(path, "utf8"))
}))

const play =
  ({ chunks, exitCode }: typeof Recording.Type): Script =>
  ({ emit, exit }) =>
    Effect.andThen(
      Effect.forEach(chunks, ([time, text], index) =>
        Effect.andThen(Effect.sleep(time - (chunks[index - 1]?.[0] ?? 0)), emit(text))
      ),
      exit(exitCode)
    )

const replyTo = (script: Script, args: object = {}, options?: TestShell.Options) =>
  callTool("exec_command", { cmd, ...args }).pipe(Effect.provide(TestShell.layer(script, options)), TestShell.run)

const wholeOf = ({ chunks }: typeof Recording.Type) => chunks.map(([, text]) => text).join("")

const MARKER = /^\[(\d+) similar lines: (\d+)-(\d+)\]$/

/** Puts back the lines that each marker names. */
const unfold = (output: string, whole: string) => {
  const lines = whole.split("\n")
  const restore = (line: string) => {
    const [, count, from, to] = (MARKER.exec(line) ?? []).map(Number)
    if (from === undefined || to === undefined) return line
    assert.strictEqual(count, to - from + 1)
    return lines.slice(from - 1, to)
  }
  return output.split("\n").flatMap(restore).join("\n")
}

describe("recordings of real programs", () => {
  for (const recording of recordings) {
    const { name, kind, planted } = recording
    it.effect(`${name}: ${kind === "data" ? "comes back whole" : "keeps every planted line"}`, () =>
      Effect.gen(function* () {
        const { output = "" } = yield* replyTo(play(recording), { max_output_tokens: 20_000 })
        const whole = wholeOf(recording).replaceAll("\x1b[0m", "")
        assert.strictEqual(kind === "data" ? output : unfold(output, whole), whole)
        assert.includeMembers(output.split("\n"), [...planted])
      })
    )
  }

  // A log in JSON cannot be told from records that were asked for, so it stays whole.
  it.effect("the logs of text shrink by 80%", () =>
    Effect.gen(function* () {
      const total = { before: 0, after: 0 }
      for (const recording of recordings.filter(({ kind, name }) => kind === "log" && name !== "go-json")) {
        total.before += countTokens(wholeOf(recording))
        total.after += countTokens((yield* replyTo(play(recording))).text)
      }
      assert.isAtMost(total.after / total.before, 0.2)
    })
  )
})

const each = (count: number, line: (n: number) => string) => Array.from({ length: count }, (_, n) => `${line(n + 1)}\n`)
const trickle = (lines: ReadonlyArray<string>) => steps(...lines.flatMap((line) => [line, 20]))
const scattered = (n: number) => (n * n * 7919) % 1009
const compiling = (n: number) => `   Compiling crate-${n * 7919} v1.${n}.0`
const build = each(300, compiling)

describe("folding", () => {
  it.effect("keeps the first and last line of a run, and names the log", () =>
    Effect.gen(function* () {
      assert.strictEqual(
        (yield* replyTo(trickle(build))).text,
        `Exit 0 after 6 s; log in session 1000\n${build[0]}[298 similar lines: 2-299]\n${build[299]}`
      )
    })
  )

  for (const [name, script, options] of [
    ["a short log", trickle(build.slice(0, 50)), {}],
    ["a log that came at once, however late", steps(3000, build.join("")), {}],
    [
      "a log that came as a buffer gives it",
      trickle(Array.from({ length: 6 }, (_, n) => build.slice(n * 50, n * 50 + 50).join(""))),
      {}
    ],
    ["anything while the log is off", trickle(build), { logStore: Layer.empty }],
    ["anything in Codex's format", trickle(build), { format: "codex" }],
    [
      "a result after each step",
      trickle(each(300, (n) => `Checking package-${n}\n${scattered(n)} package-${n}/index.js`)),
      {}
    ],
    [
      "one of two results after each step",
      trickle(each(300, (n) => `Checking host-${n}\n${n % 2 ? "up" : "down"}`)),
      {}
    ],
    ["a result in each step", trickle(each(300, (n) => `Checking table_${n}: ${scattered(n)} rows`)), {}],
    ["a print in each test", trickle(each(300, (n) => `✔ adds item ${n}\nDEBUG total ${scattered(n)}`)), {}],
    ["a duration in each line", trickle(each(300, (n) => `64 bytes: seq=${n} time=${scattered(n)} ms`)), {}],
    ["a result after a counter", trickle(each(300, (n) => `[${n}/300] table t${n} has ${scattered(n)} rows`)), {}],
    ["a slow search of logs", trickle(each(300, (n) => `logs/${n}.log:7:2027-01-02 10:00:00 INFO user ${n} left`)), {}],
    ["many failures of one shape", trickle(each(300, (n) => `INFO job ${n} failed on worker-${n}`)), {}],
    ["samples with a time", trickle(each(300, (n) => `12:00:${10 + (n % 50)} rss ${scattered(n)} fds ${n}`)), {}]
  ] as const) {
    it.effect(`spares ${name}`, () =>
      Effect.map(replyTo(script, {}, options), ({ text }) => assert.notInclude(text, "similar lines"))
    )
  }

  for (const [name, line] of [
    [
      "tests that log",
      (n: number) => `test_${n.toString(26)} (t.Case) ... 2027-01-02 10:00:00,123 INFO mail: sent m-${n}\nok`
    ],
    [
      "rounds of a total",
      (n: number) => `round ${n}/300 trace=${scattered(n).toString(16)}f status=200 p95=${n % 90}ms`
    ],
    [
      "sections",
      (n: number) =>
        `ok ${n} - adds${n % 20 === 10 ? `\n1..20\nt/u${scattered(n)}.t ..\n# using the u${scattered(n)} card` : ""}`
    ],
    ["a counter", (n: number) => `rollup: ${n * 200} readings`],
    [
      "the logs of several jobs",
      (n: number) => `job-${n % 4} | 2027-01-02 10:00:00,123 INFO page ${n}: stored 20 orders`
    ],
    ["commands that alternate", (n: number) => `tools/gen defs/u${n}.def > out/u${n}.c\ncc -c out/u${n}.c`],
    ["a module's own progress between tests", (n: number) => `[store] migrated u${scattered(n)}.db\n✔ adds item ${n}`]
  ] as const) {
    it.effect(`takes ${name}`, () =>
      Effect.map(replyTo(trickle(each(300, line))), ({ text }) => assert.isAtMost(text.split("\n").length, 12, text))
    )
  }

  for (const [usual, odd] of [
    ["INFO job N finished on worker-N", "INFO job N stalled on worker-N"],
    ["INFO job N finished status=done", "INFO job N finished status=failed"],
    ["INFO job N gave result-N", "INFO job N gave TypeError"],
    ["INFO step N loss 0.N", "INFO step N loss nan"],
    ["INFO job N took 4 ms", "INFO job N took 9500 ms"],
    ["ok N - returns status: ok", "not ok N - returns status: ok"],
    ["Checking service-N: ok", "ERROR service-N is down, and was: ok"],
    ["GET /items/N 200 731", "DELETE /items/N 302 731"]
  ] as const) {
    it.effect(`keeps each "${odd}" among "${usual}"`, () =>
      Effect.gen(function* () {
        const lines = each(300, (n) => (n % 60 === 30 ? odd : usual).replaceAll(/\bN\b/g, String(n)))
        const { text } = yield* replyTo(trickle(lines))
        assert.include(text, "similar lines")
        for (const line of lines.filter((_, index) => index % 60 === 29)) assert.include(text, line)
      })
    )
  }

  for (const [name, step, extra] of [
    ["a test prints", "✔ adds item", (n: number) => `stdout | cart\nuser u${n}`],
    ["sections measure", "✔ adds item", (n: number) => `suite u${n}\nmemory ${scattered(n)}`],
    ["a loop finds", "Checking package", (n: number) => `found in u${scattered(n)}\nand in v${scattered(n)}`]
  ] as const) {
    it.effect(`keeps what ${name} now and then`, () =>
      Effect.gen(function* () {
        const { text } = yield* replyTo(
          trickle(each(300, (n) => `${step}-${n}${n % 20 === 10 ? `\n${extra(n)}` : ""}`))
        )
        for (let n = 10; n < 300; n += 20) assert.include(text, extra(n))
      })
    )
  }

  it.effect("takes a log that came at once if the budget would cut it", () =>
    Effect.gen(function* () {
      const log = build.with(150, "warning: unused\n").join("")
      const { text } = yield* replyTo(steps(log), { max_output_tokens: 1000 })
      assert.include(text, "\nwarning: unused\n")
      assert.notInclude(text, "omitted")
    })
  )

  it.effect("numbers the lines of a later reply, and those after an omission, as the log does", () =>
    Effect.gen(function* () {
      yield* callTool("exec_command", { cmd, yield_time_ms: 500 })
      const { output = "" } = yield* callTool("write_stdin", { session_id: 1000 })
      const markers = [...output.matchAll(/(.*)\n\[\d+ similar lines: (\d+)-(\d+)\]\n(.*)/g)]
      assert.lengthOf(markers, 2)
      for (const [, before, from, to, after] of markers) {
        assert.deepStrictEqual([before, after], [compiling(Number(from) - 3), compiling(Number(to) - 1)])
      }
    }).pipe(
      Effect.provide(
        TestShell.layer(steps("one\ntwo\n", 1000, each(3000, compiling).join("")), { limits: { replyBytes: 20_000 } })
      ),
      TestShell.run
    )
  )

  it.effect("gives no numbers where a redraw has taken lines out of the text", () =>
    Effect.map(replyTo(trickle(["waiting\n\x1b[1A\x1b[K", ...build])), ({ text }) =>
      assert.include(text, "\n[298 similar lines]\n")
    )
  )

  const LINES = [
    compiling,
    (n: number) => `  ✔ case ${n} (2 ms)`,
    () => "",
    (n: number) => `error: ${n}`,
    (n: number) => `${n}|x`
  ]
  property(
    "loses no line but those that a marker names, and none of those is an error or data",
    { runs: Schema.Array(Schema.Tuple([between(0, LINES.length - 1), between(1, 120)])) },
    ({ runs }) =>
      Effect.gen(function* () {
        const lines = runs.flatMap(([kind, count], run) => each(count, (n) => LINES[kind]?.(run * 1000 + n) ?? ""))
        const { output = "" } = yield* replyTo(trickle(lines), { max_output_tokens: 100_000 })
        assert.strictEqual(unfold(output, lines.join("")), lines.join(""))
        assert.deepStrictEqual(output.match(/^error.*|.*\|x$/gm), lines.join("").match(/^error.*|.*\|x$/gm))
      }),
    20
  )
})
