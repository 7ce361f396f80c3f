/** Makes the same calls to Codex and to our MCP server and compares the replies. Then has Codex use our server. */
import assert from "node:assert/strict"
import { type Codex, startCodex } from "./peers/codex.ts"
import { enterCodexNamespace } from "./peers/codexInstall.ts"
import { server, startMcp } from "./peers/mcp.ts"
import { sessionOf, type ToolPeer } from "./peers/ToolPeer.ts"

type Args = Readonly<Record<string, unknown>>

/** An `exec_command`, and then any `write_stdin`s to its session. */
type Conversation = readonly [Args, ...Array<Args>]

const SAME: ReadonlyArray<Conversation> = [
  [{ cmd: "echo hello" }],
  [{ cmd: "" }],
  [{ cmd: "printf 'no newline'; exit 3" }],
  [{ cmd: "echo problem >&2" }],
  [{ cmd: "printf 'a\\tb  \\r\\n日本🐙\\n'" }],
  [{ cmd: "pwd", workdir: "/usr" }],
  [{ cmd: "echo ${0##*/}", shell: "/bin/sh" }],
  [{ cmd: "no-such-program 2>/dev/null" }],
  [{ cmd: "cat; echo $PAGER $TERM" }],
  [{ cmd: "seq 2000" }],
  [{ cmd: "echo ignored", justification: null, prefix_rule: ["echo"] }],
  [{ cmd: "kill -TERM $$" }],
  [{ cmd: "printf on; test -t 1", tty: true }],
  [{ cmd: "echo early; sleep 1; echo late", yield_time_ms: 300 }, {}],
  [
    { cmd: "sleep 20", yield_time_ms: 300 },
    { chars: "\x03", yield_time_ms: 2000 }
  ]
]

/** The differences that docs/codex.md lists, each with what our reply must have and Codex's must not. */
const CHOSEN: ReadonlyArray<readonly [Conversation, RegExp]> = [
  [[{ cmd: "read -p 'Go? ' a", tty: true, yield_time_ms: 1000 }], /Wait ended: input/],
  [[{ cmd: "echo a", tty: true }], /Output:\na\n/],
  [[{ cmd: "printf '\\e[31m1%%\\r2%%\\e[0m'" }], /Output:\n2%$/],
  [[{ cmd: "seq 1000", max_output_tokens: 20 }], /Full output.*\n\d+\n\.\.\. \d+ bytes omitted/s],
  [[{ cmd: "kill -TERM $$", tty: true }], /code 143/],
  [[{ cmd: "sleep 1", yield_time_ms: 1 }], /Note: The wait was raised/],
  [[{ cmd: "sleep .5", yield_time_ms: 250 }, {}, {}], /code 0.*code 0/s],
  [[{ cmd: "echo $TERM; stty size", tty: true }], /xterm-256color\n40 120/],
  [[{ cmd: "echo ran", shell: "/no/such/shell" }], /was not found/],
  [[{ cmd: "echo ran", yield_time_ms: "1000" }], /Output:\nran/],
  [[{ cmd: "shopt login_shell", login: true }], /\ton/],
  [[{ cmd: "echo $PYTHONUNBUFFERED $EDITOR" }], /1 an-editor/],
  [[{ cmd: "echo ${NO_COLOR-unset}" }], /Output:\nunset/],
  [[{ cmd: "apply_patch <<'E'\n*** Begin Patch\n*** Add File: new\n+text\n*** End Patch\nE" }], /not found/],
  [[{ cmd: "stty raw -echo; head -c2 | od -An -c", tty: true, yield_time_ms: 500 }, { chars: "y\n" }], /y +\\r/],
  [
    [
      { cmd: "TERM=xterm bash --norc", tty: true, yield_time_ms: 500 },
      { chars: "od -An -c <<E\n\tx\nE\n", yield_time_ms: 500 }
    ],
    /\\t +x/
  ],
  [[{ cmd: "echo ran", timeout: 5 }], /Ignored as unknown/],
  [
    [
      { cmd: "sleep .4; head -1", stdin: true, yield_time_ms: 250 },
      { chars: "a\n", yield_time_ms: 1000 }
    ],
    /Output:\na/
  ],
  [[{ cmd: "sleep 1 &" }], /live on/]
]

const converse = async (peer: ToolPeer, [exec, ...writes]: Conversation): Promise<string> => {
  const first = await peer.call("exec_command", { login: false, ...exec })
  const replies = [first]
  for (const write of writes) replies.push(await peer.call("write_stdin", { session_id: sessionOf(first), ...write }))
  return replies
    .map(({ text }) => text.replaceAll(/^(Chunk ID: |Wall time: |Process running with session ID )\S+/gm, "$1#"))
    .join("\n\n")
}

enterCodexNamespace()
await using codex = await startCodex()
await using ours = await startMcp({ flags: ["--format", "codex"] })

for (const conversation of SAME) {
  assert.equal(await converse(ours, conversation), await converse(codex, conversation), JSON.stringify(conversation))
}
console.log(`${SAME.length} conversations have the same replies.`)

for (const [conversation, difference] of CHOSEN) {
  const [theirs, mine] = [await converse(codex, conversation), await converse(ours, conversation)]
  console.log(`\n${JSON.stringify(conversation)}\n  Codex: ${JSON.stringify(theirs)}\n  Ours:  ${JSON.stringify(mine)}`)
  assert.match(mine, difference)
  assert.doesNotMatch(theirs, difference)
}

const withOurServer = (model: string, ...flags: ReadonlyArray<string>): Promise<Codex> =>
  startCodex({
    namespace: "mcp__shell",
    config: {
      model,
      "mcp_servers.shell.command": server.command,
      "mcp_servers.shell.args": [...server.args, ...flags],
      "mcp_servers.shell.required": true
    }
  })

await using direct = await withOurServer("gpt-5.5")
const { text } = await direct.call("exec_command", { cmd: 'read -p "$((6 * 7))? "', tty: true })
assert.match(text, /waits for input.*42\? /s)
console.log(`\nCodex ran a command through our server:\n${text}`)

await using fromCode = await withOurServer("gpt-6-sol", "--format", "codex")
const printed = await fromCode.runCode(`
  const { output, exit_code } = (await tools.mcp__shell__exec_command({ cmd: "echo $((6 * 7)); exit 3" })).structuredContent
  text(JSON.stringify({ output, exit_code }))`)
assert.match(printed, /{"output":"42\\n","exit_code":3}$/)
console.log(`\nCodex read our result from code:\n${printed}`)
