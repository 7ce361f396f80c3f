/** Real bash and zsh, which report their commands. */
import { assert, describe, it } from "@effect/vitest"
import { PersistentShell, type Reply, type Shell, Until } from "@unified-exec/core"
import { Effect, Fiber } from "effect"
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { sandboxed } from "./sandboxSupport.ts"
import { assertGone, eventually, has, pidsIn, prompt, ready, scratch, wait, withShell } from "./support.ts"

const codesOf = ({ commands = [] }: Reply) => commands.map(({ code }) => code)

const FILES = {
  ".bashrc": "PS1='rc> '; PROMPT_COMMAND='echo last=$?'",
  ".bash_profile": "PS1='login> '; PROMPT_COMMAND='echo last=$?'",
  ".zshenv": "from=env",
  ".zshrc": 'PS1="$from rc> "; precmd() { echo last=$? }',
  ".zlogin": "PS1='login> '"
}

const open = Effect.fnUntraced(function* (shell: Shell, cmd: string | ReadonlyArray<string>) {
  const home = yield* scratch
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(home, name), text)
  const env = { HOME: home, TMPDIR: home, ZDOTDIR: "" }
  const first = yield* shell.exec({ cmd, cwd: home, env, tty: true, ...prompt })
  const type = (input: string) => shell.write(first.id, { input, ...prompt })
  return { home, first, type }
})

for (const [cmd, expected] of [
  ["bash", /last=1\nrc> $/],
  [["/bin/bash", "-i"], /last=1\nrc> $/],
  ["bash -l", /last=1\nlogin> $/],
  ["bash --norc", /false\nbash-[\d.]+[$#] $/],
  ["bash --noprofile --login", /false\nbash-[\d.]+[$#] $/],
  ["zsh", /last=1\nenv rc> $/],
  ["zsh -il", /last=1\nlogin> $/],
  ["zsh -f", /false\n\S+[%#] $/]
] as const) {
  it.live.skipIf(!has(String(cmd).includes("zsh") ? "zsh" : "bash"))(
    `${[cmd].flat().join(" ")} reports a command, with the user's own prompt and no file of ours`,
    withShell(function* (shell) {
      const { home, first, type } = yield* open(shell, cmd)
      const reply = yield* type("false\n")
      assert.deepStrictEqual([codesOf(first), codesOf(reply), reply.ended], [[], [1], "input"])
      assert.match(reply.text, expected)
      assert.sameMembers(readdirSync(home), Object.keys(FILES))
    })
  )
}

describe.each(["bash", "zsh"])("%s", (name) => {
  const test = it.live.skipIf(!has(name))

  test(
    "gives each code and any directory, and no result where nothing ran",
    withShell(function* (shell) {
      const { home, type } = yield* open(shell, name)
      const odd = join(home, "é %41\n;\x07")
      mkdirSync(odd)
      assert.deepInclude(yield* type("cd é*\n"), { directory: odd, commands: [{ code: 0, cwd: odd }] })
      assert.strictEqual((yield* shell.list)[0]?.cwd, odd)
      for (const [input, codes] of [
        ["(exit 3)\n(exit 3)\ntrue\n", [3, 3, 0]],
        ["\n", []],
        [")\n", [name === "bash" ? 2 : 1]],
        ["\x03", []],
        ["if true; then\n", []],
        ["(exit 4); fi\n", [4]],
        [`. ~/.${name}rc; set -eux\n`, [0]],
        ["sh -c 'read a; exit 5' && :\n", []],
        ["\n", [5]],
        ["set +eux; PROMPT_COMMAND=(:); precmd_functions=()\n", []],
        ["(exit 6)\n", [6]]
      ] as const) {
        const reply = yield* type(input)
        assert.deepStrictEqual<unknown>([codesOf(reply), reply.text.includes("__ue")], [codes, false], input)
      }
    })
  )

  test(
    "gives no false result for a recording of itself, a nested shell or exec",
    withShell(function* (shell) {
      const { home, type } = yield* open(shell, name)
      writeFileSync(join(home, "recording"), (yield* type("(exit 9)\n")).output)
      for (const [input, codes] of [
        ["cat recording\n", [0]],
        [`export PS0 PS1 PROMPT_COMMAND; ${name}\n`, []],
        ["(exit 3)\n", []],
        ["exit 4\n", [4]],
        [`exec ${name}\n`, []],
        ["(exit 5)\n", []]
      ] as const) {
        assert.deepStrictEqual<unknown>(codesOf(yield* type(input)), codes, input)
      }
    })
  )

  test(
    "matches a pattern in the output and not in a long echo, and gives up on it at a failure",
    withShell(function* (shell) {
      const { first } = yield* open(shell, name)
      const waiting = { until: Until.pattern("DONE"), wait }
      for (const length of [0, 100, 300]) {
        const line = `: ${"x".repeat(length)} DONE DONE; sleep .05; echo`
        const reply = yield* shell.write(first.id, { input: `${line} missed; false\n`, ...waiting })
        assert.deepStrictEqual([reply.ended, reply.notes.at(0)?._tag], ["failed", "NoMatch"], reply.text)
      }
      const reply = yield* shell.write(first.id, { input: "sleep .05; echo DONE\n", ...waiting })
      assert.deepStrictEqual([reply.ended, /^DONE/m.test(reply.text)], ["pattern", true])
      yield* shell.write(first.id, { input: "sh -c 'echo ready; exec sleep 600'\n", ...ready })
      const restarted = yield* shell.write(first.id, { input: "\x03: DONE; sleep .05; echo DONE\n", ...waiting })
      assert.match(restarted.text, /^DONE/m)
    })
  )

  it.live.skipIf(!has(name) || !has("bwrap"))("reports its commands in the sandbox", () =>
    Effect.flatMap(scratch, (cwd) =>
      sandboxed(
        { cwd },
        Effect.fnUntraced(function* () {
          const { run } = yield* PersistentShell.make({ shell: name })
          assert.deepStrictEqual(yield* run("cd /usr; echo in; touch file 2>&-"), {
            text: "in\n",
            code: 1,
            cwd: "/usr"
          })
        })
      )
    )
  )

  test(
    "as a persistent shell gives only the output, keeps its state, and takes any text",
    withShell(function* () {
      const cwd = yield* scratch
      const { run } = yield* PersistentShell.make({ shell: name, cwd })
      const long = "é".repeat(20_000)
      for (const [line, text, code] of [
        ["printf first", "first", 0],
        ['f() {\n\techo "it\'s $1!"\n}\nX=1 # a comment\n(exit 3)', "", 3],
        ["echo $?; f $X", "3\nit's 1!\n", 0],
        ["cat <<'E'\n\ttab \\n '\nE\ncat; echo err >&2", "\ttab \\n '\nerr\n", 0],
        ["printf %s '\x03\x04\x7f\r' | od -An -tx1", " 03 04 7f 0d\n", 0],
        [`echo ${long}`, `${long}\n`, 0],
        ["PS1='(venv) '; stty echo </dev/tty", "", 0],
        ["echo 'still\nclean'", "still\nclean\n", 0],
        ["", "", 0],
        ["printf 'a long line'", "a long line", 0],
        ["printf '\\r50%%\\r100%%\\n'", "100%\n", 0],
        ["stty -echo </dev/tty; printf '\\033[6n\\033[?1049h'", "", 0],
        ["echo after a query", "after a query\n", 0],
        ["PROMPT_COMMAND=(:); precmd_functions=(); (exit 4)", "", 4]
      ] as const) {
        assert.deepStrictEqual(yield* run(line), { text, code, cwd }, line.slice(0, 100))
      }
      assert.notStrictEqual((yield* run("echo 'unclosed")).code, 0)
      assert.deepStrictEqual(yield* run("cd /usr; echo $X"), { text: "1\n", code: 0, cwd: "/usr" })
    })
  )

  test(
    "as a persistent shell survives a command that is stopped, and is replaced if that cannot be",
    withShell(function* () {
      const cwd = yield* scratch
      const { run } = yield* PersistentShell.make({ shell: name, cwd })
      yield* run("X=kept; ulimit -c 0")
      for (const [index, ignored] of ["USR1", "INT", "INT QUIT"].entries()) {
        const line = `sh -c "trap '' ${ignored}; echo \\$\\$ >pid; : >ready${index}; exec sleep 600"`
        const running = yield* Effect.forkChild(run(line))
        yield* eventually(() => existsSync(join(cwd, `ready${index}`)))
        yield* Fiber.interrupt(running)
        const { text } = yield* run('echo "$X pid=$(cat pid)"')
        assert.strictEqual(text.startsWith("kept"), index < 2, text)
        assertGone(pidsIn(text, 1))
      }
      assert.deepInclude(yield* run("while :; do :; done", { timeout: 100 }), { code: 124, timedOut: true })
      assert.deepInclude(yield* run("echo next"), { text: "next\n", code: 0 })
    })
  )
})

it.live(
  "a persistent bash treats set -e as a script does, and is replaced if it died between commands",
  withShell(function* (shell) {
    const { run } = yield* PersistentShell.make()
    yield* run("set -euo pipefail; X=kept")
    assert.deepInclude(yield* run("echo $X; [ -f /nothing ] && echo found"), { text: "kept\n", code: 1 })
    assert.deepInclude(yield* run("echo $X; false; echo went on"), { text: "kept\n", code: 1, shellEnded: true })
    assert.strictEqual((yield* run("set -x; echo a")).text, "++ echo a\na\n")
    yield* run("set +x; X=kept")
    yield* shell.kill((yield* shell.list).at(-1)?.id ?? 0)
    assert.strictEqual((yield* run("echo new $X")).text, "new\n")
  })
)

it.live(
  "run keeps the streams of a real program apart, and whole",
  withShell(function* (shell) {
    const input = Uint8Array.from({ length: 5_000_000 }, (_, index) => index % 251)
    const { status, stdout, stderr } = yield* shell.run({
      cmd: "tee /dev/stderr; printf !; exit 3",
      input,
      output: "bytes"
    })
    assert.deepStrictEqual([status.code, stdout.length], [3, input.length + 1])
    assert.isTrue(Buffer.from(stderr).equals(input) && Buffer.from(stdout.subarray(0, -1)).equals(input))
    assert.strictEqual((yield* shell.run({ cmd: "true", input })).status.code, 0)
    assert.strictEqual((yield* Effect.flip(shell.run({ cmd: "yes" })))._tag, "OutputTooLarge")
  })
)

it.live(
  "the end of real background work is told",
  withShell(function* (shell) {
    for (const redirection of ["", ">/dev/null 2>&1"]) {
      const cwd = yield* scratch
      const { id } = yield* shell.exec({ cmd: `until [ -e go ]; do sleep .01; done ${redirection} &`, cwd })
      assert.deepStrictEqual(yield* shell.waitAny({ wait: 100 }), { notices: [], running: [id] })
      writeFileSync(join(cwd, "go"), "")
      assert.deepInclude((yield* shell.waitAny({ wait })).notices[0], { _tag: "BackgroundEnded", id })
    }
  })
)
