/** Real bash and zsh, which report their commands. */
import { assert, describe, it } from "@effect/vitest"
import { type Reply, type Shell, Until } from "@unified-exec/core"
import { Effect } from "effect"
import { mkdirSync, readdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { has, prompt, ready, scratch, wait, withShell } from "./support.ts"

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

  test(
    "takes a typed line as a call would",
    withShell(function* (shell) {
      const { type } = yield* open(shell, name)
      yield* type("true\n")
      for (const [line, printed] of [
        ['echo "wow!! ok"', "wow!! ok\n"],
        ['echo "done!"', "done!\n"],
        ["# list things", ""],
        ["echo === x[y]", "=== x[y]\n"]
      ]) {
        const reply = yield* type(`${line}\n`)
        assert.include(reply.text, `${line}\n${printed}last=0\n`)
      }
    })
  )

  test(
    "recalls its own lines",
    withShell(function* (shell) {
      const { first, type } = yield* open(shell, name)
      yield* Effect.forEach(["true\n", "echo $((6 * 7))\n"], type)
      assert.include((yield* shell.write(first.id, { keys: ["Up", "Enter"], ...prompt })).text, "42\n")
    })
  )
})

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
