/** Real work, through the tools alone and with no sleeps. */
import { assert, it } from "@effect/vitest"
import { Effect, Logger, Stream, Tracer } from "effect"
import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { inspect } from "node:util"
import { has, scratch, tool, withShell } from "./support.ts"

/** Starts a program in an empty home, and gives a way to type into it. */
const open = Effect.fnUntraced(function* (cmd: string, files: Record<string, string> = {}) {
  const workdir = yield* scratch
  for (const [name, content] of Object.entries(files)) writeFileSync(join(workdir, name), content)
  const first = yield* tool("exec_command", {
    cmd,
    workdir,
    tty: true,
    env: { HOME: workdir, GIT_CONFIG_NOSYSTEM: "1" }
  })
  const type = (chars: string, ...keys: Array<string>) => tool("write_stdin", { session_id: first.id, chars, keys })
  return { ...first, type, read: (name: string) => readFileSync(join(workdir, name), "utf8") }
})

const numbers = Array.from({ length: 200 }, (_, index) => `line ${index + 1}\n`).join("")
const repository = "git init -q; git config user.name t; git config user.email t@example.com"

it.live(
  "bash: history, a long line, completion and job control",
  withShell(function* () {
    const bash = yield* open("PS1='$ ' bash --norc", { "unique-name.txt": "found\n" })
    assert.include(bash.header, "waits for input")
    const long = `echo ${"abcdefghij".repeat(30)}`
    assert.strictEqual((yield* bash.type(`${long}\n`)).output, `${long}\n${long.slice(5)}\n$ `)
    assert.include((yield* bash.type("cat uniq", "Tab", "Enter")).output, "\nfound\n")
    assert.include(
      (yield* bash.type("", "Up", "Home", "Delete", "Delete", "Delete", "l", "s", "Enter")).output,
      "\nunique-name.txt\n"
    )
    yield* bash.type("cat\n")
    assert.include((yield* bash.type("", "Ctrl+Z")).output, "Stopped")
    yield* bash.type("fg\n")
    yield* bash.type("", "Ctrl+C")
    assert.include((yield* bash.type("exit\n")).header, "Exit 130")
  })
)

it.live.skipIf(!has("python3"))(
  "Python: a block, a slow line and EOF",
  withShell(function* () {
    const python = yield* open("python3 -q")
    yield* python.type("def double(n): return 2 * n\n\n")
    assert.match((yield* python.type("import time; time.sleep(.4); double(21)\n")).output, /\n42\n>>> $/)
    assert.include((yield* tool("write_stdin", { session_id: python.id, eof: true })).header, "Exit 0")
  })
)

it.live(
  "Node: state, and an awaited timer",
  withShell(function* () {
    const node = yield* open(process.execPath)
    yield* node.type("let n = 6\n")
    assert.match((yield* node.type("await timers.promises.setTimeout(400, n * 7)\n")).output, /\n42\n> $/)
    assert.include((yield* node.type(".exit\n")).header, "Exit 0")
  })
)

it.live(
  "a password shows in no reply, printed event, log or span",
  withShell(function* (shell) {
    const seen: Array<unknown> = []
    const events = yield* shell.events()
    const tracer = Tracer.make({
      span: (options) => {
        const span = new Tracer.NativeSpan(options)
        seen.push(span.attributes)
        return span
      }
    })
    const { id, reply, output } = yield* Effect.flatMap(open("read -sp 'Password: ' p; echo ${#p}"), (session) =>
      Effect.map(session.type("hunter2\n"), (answer) => ({ ...answer, id: session.id }))
    ).pipe(Effect.withTracer(tracer), Effect.withLogger(Logger.make(({ message }) => seen.push(message))))
    assert.strictEqual(output, "7\n")
    const all = yield* Stream.runCollect(Stream.takeUntil(events, ({ _tag }) => _tag === "End"))
    assert.include(
      all.map(({ _tag }) => _tag),
      "Interaction"
    )
    const printed = inspect([seen, all, reply, yield* shell.readLog(id)], { depth: 9 }) + JSON.stringify(all)
    assert.notMatch(printed, /hunter2|104,\s*117/)
  })
)

it.live.skipIf(!has("vim"))(
  "vim: editing and saving a file",
  withShell(function* () {
    const vim = yield* open("vim --clean notes.txt", { "notes.txt": "one\ntwo\n" })
    assert.match(vim.output, /^one\ntwo\n~/)
    // Its timer of four seconds is not taken for work.
    assert.include(
      (yield* tool("write_stdin", { session_id: vim.id, keys: ["Down"], yield_time_ms: 3500 })).header,
      "waits for input"
    )
    assert.match((yield* vim.type("A and a half", "Escape")).output, /^one\ntwo and a half\n~/)
    assert.include((yield* tool("read_screen", { session_id: vim.id })).header, "Cursor: row 2, column 14")
    assert.include((yield* vim.type(":wq\n")).header, "Exit 0")
    assert.strictEqual(vim.read("notes.txt"), "one\ntwo and a half\n")
  })
)

it.live.skipIf(!has("less"))(
  "less: paging, searching and resizing",
  withShell(function* () {
    const less = yield* open("LESS= less long.txt", { "long.txt": numbers })
    assert.match(less.output, /^line 1\n.*line 39\nlong.txt$/s)
    assert.match((yield* less.type("", "PageDown")).output, /^line 40\n/)
    assert.match((yield* less.type("/line 150\n")).output, /^line 150\n/)
    assert.match((yield* tool("write_stdin", { session_id: less.id, rows: 4 })).output, /^(line \d+\n){3}:$/)
    assert.include((yield* less.type("q")).header, "Exit 0")
  })
)

it.live.skipIf(!has("git"))(
  "git add -p: staging one hunk of two",
  withShell(function* () {
    const git = yield* open(
      `${repository}; git add f; git commit -qm one; sed -i 's/^line 1$/first/; s/^line 200$/last/' f; git add -p; git diff --cached -U0`,
      { f: numbers }
    )
    assert.match(git.output, /\+first\n.*\(1\/2\) Stage this hunk/s)
    assert.match((yield* git.type("n\n")).output, /\(2\/2\) Stage this hunk/)
    const { output } = yield* git.type("y\n")
    assert.deepStrictEqual(output.match(/^\+\w+/gm), ["+last"])
  })
)

it.live.skipIf(!has("git"))(
  "git log of a long history prints and exits",
  withShell(function* () {
    const git = yield* open(
      `${repository}; for n in $(seq 30); do git commit -q --allow-empty -m "change $n"; done; git log`
    )
    assert.include(git.header, "Exit 0")
    assert.match(git.output, /change 30\n.*change 1\n$/s)
  })
)

it.live.skipIf(!has("python3"))(
  "pdb: a breakpoint",
  withShell(function* () {
    const pdb = yield* open("python3 -m pdb sum.py", {
      "sum.py": "total = 0\nfor n in range(5):\n    total += n\nprint(total)\n"
    })
    yield* pdb.type("break 3, n == 4\n")
    assert.match((yield* pdb.type("continue\n")).output, /-> total \+= n\n\(Pdb\) $/)
    assert.match((yield* pdb.type("p total\n")).output, /\n6\n\(Pdb\) $/)
  })
)
