/**
 * The six tools that a model sees, free of any framework: a JSON Schema, and a function from a model's arguments to
 * the text of the answer. The `Toolkit`, the MCP server and the Promise API all serve these.
 *
 * ```ts
 * const text = yield* execCommand.run({ cmd: "npm test", yield_time_ms: "30000" })
 * ```
 */
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type { InvalidInput } from "./Errors.ts"
import { pageText, screenText, sessionsText } from "./internal/tools/listingText.ts"
import * as P from "./internal/tools/parameters.ts"
import { replyText } from "./internal/tools/replyText.ts"
import { compilePattern } from "./internal/text/Pattern.ts"
import { BYTES_PER_TOKEN } from "./internal/text/tokens.ts"
import { MAX_PAGE_BYTES } from "./Log.ts"
import type { Reply } from "./Reply.ts"
import { type ExecError, type Shell, UnifiedExec, type WriteError } from "./UnifiedExec.ts"
import * as Until from "./Until.ts"

export interface ShellTool<Name extends string = string> {
  readonly name: Name
  readonly description: string
  readonly inputSchema: P.Parameters<unknown>["json"]
  /** What the tool may do: only look, end the service's own processes, or anything that a shell can. */
  readonly reach: "read" | "sessions" | "world"
  /** It fails with the text of a failed tool result. */
  readonly run: (args: unknown, callId?: string) => Effect.Effect<string, string, UnifiedExec>
}

const tool = <const Name extends string, A>(
  about: Pick<ShellTool<Name>, "name" | "description" | "reach">,
  parameters: P.Parameters<A>,
  handle: (shell: Shell, args: A, callId: string | undefined) => Effect.Effect<string, { readonly message: string }>
): ShellTool<Name> => ({
  ...about,
  inputSchema: parameters.json,
  run: (args, callId) =>
    UnifiedExec.use((shell) =>
      Effect.flatMap(parameters.decode(args), (decoded) => handle(shell, decoded, callId))
    ).pipe(Effect.mapError(({ message }) => message))
})

const DEFAULT_TOKENS = 10_000
const DEFAULT_LINES = 500

const session_id = P.required(P.integer(0)())
const max_output_tokens = P.integer(0)("Default 10000.")
const size = {
  cols: P.zeroIsAbsent(P.integer(2, 1000)("Terminal width.")),
  rows: P.zeroIsAbsent(P.integer(1, 1000)("Terminal height."))
}
const conditions = {
  wait_for: P.text(
    "Return on this regex in new output, instead of on a prompt. ^ and $ match at lines; a tty's echo counts."
  ),
  idle_ms: P.zeroIsAbsent(P.milliseconds("Return after this long without output."))
}

export const execCommand = tool(
  {
    name: "exec_command",
    reach: "world",
    description:
      "Run a shell command. Returns when it exits, when it waits for input on a tty, or after yield_time_ms. " +
      "If it is still running, you get a session ID for write_stdin."
  },
  P.parameters({
    cmd: { ...P.required(P.text()), alias: "command" },
    workdir: { ...P.text(), alias: "cwd" },
    env: P.variables(),
    shell: P.text(),
    login: P.flag("Use a login shell."),
    tty: P.flag("Run on a terminal. Needed for prompts, REPLs and editors."),
    stdin: P.flag("Without tty: keep stdin open for write_stdin."),
    ...size,
    yield_time_ms: P.milliseconds("Longest wait; the command runs on. Default 10000, at most 30000."),
    timeout_ms: P.zeroIsAbsent(P.milliseconds("Kill the command after this long.")),
    ...conditions,
    max_output_tokens
  }),
  Effect.fnUntraced(function* (shell, args, callId) {
    const { cmd, workdir: cwd, env, login, tty, stdin, cols, rows, timeout_ms: timeout, yield_time_ms: wait } = args
    const until = yield* untilOf(args)
    const request = { cmd, cwd, env, shell: args.shell, login, tty, stdin, cols, rows, timeout, wait, until, callId }
    return yield* answer(shell.exec(request), args.max_output_tokens)
  })
)

export const writeStdin = tool(
  {
    name: "write_stdin",
    reach: "world",
    description:
      "Send input to a session and get its new output. With nothing to send, wait for more output or the exit."
  },
  P.parameters({
    session_id,
    chars: { ...P.text("Text to type. End a line with \\n."), alias: "input" },
    keys: P.texts('Sent after chars, e.g. ["Down", "Enter", "Escape", "Ctrl+C"].'),
    eof: P.flag("Then end the input."),
    ...size,
    yield_time_ms: P.milliseconds("Longest wait. Default 250 after input (at most 30000), else 5000 (at most 300000)."),
    ...conditions,
    max_output_tokens
  }),
  Effect.fnUntraced(function* (shell, args, callId) {
    const { session_id: id, chars: input, keys, eof, cols, rows, yield_time_ms: wait } = args
    const until = yield* untilOf(args)
    if (cols !== undefined || rows !== undefined) yield* shell.resize(id, { cols, rows })
    return yield* answer(shell.write(id, { input, keys, eof, wait, until, callId }), args.max_output_tokens)
  })
)

export const readOutput = tool(
  {
    name: "read_output",
    reach: "read",
    description: "Page or search all that a running or recent session printed, including what replies left out."
  },
  P.parameters({
    session_id,
    start_line: P.integer(Number.MIN_SAFE_INTEGER)("From 1. Negative counts from the end."),
    start_byte: P.integer(0)("Offset into that line, for very long lines."),
    max_lines: P.zeroIsAbsent(P.integer(1)("Lines, or matches. Default 500.")),
    pattern: P.text("Only lines that match this regex (RE2)."),
    context: P.integer(0, 1000)("Lines around each match."),
    raw: P.flag("Show control and non-UTF-8 bytes, escaped."),
    max_output_tokens
  }),
  (shell, { session_id: id, start_line, start_byte, max_lines, pattern, context, raw, max_output_tokens: tokens }) => {
    const maxBytes = Math.max(1, Math.min(MAX_PAGE_BYTES, bytesOf(tokens)))
    const request = {
      startLine: start_line,
      startByte: start_byte,
      maxLines: max_lines ?? DEFAULT_LINES,
      maxBytes,
      pattern,
      context,
      raw
    }
    return Effect.map(shell.readLog(id, request), (page) => pageText(page, id, pattern !== undefined))
  }
)

export const readScreen = tool(
  { name: "read_screen", reach: "read", description: "Show a tty session's screen and cursor." },
  P.parameters({ session_id }),
  (shell, args) => Effect.map(shell.screen(args.session_id), screenText)
)

export const listSessions = tool(
  { name: "list_sessions", reach: "read", description: "List running and recent sessions." },
  P.parameters({}),
  (shell) => Effect.map(shell.list, sessionsText)
)

export const killSession = tool(
  {
    name: "kill_session",
    reach: "sessions",
    description: "End a session and every process that it started, and get its last output."
  },
  P.parameters({ session_id, signal: P.signal("Sent first. SIGKILL follows if needed.") }),
  Effect.fnUntraced(function* (shell, { session_id: id, signal }, callId) {
    const [killing] = yield* Effect.timed(shell.kill(id, { signal }))
    return yield* answer(shell.poll(id, { callId }), undefined, killing)
  })
)

export const tools: ReadonlyArray<ShellTool> = [
  execCommand,
  writeStdin,
  readOutput,
  readScreen,
  listSessions,
  killSession
]

/** Runs the tool that a model named. */
export const runTool = (name: string, args: unknown, callId?: string): Effect.Effect<string, string, UnifiedExec> =>
  tools.find((candidate) => candidate.name === name)?.run(args, callId) ??
  Effect.fail(`There is no tool ${JSON.stringify(name)}. The tools are ${tools.map((known) => known.name).join(", ")}.`)

const bytesOf = (tokens: number = DEFAULT_TOKENS): number => tokens * BYTES_PER_TOKEN

const untilOf = Effect.fnUntraced(function* (args: {
  readonly wait_for?: string
  readonly idle_ms?: number
}): Effect.fn.Return<Until.Until, InvalidInput> {
  const { wait_for: pattern, idle_ms: idle } = args
  if (pattern === undefined && idle === undefined) return Until.input
  // The engine would refuse it too, but not under the name that the model used.
  if (pattern !== undefined) yield* compilePattern(pattern, "wait_for")
  return Until.any(pattern === undefined ? [] : Until.pattern(pattern), idle === undefined ? [] : Until.idle(idle))
})

/** `before` is time that the tool spent ahead of the call, which belongs in the reply's wall time. */
const answer = (
  call: Effect.Effect<Reply, ExecError | WriteError>,
  tokens: number | undefined,
  before: Duration.Duration = Duration.zero
): Effect.Effect<string, { readonly message: string }> => {
  const text = (reply: Reply): string =>
    replyText({ ...reply, wallTime: Duration.sum(before, reply.wallTime) }, bytesOf(tokens))
  return Effect.mapBoth(call, {
    onSuccess: text,
    onFailure: (error) =>
      error._tag === "CommandFailed" ? { message: `${error.message}\n${text(error.reply)}` } : error
  })
}
