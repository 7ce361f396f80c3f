import { assert, describe, it } from "@effect/vitest"
import { Until } from "@unified-exec/core"
import { Effect } from "effect"
import { closeSync, fstatSync, openSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { codeOf, has, prompt, ready, scratch, wait, withShell } from "./support.ts"

const node = (source: string) => [process.execPath, "-e", source]
const python = (source: string) => ["python3", "-c", source]

describe("waiting for input", () => {
  for (const [name, cmd] of [
    ["read", "read -p 'Go? ' a"],
    ["read with a timeout", "read -t 60 -p 'Go? ' a"],
    ["/dev/tty", "true | (printf 'Go? '; read a </dev/tty)"],
    ["dash", "dash -c 'printf \"Go? \"; read a'"],
    ["a pipeline", "printf 'Go? '; cat | cat"],
    [
      "Node's readline",
      node("readline.createInterface(process.stdin).question(process.stdout.write('Go? ') && '', () => {})")
    ],
    [
      "a prompt that polls",
      python("import select; print('Go? ', end='', flush=True)\nwhile not select.select([0], [], [], .1)[0]: pass")
    ]
  ] as const) {
    it.live.skipIf(cmd[0] === "python3" && !has("python3"))(
      `is found: ${name}`,
      withShell(function* (shell) {
        assert.deepInclude(yield* shell.exec({ cmd, tty: true, ...prompt }), { ended: "input", text: "Go? " })
      })
    )
  }

  const readerThread =
    "import sys, threading, time, os; threading.Thread(target=sys.stdin.readline, daemon=True).start()\n"
  for (const [name, cmd] of [
    ["a prompt's text", "printf 'name: '; sleep 1"],
    ["reading a pipe", "sleep 1 | cat"],
    ["Node with stdin and a timer", node("process.stdin.resume(); setTimeout(process.exit, 1000)")],
    [
      "Node with stdin and a ticker",
      node("process.stdin.resume(); let n = 0; setInterval(() => ++n > 20 && process.exit(), 50)")
    ],
    [
      "Node with stdin and a child",
      node("process.stdin.resume(); child_process.exec('sleep 1', () => process.exit())")
    ],
    ["a relay to another terminal", "script -qc 'sleep 1' /dev/null"],
    ["a reader thread beside a sleep", python(`${readerThread}time.sleep(1); os._exit(0)`)],
    ["a reader thread beside a timed wait", python(`${readerThread}threading.Event().wait(1); os._exit(0)`)],
    [
      "a reader thread beside work",
      python(`${readerThread}end = time.time() + 1\nwhile time.time() < end: pass\nos._exit(0)`)
    ]
  ] as const) {
    it.live.skipIf(cmd[0] === "python3" && !has("python3"))(
      `is not claimed for ${name}`,
      withShell(function* (shell) {
        const reply = yield* shell.exec({ cmd, tty: true, ...prompt })
        assert.deepStrictEqual([reply.ended, codeOf(reply)], ["exit", 0])
      })
    )
  }

  for (const [cmd, line] of [
    ["bash --norc", (n: number) => `echo $((${n} * 3))x`],
    ["python3 -q", (n: number) => `print(f"{${n} * 3}x")`],
    [process.execPath, (n: number) => `console.log(${n} * 3 + "x")`]
  ] as const) {
    it.live.skipIf(!has(cmd.split(" ")[0] ?? ""))(
      `each reply has its own answer: ${cmd}`,
      withShell(function* (shell) {
        const { id } = yield* shell.exec({
          cmd,
          tty: true,
          env: { NODE_REPL_HISTORY: "", HISTFILE: "", HOME: yield* scratch },
          ...prompt
        })
        for (let n = 1; n <= 100; n++)
          assert.include((yield* shell.write(id, { input: `${line(n)}\n`, ...prompt })).text, `\n${n * 3}x\n`)
      })
    )
  }

  it.live(
    "bash goes on after set -eu, until a command fails",
    withShell(function* (shell) {
      const { id } = yield* shell.exec({ cmd: "bash --norc", tty: true, ...prompt })
      yield* shell.write(id, { input: "set -eu\n", ...prompt })
      assert.include((yield* shell.write(id, { input: "echo hi\n", ...prompt })).text, "\nhi\n")
      assert.strictEqual(codeOf(yield* shell.write(id, { input: "false\n", ...prompt })), 1)
    })
  )
})

describe("input", () => {
  it.live(
    "what a raw program has read does not count towards a later line or EOF",
    withShell(function* (shell) {
      const cmd =
        'stty raw -echo; head -c 5000 >/dev/null; stty sane -echo; read a; read -n1 b; cat; read c; echo "$a $b $c"'
      const { id } = yield* shell.exec({ cmd, tty: true, ...prompt })
      for (const typed of [{ input: "x".repeat(5000) }, { input: "one\n" }, { input: "2" }, { eof: true }])
        yield* shell.write(id, { ...typed, ...prompt })
      assert.strictEqual((yield* shell.write(id, { input: "three\n", wait })).text, "one 2 three\n")
    })
  )

  it.live(
    "in raw mode Ctrl-C is data, behind what was typed ahead",
    withShell(function* (shell) {
      const cwd = yield* scratch
      const { id } = yield* shell.exec({
        cmd: "stty raw -echo; echo ready; until [ -e go ]; do sleep .01; done; head -c 4",
        cwd,
        tty: true,
        ...ready
      })
      for (const input of ["abc", "\x03"]) yield* shell.write(id, { input })
      yield* shell.exec({ cmd: "touch go", cwd })
      assert.strictEqual((yield* shell.poll(id, { wait })).text, "abc\x03")
    })
  )

  const megabyte = Array.from({ length: 100_000 }, (_, n) => `echo ${n}`.padEnd(9).slice(0, 9) + "\n").join("")

  for (const [input, count] of [
    [`${"x".repeat(10_000)}\n`, 10_001],
    ["é".repeat(5000), 10_000],
    ["x".repeat(4000), 4000],
    ["", 0]
  ] as const) {
    it.live(
      `a line of ${count} bytes and EOF reach wc -c`,
      withShell(function* (shell) {
        const { id } = yield* shell.exec({ cmd: "stty -echo; wc -c", tty: true, ...prompt })
        assert.strictEqual((yield* shell.write(id, { input, eof: true, wait })).text, `${count}\n`)
      })
    )
  }

  it.live(
    "a long line arrives whole when it is typed in parts",
    withShell(function* (shell) {
      const { id } = yield* shell.exec({ cmd: "stty -echo; wc -c", tty: true, ...prompt })
      for (let part = 0; part < 3; part++) yield* shell.write(id, { input: "x".repeat(3000), until: Until.idle(0) })
      assert.strictEqual((yield* shell.write(id, { input: "\n", eof: true, wait })).text, "9001\n")
    })
  )

  it.live(
    "a megabyte waits for a raw terminal that is not reading yet",
    withShell(function* (shell) {
      const cwd = yield* scratch
      const input = Uint8Array.from({ length: 1_000_000 }, (_, index) => (index < 9000 ? 120 : (index * 7) % 256))
      const cmd = "stty raw -echo; echo ready; until [ -e go ]; do sleep .01; done; head -c 1000000 >f"
      const { id } = yield* shell.exec({ cmd, cwd, tty: true, ...ready })
      assert.deepStrictEqual(
        (yield* shell.write(id, { input })).notes.map(({ _tag }) => _tag),
        ["InputQueued"]
      )
      yield* shell.exec({ cmd: "touch go", cwd })
      assert.strictEqual(codeOf(yield* shell.poll(id, { wait })), 0)
      assert.isTrue(readFileSync(join(cwd, "f")).equals(input))
    })
  )

  it.live(
    "Ctrl-C gets past a megabyte of lines, and none of them runs afterwards",
    withShell(function* (shell) {
      const { id } = yield* shell.exec({ cmd: "PS1='$ ' bash --norc", tty: true, ...prompt })
      yield* shell.write(id, { input: "stty -echo; sh -c 'echo ready; exec sleep 600'\n", ...ready })
      yield* shell.write(id, { input: megabyte })
      const reply = yield* shell.write(id, { keys: ["Ctrl+C"], ...prompt })
      assert.deepStrictEqual([reply.text, reply.notes.map(({ _tag }) => _tag)], ["\n$ ", ["InputDropped"]])
      assert.match((yield* shell.write(id, { input: "echo $?\n", ...prompt })).text, /^130\n/m)
    })
  )

  it.live(
    "writing and resizing as a command exits touch no other file",
    withShell(function* (shell) {
      const path = join(yield* scratch, "bystander")
      for (let run = 0; run < 50; run++) {
        const { id } = yield* shell.exec({ cmd: "true", tty: true, until: Until.idle(0) })
        const poke = Effect.andThen(shell.resize(id, { cols: 50 + run }), shell.write(id, { input: megabyte, wait }))
        yield* Effect.catchTag(poke, "SessionFinished", () => Effect.void)
        const bystanders = Array.from({ length: 4 }, () => openSync(path, "a"))
        yield* Effect.andThen(shell.resize(id, { rows: 9 }), Effect.sleep(5))
        assert.deepStrictEqual(
          bystanders.map((fd) => fstatSync(fd).size),
          [0, 0, 0, 0]
        )
        bystanders.forEach((fd) => closeSync(fd))
      }
    })
  )

  for (const cmd of ["sort", "sort /dev/stdin", "sleep .2; cat /dev/stdin | sort"]) {
    it.live(
      `a pipe's stdin takes text and EOF: ${cmd}`,
      withShell(function* (shell) {
        const { id } = yield* shell.exec({ cmd, stdin: true, until: Until.idle(0) })
        assert.strictEqual((yield* shell.write(id, { input: "b\na\n", eof: true, wait })).text, "a\nb\n")
      })
    )
  }

  it.live(
    "input for a closed stdin is reported as dropped",
    withShell(function* (shell) {
      const { id } = yield* shell.exec({ cmd: "exec <&-; echo ready; sleep 600", stdin: true, ...ready })
      assert.deepStrictEqual((yield* shell.write(id, { input: "lost" })).notes, [{ _tag: "InputDropped", bytes: 4 }])
    })
  )

  it.live(
    "a program that asks where the cursor is gets the truth",
    withShell(function* (shell) {
      const cmd = String.raw`stty -echo; printf 'a\nbcd\e[6n'; IFS='[' read -rd R _ at; echo " at $at"`
      assert.strictEqual((yield* shell.exec({ cmd, tty: true, ...prompt })).text, "a\nbcd at 2;4\n")
    })
  )
})
