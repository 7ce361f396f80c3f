/** Input does what a person's keyboard and paste would. */
import { assert, describe, it } from "@effect/vitest"
import { Until } from "@unified-exec/core"
import { mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { has, prompt, ready, scratch, wait, withShell } from "./support.ts"

describe("a program in raw mode gets", () => {
  const long = "x".repeat(5000)
  for (const [what, request, expected] of [
    ["Enter at the end of a line", { input: "myapp\n" }, "myapp\r"],
    ["one Enter for CRLF", { input: "myapp\r\n" }, "myapp\r"],
    ["bytes exactly", { input: Buffer.from("myapp\n") }, "myapp\n"],
    ["several lines exactly", { input: "a\n\tb\n" }, "a\n\tb\n"],
    ["a long line exactly", { input: `${long}\n` }, `${long}\n`],
    ["DEL for Ctrl+?", { keys: ["Ctrl+?"] }, "\x7f"]
  ] as const) {
    it.live(
      what,
      withShell(function* (shell) {
        const cmd = `stty raw -echo; echo ready; head -c ${expected.length} | base64 -w0`
        const { id } = yield* shell.exec({ cmd, tty: true, ...ready })
        assert.strictEqual(atob((yield* shell.write(id, { ...request, wait })).text), expected)
      })
    )
  }
})

describe.each(["bash --norc", "zsh -f"])("%s", (cmd) => {
  const test = it.live.skipIf(!has(cmd.split(" ")[0] ?? ""))

  test(
    "keeps the tab of a here-document",
    withShell(function* (shell) {
      const cwd = yield* scratch
      const { id } = yield* shell.exec({ cmd, cwd, tty: true, ...prompt })
      yield* shell.write(id, { input: "cat >Makefile <<'E'\nall:\n\t@echo built\nE\n", ...prompt })
      assert.strictEqual(readFileSync(join(cwd, "Makefile"), "utf8"), "all:\n\t@echo built\n")
    })
  )

  test(
    "still completes on a tab, and passes later lines to a program that the first starts",
    withShell(function* (shell) {
      const cwd = yield* scratch
      writeFileSync(join(cwd, "only-file"), "")
      const { id } = yield* shell.exec({ cmd, cwd, tty: true, ...prompt })
      assert.include((yield* shell.write(id, { input: "ls onl\t", ...prompt })).text, "ls only-file")
      const until = Until.pattern("^got \\w+")
      yield* shell.write(id, { input: "\n", ...prompt })
      assert.include(
        (yield* shell.write(id, { input: "sh -c 'read a; echo got $a'\nit\n", until, wait })).text,
        "got it"
      )
    })
  )
})

it.live.skipIf(!has("fish"))(
  "fish takes indented lines as one paste",
  withShell(function* (shell) {
    const cwd = yield* scratch
    // Without this it would start to generate completions.
    mkdirSync(join(cwd, ".local/share/fish/generated_completions"), { recursive: true })
    const { id } = yield* shell.exec({ cmd: "fish", cwd, env: { HOME: cwd }, tty: true, ...prompt })
    yield* shell.write(id, { input: "echo 'a\n  b' >file\nexit\n", wait })
    assert.strictEqual(readFileSync(join(cwd, "file"), "utf8"), "a\n  b\n")
  })
)

it.live.skipIf(!has("zsh"))(
  "zsh's prompt starts a line after output that did not end one",
  withShell(function* (shell) {
    const { id } = yield* shell.exec({ cmd: "zsh -f", tty: true, ...prompt })
    const { text, notes } = yield* shell.write(id, { input: "printf abc\n", ...prompt })
    assert.match(text, /\nabc[%#]\n\S+ $/)
    assert.deepStrictEqual(notes, [])
  })
)

// Earlier versions have no line editor that indents.
it.live.skipIf(!has("python3.13"))(
  "Python 3.13 defines an indented function",
  withShell(function* (shell) {
    const { id } = yield* shell.exec({ cmd: "python3.13 -q", env: { HOME: yield* scratch }, tty: true, ...prompt })
    for (const ending of ["\n\n", "\n"]) {
      yield* shell.write(id, {
        input: `def f(x):\n    if x:\n        return ${ending.length}\n    return 0${ending}`,
        ...prompt
      })
      if (ending === "\n") yield* shell.write(id, { input: "\n", ...prompt })
      const { text } = yield* shell.write(id, { input: "f(1) * 111\n", ...prompt })
      assert.match(text, new RegExp(`^${ending.length * 111}$`, "m"))
    }
    const { text } = yield* shell.write(id, { input: "def g(x):\n    return x + 1\n\ng(41)\n", ...prompt })
    assert.match(text, /^42$/m)
  })
)

it.live.skipIf(!has("vim"))(
  "vim takes lines as commands",
  withShell(function* (shell) {
    const cwd = yield* scratch
    writeFileSync(join(cwd, "file"), "a\n")
    const { id } = yield* shell.exec({ cmd: "vim -N -u NONE -i NONE file", cwd, tty: true, ...prompt })
    yield* shell.write(id, { input: " :%s/a/b/\n:wq\n", wait })
    assert.strictEqual(readFileSync(join(cwd, "file"), "utf8"), "b\n")
  })
)
