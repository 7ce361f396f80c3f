/** Waits that spare a poll: for a program that works, for a prompt that only shows, and for a shell's command. */
import { assert, describe, it } from "@effect/vitest"
import { PersistentShell, Policy, type Reply, Until } from "@unified-exec/core"
import { runTool } from "@unified-exec/core/Tools"
import { type Script, ScriptedShell, TestShell } from "@unified-exec/test"
import { Effect, Fiber } from "effect"
import { at, cmd, forever, onCodex as on, steps, tagsOf } from "./support.ts"

const until = Until.input
const darwin = { platform: "darwin" }

/** Each line is how many milliseconds to work. */
const repl: Script = ({ emit, readLine }) =>
  emit("> ").pipe(
    Effect.andThen(readLine),
    Effect.tap(emit("\n")),
    Effect.flatMap((line) => Effect.delay(emit("done\n"), Number(line))),
    Effect.forever
  )

describe("a write", () => {
  for (const [what, request, options, expected] of [
    ["goes on while the program works", { input: "3000\n", until }, {}, [3001, "input"]],
    ["goes on for at most 10 s", { input: "60000\n", until }, {}, [10_000, "deadline"]],
    ["goes on for at most maxWait", { input: "60000\n", until }, { limits: { maxWait: 2000 } }, [2000, "deadline"]],
    ["keeps a wait that it was given", { input: "3000\n", until, wait: 250 }, {}, [250, "deadline"]],
    ["keeps its wait without until", { input: "3000\n" }, {}, [250, "deadline"]],
    [
      "goes on until an answered prompt is back, with no kernel to ask",
      { input: "3000\n", until },
      darwin,
      [3020, "input"]
    ],
    ["does not go on after half a line, with no kernel to ask", { input: "3000", until }, darwin, [250, "deadline"]]
  ] as const) {
    it.effect(
      what,
      on(
        repl,
        function* (shell) {
          const { id } = yield* shell.exec({ cmd, tty: true, until })
          const [elapsed, { ended }] = yield* TestShell.timed(shell.write(id, request))
          assert.deepStrictEqual<unknown>([elapsed, ended], expected)
        },
        options
      )
    )
  }

  for (const [what, start, options] of [
    ["on a pipe", { stdin: true }, {}],
    ["where nothing shows that the program works", { tty: true }, darwin]
  ] as const) {
    it.effect(
      `does not go on ${what}`,
      on(
        steps(forever),
        function* (shell) {
          const { id } = yield* shell.exec({ cmd, ...start, wait: 250 })
          assert.strictEqual((yield* TestShell.timed(shell.write(id, { input: "x\n", until })))[0], 250)
        },
        options
      )
    )
  }
})

describe("with no kernel to ask", () => {
  for (const [what, mode, shown, expected] of [
    ["a line editor's prompt", { isRaw: true }, "\x1b[?2004hmy prompt ", 20],
    ["a password", {}, "Password: ", 20],
    ["a raw prompt", { isRaw: true }, ">>> ", 100],
    ["a full screen", { isRaw: true }, "\x1b[?1049h", 100],
    ["a question", { echoes: true }, "Go on? [y/N] ", 500],
    ["a menu", { isRaw: true }, "\x1b[?25l> one\r\n  two\r\n\x1b[K", 500],
    ["work that has not ended its line", { echoes: true }, "Building... ", undefined],
    ["the same behind a relay", { isRaw: true }, "Building... ", undefined],
    ["a percentage", { echoes: true }, "45%", undefined],
    ["a raw program that has ended its line", { isRaw: true }, "> await work()\r\n", undefined]
  ] as const) {
    it.effect(
      `${what} ${expected ? `is believed after ${expected} ms` : "is no prompt"}`,
      on(
        (self) => Effect.andThen(self.setMode(mode), steps(shown, forever)(self)),
        function* (shell) {
          const [elapsed, { ended }] = yield* TestShell.timed(shell.exec({ cmd, tty: true, until }))
          assert.deepStrictEqual([elapsed, ended], expected ? [expected, "input"] : [10_000, "deadline"])
        },
        darwin
      )
    )
  }

  for (const [what, reacts] of [
    ["that the program has not reacted to", (self) => Effect.andThen(self.read, Effect.never)],
    ["with unread input", steps(100, "> ", forever)]
  ] satisfies Array<[string, Script]>) {
    it.effect(
      `a prompt ${what} is not believed`,
      on(
        (self) => Effect.andThen(self.emit("> "), reacts(self)),
        function* (shell) {
          const { id } = yield* shell.exec({ cmd, tty: true, until })
          assert.strictEqual((yield* shell.write(id, { input: "x\n", until })).ended, "deadline")
        },
        darwin
      )
    )
  }
})

describe("a pattern", () => {
  const typed = "sleep 1; echo DONE"
  for (const [what, mode, input, answer, expected] of [
    ["ignores the terminal's echo", { echoes: true }, `${typed}\n`, [1000, "DONE\n"], 1000],
    [
      "ignores an editor's echo, as it comes",
      { isRaw: true },
      `${typed} x\n`,
      [typed, 50, " x\r\n", 950, "DONE\n"],
      1000
    ],
    [
      "ignores an echo that wraps",
      { isRaw: true },
      `${"a".repeat(117)}bDONE\n`,
      [`${"a".repeat(117)}b \rDONE\r\n`, 1000, "DONE\n"],
      1000
    ],
    ["ignores the echo of each line", { isRaw: true }, `a\n${typed}\n`, [`a\r\n$ ${typed}\r\n`, 1000, "DONE\n"], 1000],
    [
      "ignores an echo that an editor broke with a backslash",
      { isRaw: true },
      `${typed} x\n`,
      [`${typed}\\\r\n x\r\n`, 1000, "DONE\n"],
      1000
    ],
    ["finds a word that ends with a key that has no echo", { isRaw: true }, "E", [1000, "DONE\n"], 1000],
    ["finds a copy of the input after its echo", { echoes: true }, "DONE\n", [1000, "DONE\n"], 1000],
    ["finds a copy of input that has no echo", {}, "DONE\n", [1000, "DONE\n"], 1000],
    [
      "finds a copy of a later line, which no editor echoed",
      { isRaw: true },
      "cat\nDONE\n",
      ["cat\r\n", 1000, "DONE\n"],
      1000
    ],
    ["finds what only began like an echo", { isRaw: true }, "Exit\n", [1000, "DONE"], 1250]
  ] as const) {
    it.effect(
      what,
      on(
        (self) => Effect.all([self.setMode(mode), self.emit("$ "), self.read, steps(...answer, forever)(self)]),
        function* (shell) {
          const { id } = yield* shell.exec({ cmd, tty: true, until })
          const [elapsed, reply] = yield* TestShell.timed(shell.write(id, { input, until: Until.pattern("DONE") }))
          assert.deepStrictEqual([elapsed, reply.ended], [expected, "pattern"])
        }
      )
    )
  }

  for (const [script, expected] of [
    [steps("other\n", forever), ["NoMatch"]],
    [steps("other\n"), ["NoMatch"]],
    [steps("DONE"), []]
  ] as const) {
    it.effect(
      `says so if, and only if, it did not match: ${expected.length}`,
      on(script, function* (shell) {
        assert.deepStrictEqual<unknown>(tagsOf(yield* shell.exec({ cmd, until: Until.pattern("DONE$") })), expected)
      })
    )
  }
})

/** A line is how long to work, the exit code, and perhaps a directory to go to. */
const bash = ScriptedShell.make(({ line, emit, cd, exit }) => {
  const [time, code, directory] = line.split(" ")
  if (time === "exit") return Effect.andThen(exit(Number(code)), Effect.never)
  const work = Effect.all([emit("began\n"), Effect.sleep(Number(time)), directory ? cd(directory) : Effect.void])
  return Effect.as(work, Number(code))
})

const codesOf = ({ commands }: Reply) => commands?.map(({ code }) => code)

describe("a shell", () => {
  it.effect(
    "tells each command's code once, and its directory when that changes",
    on(bash, function* (shell) {
      const { id } = yield* shell.exec({ cmd, tty: true, until })
      const header = (chars: string) =>
        Effect.map(runTool("write_stdin", { session_id: id, chars }), (text) => text.split("\n").slice(4, -2).join("|"))
      assert.strictEqual(
        yield* header("2000 1 /srv/100%25\n"),
        "Wait ended: input|Command exited with code 1|Directory: /srv/100%25|Output:"
      )
      assert.strictEqual(yield* header("0 0\n"), "Wait ended: input|Command exited with code 0|Output:")
      assert.strictEqual(yield* header("\n"), "Wait ended: input")
      assert.strictEqual((yield* shell.list)[0]?.cwd, "/srv/100%25")
    })
  )

  it.effect(
    "labels a code from before the write, repeats one that a notice has told, and waits a moment for one after a match",
    on(bash, function* (shell) {
      const { id } = yield* shell.exec({ cmd, tty: true, until })
      const write = (chars: string, args?: object) => runTool("write_stdin", { session_id: id, chars, ...args })
      assert.include(yield* write("10 1\n", { wait_for: "began" }), "Command exited with code 1")
      yield* Effect.andThen(write("500 2\n", { wait_for: "began" }), Effect.sleep(1000))
      assert.match(
        yield* write("0 3\n"),
        /input\nCommand exited with code 3\nNote: An earlier command exited with code 2/
      )
      yield* Effect.andThen(write("500 4\n", { wait_for: "began" }), shell.waitAny())
      assert.deepStrictEqual(codesOf(yield* shell.write(id, { input: "500 5\n", until: Until.command })), [4, 5])
    })
  )

  it.effect(
    "says that a later command still runs",
    on(bash, function* (shell) {
      const { id } = yield* shell.exec({ cmd, tty: true, until })
      const first = yield* shell.write(id, { input: "10 3\n60000 4\n", until })
      assert.deepStrictEqual([codesOf(first), tagsOf(first)], [[3], ["CommandRunning"]])
      assert.deepStrictEqual(codesOf(yield* shell.poll(id, { until: Until.command, wait: 60_000 })), [4])
    })
  )

  for (const [what, input, expected] of [
    ["ends a wait for a pattern when a command fails", "500 1\n", [501, "failed"]],
    ["does not when it succeeds", "500 0\n", [10_000, "deadline"]],
    ["does not when a later one succeeds", "500 1\n500 0\n", [10_000, "deadline"]]
  ] as const) {
    it.effect(
      what,
      on(bash, function* (shell) {
        const { id } = yield* shell.exec({ cmd, tty: true, until })
        const [elapsed, { ended }] = yield* TestShell.timed(shell.write(id, { input, until: Until.pattern("ready") }))
        assert.deepStrictEqual<unknown>([elapsed, ended], expected)
      })
    )
  }

  it.effect(
    "is believed only with the secret, and never twice",
    on(
      (self) => {
        const mark = (code: string, id: string) => `\x1b]133;D;${code};aid=${id};cwd=/\x07`
        const real = [mark("", `${self.request.markSecret}-1`), mark("1", `${self.request.markSecret}-2`)]
        return steps(...real, ...real, mark("2", "guess-3"), "\x1b]133;D;3\x07", forever)(self)
      },
      function* (shell) {
        assert.deepStrictEqual(codesOf(yield* shell.exec({ cmd, tty: true })), [1])
      }
    )
  )
})

describe("a persistent shell", () => {
  it.effect(
    "stops a command at its timeout, and keeps its state",
    on(bash, function* () {
      const { run } = yield* PersistentShell.make()
      assert.deepStrictEqual(yield* run("400000 3 /srv", { timeout: "1 hour" }), {
        text: "began\n",
        code: 3,
        cwd: "/srv"
      })
      assert.deepStrictEqual(yield* TestShell.timed(run("400000 0")), [
        120_000,
        { text: "began\n", code: 124, cwd: "/srv", timedOut: true }
      ])
      assert.strictEqual((yield* run("0 0")).cwd, "/srv")
    })
  )

  it.effect(
    "takes turns, and stops an interrupted command without passing its output on",
    on(bash, function* () {
      const { run } = yield* PersistentShell.make()
      const first = yield* at(0, run("60000 1"))
      const second = yield* at(10, run("0 2"))
      yield* Effect.delay(Fiber.interrupt(first), 1000)
      assert.deepStrictEqual(yield* Fiber.join(second), { text: "began\n", code: 2, cwd: "/" })
    })
  )

  it.effect(
    "does not count an approval towards the timeout, and keeps its state if that is interrupted",
    on(
      bash,
      function* () {
        const { run } = yield* PersistentShell.make({ timeout: 1000 })
        assert.deepStrictEqual(yield* run("0 1 /srv"), { text: "began\n", code: 1, cwd: "/srv" })
        yield* Effect.timeoutOption(run("0 2 /never"), 1000)
        assert.deepStrictEqual(yield* run("0 3"), { text: "began\n", code: 3, cwd: "/srv" })
      },
      { policy: { decide: () => Policy.ask, approve: () => Effect.delay(Effect.succeed(true), 5000) } }
    )
  )

  it.effect(
    "starts afresh after exit and after a restart, and leaves no notice",
    on(bash, function* (shell) {
      const { run, restart } = yield* PersistentShell.make()
      for (const end of [
        Effect.map(run("exit 7"), (result) => assert.deepInclude(result, { code: 7, shellEnded: true })),
        restart
      ]) {
        yield* run("0 0 /srv")
        yield* end
        assert.strictEqual((yield* run("0 0")).cwd, "/")
      }
      assert.isEmpty(yield* shell.takeEnds)
    })
  )
})
