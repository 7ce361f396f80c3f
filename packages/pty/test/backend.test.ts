import { assert, describe, it } from "@effect/vitest"
import { Pause } from "@unified-exec/core"
import { Effect } from "effect"
import { mkdirSync, writeFileSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import { afterEach, vi } from "vitest"
import { openDescriptors, prompt, ready, scratch, wait, withShell } from "./support.ts"

afterEach(() => void vi.unstubAllEnvs())

const blockEventLoop = (millis: number) =>
  Effect.sync(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, millis))

describe("sessions", () => {
  it.live(
    "a shell keeps a variable between calls",
    withShell(function* (shell) {
      const { id } = yield* shell.exec({ cmd: "bash --norc", tty: true, ...prompt })
      yield* shell.write(id, { input: "answer=$((6 * 7))\n", ...prompt })
      assert.include((yield* shell.write(id, { input: "echo $answer\n", ...prompt })).text, "\n42\n")
    })
  )

  it.live(
    "a short wait misses delayed output, and a later poll gets it",
    withShell(function* (shell) {
      const directory = yield* scratch
      const first = yield* shell.exec({
        cmd: "until [ -e go ]; do sleep .01; done; echo late",
        cwd: directory,
        wait: 250
      })
      writeFileSync(join(directory, "go"), "")
      assert.deepStrictEqual(
        [first.text, first.ended, (yield* shell.poll(first.id, { wait })).text],
        ["", "deadline", "late\n"]
      )
    })
  )

  it.live(
    "a pause carries a wait past its deadline, and the output arrives",
    withShell(function* (shell) {
      const cwd = yield* scratch
      const paused = Effect.gen(function* () {
        yield* Effect.sleep(600)
        writeFileSync(join(cwd, "go"), "")
        yield* Effect.repeat(Effect.delay(shell.list, 5), { until: ([session]) => session?.status._tag === "Exited" })
      })
      yield* Effect.forkChild(Pause.during(paused), { startImmediately: true })
      const reply = yield* shell.exec({ cmd: "until [ -e go ]; do sleep .01; done; echo late", cwd, wait: 250 })
      assert.deepStrictEqual([reply.text, reply.ended], ["late\n", "exit"])
    })
  )

  it.live(
    "a terminal's output is complete 200 times, also behind a blocked event loop",
    withShell(function* (shell) {
      const expected = Array.from({ length: 20_000 }, (_, index) => `${index + 1}\r\n`).join("")
      for (let run = 0; run < 200; run++) {
        if (run % 25 === 0) yield* Effect.forkChild(Effect.delay(blockEventLoop(250), 1 + run / 25))
        const { output, notes } = yield* shell.exec({ cmd: "seq 20000", tty: true, wait })
        assert.deepStrictEqual([output.length, notes], [expected.length, []], `run ${run}`)
        assert.isTrue(Buffer.from(output).toString() === expected, `run ${run}`)
      }
    })
  )

  it.live(
    "a character that a reply falls into comes once",
    withShell(function* (shell) {
      const first = yield* shell.exec({
        cmd: String.raw`printf 'ready\xe6\x97'; read; printf '\xa5'`,
        stdin: true,
        ...ready
      })
      assert.deepStrictEqual([first.text, (yield* shell.write(first.id, { input: "\n", wait })).text], ["ready", "日"])
    })
  )

  for (const [reader, before] of [
    ["wc -c", ""],
    ["sleep .05; wc -c", ""],
    ["wc -c", "short\n".repeat(1000)]
  ] as const) {
    it.live(
      `a long line is whole when "${reader}" and ${before.length} bytes go ahead of it in one write to bash`,
      withShell(function* (shell) {
        const { id } = yield* shell.exec({ cmd: "bash --norc", tty: true, ...prompt })
        for (const length of [4096, 10_000, 100_000]) {
          yield* shell.write(id, { input: `${reader}\n${before}${"x".repeat(length)}\n`, ...prompt })
          const { text } = yield* shell.write(id, { eof: true, ...prompt })
          assert.match(text, new RegExp(`^${before.length + length + 1}$`, "m"))
        }
      })
    )
  }

  it.live(
    "a long line is exact for a program that goes into raw mode only after it was sent",
    withShell(function* (shell) {
      const cmd = "echo ready; sleep .3; stty raw -echo; head -c 10000 | tr -d x | wc -c"
      const { id } = yield* shell.exec({ cmd, tty: true, ...ready })
      assert.match((yield* shell.write(id, { input: "x".repeat(10_000), wait })).text, /^x*0\n$/)
    })
  )

  for (const [cmd, tty, text, status] of [
    [
      "echo a; echo b >&2; echo c >/dev/stdout; echo d | tee /dev/stderr >/dev/null",
      false,
      /^a\nb\nc\nd\n$/,
      { code: 0 }
    ],
    ["exec >/dev/null 2>&1 </dev/null; sleep .5; exit 7", true, /^$/, { code: 7 }],
    ["kill -TERM $$", true, /^$/, { code: 143, signal: "SIGTERM" }],
    ["kill -SEGV $$", false, /^$/, { code: 139, signal: "SIGSEGV" }],
    ["kill -34 $$", false, /^$/, { code: 162, signal: "SIG34" }],
    [": 'a?b=1&c=2'; kill -SEGV $$", true, /^$/, { code: 139, signal: "SIGSEGV" }],
    ["kill -34 $$", true, /^$/, { code: 162, signal: "SIG34" }],
    [["grep", "-E", "Sig(Ign|Blk)", "/proc/self/status"], false, /^(Sig...:\t0+\n){2}$/, { code: 0 }],
    ["setsid sleep 600 & echo done", false, /^done\n$/, { code: 0 }],
    ['echo "open', false, /unexpected EOF while looking for matching/, { code: 2 }],
    ["--version", false, /--version: command not found/, { code: 127 }],
    ["cat; cat /dev/stdin; echo end", false, /^end\n$/, { code: 0 }],
    ["stty size; stty -a | grep -o ' iutf8'", true, /^40 120\n iutf8\n$/, { code: 0 }],
    [["printf", "[%s]", "$(x)", "a b", "'", ""], true, /^\[\$\(x\)]\[a b]\[']\[]$/, { code: 0 }]
  ] as const) {
    it.live(
      `${tty ? "terminal" : "pipe"}: ${String(cmd)}`,
      withShell(function* (shell) {
        const reply = yield* shell.exec({ cmd, tty, wait })
        assert.match(reply.text, text)
        assert.deepStrictEqual(reply.status, { _tag: "Exited", ...status })
      })
    )
  }
})

describe.each([false, true])("with tty %s", (tty) => {
  for (const [request, expected] of [
    [{ cmd: "true", cwd: "/no/such" }, /"\/no\/such" does not exist/],
    [{ cmd: "true", cwd: "/etc/passwd" }, /is not a directory/],
    [{ cmd: "true", shell: "nosh" }, /shell "nosh" was not found/],
    [{ cmd: ["/etc/passwd"] }, /program "\/etc\/passwd" was not found, or is not executable/],
    [{ cmd: "echo \0" }, /NUL/],
    [{ cmd: ["echo", "x".repeat(200_000)] }, /command is 200000 bytes long, and the limit is 131071/],
    [{ cmd: "true", env: { BIG: "x".repeat(200_000) } }, /variable BIG/]
  ] as const) {
    it.live(
      `${expected} is a typed error that leaves nothing`,
      withShell(function* (shell) {
        const before = openDescriptors()
        assert.match((yield* Effect.flip(shell.exec({ ...request, tty }))).message, expected)
        assert.deepStrictEqual([openDescriptors(), yield* shell.list], [before, []])
      })
    )
  }

  it.live(
    "a directory is used as it is named",
    withShell(function* (shell) {
      const cwd = join(yield* scratch, `a b 'c' "d" $(x) \n日`)
      mkdirSync(cwd)
      assert.strictEqual((yield* shell.exec({ cmd: "pwd", cwd, tty })).text, `${cwd}\n`)
      assert.strictEqual((yield* shell.exec({ cmd: "pwd", cwd: "~", tty })).text, `${homedir()}\n`)
    })
  )

  it.live(
    "the environment has its defaults, and the caller wins",
    withShell(function* (shell) {
      for (const name of ["LANG", "LC_ALL", "LC_CTYPE"]) vi.stubEnv(name, undefined)
      vi.stubEnv("PAGER", "less")
      const cmd = ["printenv", "TERM", "HISTFILE", "PAGER", "GIT_PAGER", "LANG", "LC_ALL", "odd.name"]
      assert.strictEqual(
        (yield* shell.exec({ cmd, tty })).text,
        `${tty ? "xterm-256color" : "dumb"}\n\ncat\ncat\nC.UTF-8\n`
      )
      const env = { TERM: "vt100", HISTFILE: "h", LC_ALL: "C", "odd.name": "$(kept)" }
      assert.strictEqual((yield* shell.exec({ cmd, tty, env })).text, "vt100\nh\ncat\ncat\nC.UTF-8\nC\n$(kept)\n")
    })
  )
})
