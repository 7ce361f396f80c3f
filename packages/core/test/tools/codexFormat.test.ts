import { assert, describe, it } from "@effect/vitest"
import { runTool, strict, tools } from "@unified-exec/core/Tools"
import type { Script } from "@unified-exec/test"
import { Effect, Schema } from "effect"
import { countTokens } from "gpt-tokenizer"
import { between, bytes, cmd, exit, forever, lines, now, onCodex as on, property, steps } from "../support.ts"

const call = (name: string, args: unknown) =>
  Effect.map(runTool(name, args), (reply) => reply.replace(/^Chunk ID: [0-9a-f]{6}\n/, ""))
const outputOf = (reply: string) => reply.slice(reply.indexOf("Output:\n") + 8)

describe("replies", () => {
  it.effect(
    "have Codex's format",
    on(steps("hello\n", 1500, "bye\n", exit(3)), function* () {
      assert.strictEqual(
        yield* call("exec_command", { cmd, yield_time_ms: 250 }),
        "Wall time: 0.2500 seconds\nProcess running with session ID 1000\nOriginal token count: 2\nOutput:\nhello\n"
      )
      assert.strictEqual(
        yield* call("write_stdin", { session_id: 1000 }),
        "Wall time: 1.2500 seconds\nProcess exited with code 3\nOriginal token count: 1\nOutput:\nbye\n"
      )
    })
  )

  it.effect(
    "say that a wait of 60 s was cut to 30 s",
    on(steps(45_000), function* () {
      assert.include(
        yield* call("exec_command", { cmd, yield_time_ms: 60_000 }),
        "\nNote: The wait was cut to 30 s from 60 s.\n"
      )
    })
  )

  it.effect(
    "end at wait_for, in one call",
    on(steps(2000, "READY\n", 60_000), function* () {
      assert.include(yield* call("exec_command", { cmd, wait_for: "READY" }), "\nWait ended: pattern\n")
      assert.strictEqual(yield* now, 2000)
    })
  )

  it.effect(
    "report a timeout as 124, with the output so far",
    on(steps("so far", forever), function* () {
      assert.match(
        yield* call("exec_command", { cmd, timeout_ms: 500 }),
        /code 124\n.*\nNote: .*timeout_ms.*\nOutput:\nso far$/
      )
    })
  )

  it.effect(
    "to a kill have the time that it took",
    on(
      ({ trapSignals }) => Effect.andThen(Effect.flatten(trapSignals), Effect.sleep(200)),
      function* () {
        yield* call("exec_command", { cmd, yield_time_ms: 250 })
        assert.match(yield* call("kill_session", { session_id: 1000 }), /^Wall time: 0.2000.*code 0.*was killed/s)
      }
    )
  )

  it.effect(
    "are a failed result, with the output, when a monitor fails the command",
    on(
      steps("out"),
      function* () {
        assert.match(yield* Effect.flip(call("exec_command", { cmd })), /^denied\n.*code -1\n.*Output:\nout$/s)
      },
      { monitors: [({ exited }) => Effect.andThen(exited, Effect.fail({ message: "denied" }))] }
    )
  )
})

describe("the token budget", () => {
  it.effect(
    "cuts at line ends, and points to the log",
    on(steps(lines(1, 1000)), function* () {
      const reply = yield* call("exec_command", { cmd, max_output_tokens: 10 })
      assert.include(reply, "\nFull output: read_output with session ID 1000\n")
      assert.strictEqual(outputOf(reply), `${lines(1, 2)}... 3880 bytes omitted ...\n${lines(999, 1000)}`)
    })
  )

  const build = (from: number, to: number) =>
    lines(from, to).replaceAll(
      /\d+/g,
      (n) => `[${n}/6000] CC obj/net/error_${Number(n) * 7919}.o -Werror -O2 (0.${n}s)`
    )

  it.effect(
    "holds for a build log in real tokens, in a reply and in a page",
    on(steps(build(1, 6000)), function* () {
      const page = { session_id: 1000, max_lines: 6000 }
      for (const reply of [yield* call("exec_command", { cmd }), yield* call("read_output", page)]) {
        assert.approximately(countTokens(reply), 10_000, 2500)
      }
    })
  )

  for (const [code, expected] of [
    [2, "Omitted lines that look like errors:\n3001: a.c:7: error: x is undeclared\n3002: TypeError: y\n"],
    [0, ""]
  ] as const) {
    it.effect(
      `after the code ${code}, ${expected ? "shows" : "does not show"} omitted errors with their lines in the log`,
      on(
        steps(
          `error: told already\n${build(2, 100)}`,
          300,
          `${build(101, 3000)}a.c:7: \x1b[31merror\x1b[0m: x is undeclared\n${"TypeError: y\n".repeat(2)}`,
          `${build(3004, 6000)}make: *** [all] Error 2\n`,
          exit(code)
        ),
        function* () {
          yield* call("exec_command", { cmd, yield_time_ms: 250 })
          assert.include(yield* call("write_stdin", { session_id: 1000 }), `session ID 1000\n${expected}Output:\n`)
        },
        { limits: { replyBytes: 50_000 } }
      )
    )
  }

  it.effect(
    "shows, at the failure, the errors that an earlier reply omitted, and no look-alike",
    on(
      steps(
        `${build(1, 3000)}ok 1 - gives Error: x\n    2 | perror("error: x")\nnpm error Missing script\n✖ adds\n${build(3005, 6000)}`,
        11_000,
        "end\n",
        exit(1)
      ),
      function* () {
        assert.notInclude(yield* call("exec_command", { cmd }), "look like errors")
        assert.include(
          yield* call("write_stdin", { session_id: 1000 }),
          "ID 1000\nOmitted lines that look like errors:\n3003: npm error Missing script\n3004: ✖ adds\nOutput:\nend\n"
        )
      }
    )
  )

  it.effect(
    "is spent on a note about the text only once a session",
    on(steps("1%\r2%\n", 300, "3%\r4%\n"), function* () {
      assert.include(yield* call("exec_command", { cmd, yield_time_ms: 250 }), "folded")
      assert.notInclude(yield* call("write_stdin", { session_id: 1000 }), "Note")
    })
  )

  it.effect(
    "is spent on the changed rows of a screen, unless most have changed",
    on(
      steps(
        `\x1b[?1049h${build(1, 30).replaceAll("\n", "\r\n")}`,
        300,
        "\x1b[7;1Hedited\x1b[K",
        5000,
        "\x1b[2J\x1b[Hnew",
        forever
      ),
      function* (shell) {
        yield* call("exec_command", { cmd, tty: true, yield_time_ms: 250 })
        const poll = call("write_stdin", { session_id: 1000 })
        assert.match(yield* poll, /\nNote: Changed rows only. Cursor: row 7, column 7.\nOutput:\n7: edited$/)
        assert.match(yield* poll, /count: \d+\nOutput:\nnew$/)
        assert.strictEqual((yield* shell.screen(1000)).text, "new")
      }
    )
  )

  it.effect(
    "is spent on cleaned text",
    on(steps("\x1b[32m.\x1b[0m".repeat(30)), function* () {
      assert.strictEqual(outputOf(yield* call("exec_command", { cmd, max_output_tokens: 10 })), ".".repeat(30))
    })
  )

  property(
    "keeps both ends in whole characters, and counts all that is missing",
    {
      tokens: between(0, 80),
      replyBytes: between(8, 400),
      count: between(0, 150),
      unit: Schema.Literals(["🐙", "é\n", "line\n"])
    },
    ({ tokens, replyBytes, count, unit }) => {
      const printed = `x${unit.repeat(count)}`
      return on(
        steps(printed),
        function* () {
          const parts = outputOf(yield* call("exec_command", { cmd, max_output_tokens: tokens })).split(
            /\n?\.\.\. (\d+) bytes omitted \.\.\.\n/
          )
          const kept = parts.filter((_, index) => index % 2 === 0)
          const missing = parts.filter((_, index) => index % 2 === 1).map(Number)
          assert.isTrue(printed.startsWith(kept[0] ?? "") && printed.endsWith(kept.at(-1) ?? ""))
          assert.isAtMost(bytes(kept.join("")).length, tokens * 4)
          // A line feed ahead of a marker is the text's own or the marker's.
          const unaccounted =
            bytes(printed).length - bytes(kept.join("")).length - missing.reduce((sum, n) => sum + n, 0)
          assert.isTrue(unaccounted >= 0 && unaccounted <= (unit === "🐙" ? 0 : missing.length), `${unaccounted} bytes`)
        },
        { limits: { replyBytes } }
      )()
    },
    200
  )
})

describe("arguments", () => {
  const showsRequest: Script = ({ emit, request }) =>
    Effect.andThen(emit(JSON.stringify([request.stdio, request.env, request.cwd])), Effect.never)

  it.effect(
    "are taken as models type them",
    on(showsRequest, function* () {
      const clean = yield* call("exec_command", { cmd, tty: true, cols: 80, yield_time_ms: 1000, env: { N: "1" } })
      for (const args of [
        {
          cmd,
          tty: "true",
          cols: "80",
          yield_time_ms: "1000.0",
          env: { N: 1, GONE: null },
          workdir: null,
          justification: "x",
          prefix_rule: ["a"]
        },
        {
          cmd,
          tty: "True",
          cols: 80,
          rows: 0,
          yield_time_ms: 1e3,
          env: '{"N":"1"}',
          workdir: "",
          shell: "",
          wait_for: "",
          timeout_ms: 0,
          idle_ms: 0
        },
        JSON.stringify({ cmd, tty: true, cols: 80, yield_time_ms: 1000, env: { N: "1" } })
      ]) {
        assert.strictEqual((yield* call("exec_command", args)).replace(/ID \d+/, "ID 1000"), clean)
      }
      assert.include(yield* call("exec_command", { command: cmd, cwd: "/srv" }), '"/srv"')
      assert.include(yield* call("write_stdin", { session_id: 1004, input: "\x03" }), "code 130")
      assert.include(yield* call("write_stdin", { session_id: "1000", keys: "ctrl+c", chars: null }), "code 130")
      assert.include(yield* call("kill_session", { session_id: 1001, signal: 9 }), "code 137")
      assert.include(yield* call("kill_session", { session_id: 1002, signal: "hup" }), "code 129")
    })
  )

  for (const [name, args, parameter] of [
    ["exec_command", {}, "cmd"],
    ["exec_command", { cmd: ["ls"] }, "cmd"],
    ["exec_command", { cmd, yield_time_ms: "soon" }, "yield_time_ms"],
    ["exec_command", { cmd, timeout_ms: -1 }, "timeout_ms"],
    ["exec_command", { cmd, tty: "maybe" }, "tty"],
    ["exec_command", { cmd, wait_for: "(?=x)" }, "wait_for"],
    ["exec_command", { cmd, max_output_tokens: 1.5 }, "max_output_tokens"],
    ["write_stdin", { session_id: "abc" }, "session_id"],
    ["write_stdin", { session_id: 1, keys: [{}] }, "keys"],
    ["kill_session", { session_id: 1, signal: "STOP" }, "signal"],
    ["shell", {}, "exec_command"]
  ] as const) {
    it.effect(
      `${name} ${JSON.stringify(args)} names ${parameter}`,
      on(steps(), function* () {
        assert.include(yield* Effect.flip(call(name, args)), parameter)
      })
    )
  }
})

it.effect(
  "the tools that look",
  on({ build: steps(lines(1, 30), exit(2)), top: steps("a\r\n> ", forever) }, function* () {
    assert.strictEqual(yield* call("list_sessions", undefined), "No sessions.")
    yield* call("exec_command", { cmd: "build" })
    yield* call("exec_command", { cmd: "top", tty: true })
    assert.strictEqual(
      yield* call("list_sessions", {}),
      '1000: exited with code 2, in /: "build"\n1001: running for 10 s, tty, in /: "top"'
    )
    assert.strictEqual(
      yield* call("read_screen", { session_id: 1001 }),
      "Screen: 120 columns, 40 rows\nCursor: row 2, column 3\nOutput:\na\n> "
    )
    assert.strictEqual(
      yield* call("read_output", { session_id: 1000, start_line: 17, max_lines: 2 }),
      "Total lines: 30\nMore: call again with start_line 19\nOutput:\n17: 17\n18: 18"
    )
    assert.strictEqual(
      yield* call("read_output", { session_id: 1000, pattern: "^30", context: 1 }),
      "Total lines: 30\nMatches: 1\nEnd of the output so far.\nOutput:\n29: 29\n30: 30"
    )
  })
)

it.effect(
  "an unknown key is named, in a result or a failure, unless it is Codex's own",
  on(steps("done"), function* () {
    const note = 'Note: Ignored as unknown: "timeout" (did you mean timeout_ms?), "zzz".'
    assert.include(
      yield* call("exec_command", { cmd, timeout: 500, zzz: 1, justification: "x" }),
      `${note}\nOutput:\ndone`
    )
    assert.include(
      yield* Effect.flip(call("kill_session", { sessionId: 1000 })),
      '"sessionId" (did you mean session_ids?)'
    )
  })
)

it.effect(
  "the host's cap on tokens holds for replies and pages, and a reply says so",
  on(
    steps(lines(1, 1000)),
    function* () {
      const reply = yield* call("exec_command", { cmd, max_output_tokens: 5000 })
      assert.include(reply, "Note: The host caps max_output_tokens at 50.")
      for (const text of [reply, yield* call("read_output", { session_id: 1000, max_output_tokens: 5000 })])
        assert.isBelow(outputOf(text).length, 250)
      assert.notInclude(yield* call("exec_command", { cmd }), "caps")
    },
    { limits: { maxOutputTokens: 50 } }
  )
)

it.effect(
  "a strict schema has no optional or free-form part, and its tool takes all nulls",
  on(steps(forever), function* () {
    for (const { name, inputSchema } of tools.map(strict)) {
      const names = Object.keys(inputSchema.properties)
      assert.deepStrictEqual(
        [names.length > 0, inputSchema.required, inputSchema.additionalProperties],
        [true, names, false]
      )
      assert.notMatch(JSON.stringify(inputSchema.properties), /"object"/)
      const given: Record<string, unknown> = { cmd, session_id: 1000, session_ids: [1000] }
      const args = Object.fromEntries(names.map((key) => [key, given[key] ?? null]))
      assert.notMatch(yield* call(name, { ...args, ...(name === "exec_command" && { tty: true }) }), /Ignored/)
    }
  })
)
