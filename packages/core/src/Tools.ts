/**
 * The seven tools that a model sees, free of any framework: a JSON Schema, and a function from a model's arguments to
 * the text of the answer. The `Toolkit`, the MCP server and the Promise API all serve these.
 *
 * ```ts
 * const text = yield* execCommand.run({ cmd: "npm test", yield_time_ms: "30000" })
 * ```
 */
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type { InvalidInput } from "./Errors.ts"
import { encode } from "./internal/output/utf8.ts"
import { type Budget, budgetOf, budgetText, tokensIn } from "./internal/tools/budget.ts"
import { pageText, screenText, sessionsText } from "./internal/tools/listingText.ts"
import * as P from "./internal/tools/parameters.ts"
import { replyText, withNote } from "./internal/tools/replyText.ts"
import { commandKind, sandboxText, sentences, withheldText } from "./internal/tools/setupText.ts"
import { type StrictInputSchema, strictSchema } from "./internal/tools/strict.ts"
import { compilePattern } from "./internal/text/Pattern.ts"
import { BYTES_PER_TOKEN } from "./internal/text/tokens.ts"
import { endNotes, waitedText } from "./internal/tools/waitedText.ts"
import { defaultLimits } from "./Limits.ts"
import { MAX_PAGE_BYTES } from "./Log.ts"
import type { Reply } from "./Reply.ts"
import type { Setup } from "./Setup.ts"
import { type ExecError, type SessionError, type Shell, UnifiedExec, type WriteError } from "./UnifiedExec.ts"
import * as Until from "./Until.ts"

/** What a model is shown of a tool. */
export interface ToolDefinition<Name extends string = string> {
  readonly name: Name
  readonly description: string
  readonly inputSchema: P.InputSchema
}

export interface StrictToolDefinition extends ToolDefinition {
  readonly inputSchema: StrictInputSchema
}

/** The same definition for a provider's strict mode. The tool takes arguments of either form. */
export const strict = ({ name, description, inputSchema }: ToolDefinition): StrictToolDefinition => ({
  name,
  description,
  inputSchema: strictSchema(inputSchema)
})

/** As a definition it has the default limits, and names no shell or system. `describe` gives the real ones. */
export interface ShellTool<Name extends string = string> extends ToolDefinition<Name> {
  /** What the tool may do: only look, end the service's own processes, or anything that a shell can. */
  readonly reach: "read" | "sessions" | "world"
  readonly describe: (setup: Setup) => ToolDefinition<Name>
  /** It fails with the text of a failed tool result. */
  readonly run: (args: unknown, callId?: string) => Effect.Effect<string, string, UnifiedExec>
}

const tool = <const Name extends string, A>(
  { name, reach, description }: Pick<ShellTool<Name>, "name" | "reach"> & { readonly description: P.Description },
  parameters: P.Parameters<A>,
  handle: (shell: Shell, args: A, callId: string | undefined) => Effect.Effect<string, { readonly message: string }>
): ShellTool<Name> => {
  const describe: ShellTool<Name>["describe"] = (setup) => ({
    name,
    description: P.textOf(description, setup),
    inputSchema: parameters.json(setup)
  })
  const run: ShellTool["run"] = (args, callId) => {
    const noted = (text: string): string => withNote(text, parameters.ignoredIn(args))
    return UnifiedExec.use((shell) =>
      Effect.flatMap(parameters.decode(args), (decoded) => handle(shell, decoded, callId))
    ).pipe(Effect.mapBoth({ onSuccess: noted, onFailure: ({ message }) => noted(message) }))
  }
  return { ...describe({ limits: defaultLimits }), reach, describe, run }
}

/** For the tools that only look. The others get the ends in the same call, since an interruption in a second would lose the first. */
const withEnds = <E>(shell: Shell, looking: Effect.Effect<string, E>): Effect.Effect<string, E> =>
  Effect.zipWith(
    looking,
    Effect.orElseSucceed(shell.takeEnds, () => []),
    (text, ends) => endNotes(ends).reduce(withNote, text)
  )

/** What the tools ask of each reply. */
const FOR_A_MODEL = { findErrors: true, takeEnds: true }

const DEFAULT_LINES = 500

/** A page is read again only if it is over its budget by this factor. */
const PAGE_SLACK = 1.1

const session_id = P.required(P.integer(0)())
const max_output_tokens = P.integer(0)(budgetText)
const size = {
  cols: P.zeroIsAbsent(P.integer(2, 1000)("Terminal width.")),
  rows: P.zeroIsAbsent(P.integer(1, 1000)("Terminal height."))
}
const conditions = {
  wait_for: P.text("Return on this regex in new output, instead of on a prompt. ^ and $ match at lines."),
  idle_ms: P.zeroIsAbsent(P.milliseconds("Return after this long without output."))
}

export const execCommand = tool(
  {
    name: "exec_command",
    reach: "world",
    description: (setup) =>
      sentences(
        `Run a ${commandKind(setup)}. Returns when it exits, when it waits for input on a tty, or after yield_time_ms.`,
        "If it is still running, you get a session ID for write_stdin.",
        sandboxText(setup),
        withheldText(setup)
      )
  },
  P.parameters({
    cmd: { ...P.required(P.text()), alias: "command" },
    workdir: { ...P.text(({ cwd = "the host's" }) => `Default ${cwd}.`), alias: "cwd" },
    env: P.variables(),
    shell: P.text(),
    login: P.flag("Read the profile anew. Seldom needed."),
    tty: P.flag("Run on a terminal. Needed for prompts, REPLs and editors."),
    stdin: P.flag("Without tty: keep stdin open for write_stdin."),
    ...size,
    yield_time_ms: P.milliseconds(
      ({ limits }) => `Longest wait; the command runs on. Default ${limits.execWait}, at most ${limits.maxWait}.`
    ),
    timeout_ms: P.zeroIsAbsent(P.milliseconds("Kill the command after this long.")),
    ...conditions,
    max_output_tokens
  }),
  Effect.fnUntraced(function* (shell, args, callId) {
    const { cmd, workdir: cwd, env, login, tty, stdin, cols, rows, timeout_ms: timeout, yield_time_ms: wait } = args
    const until = yield* untilOf(args)
    const request = { cmd, cwd, env, shell: args.shell, login, tty, stdin, cols, rows, timeout, wait, until, callId }
    return yield* answer(
      shell.exec({ ...request, profile: true, ...FOR_A_MODEL }),
      budgetOf(args.max_output_tokens, yield* shell.setup)
    )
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
    paste: P.flag(
      "Paste chars instead of typing. Default for lines with tabs or indents: a shell runs them all, so start a program first."
    ),
    keys: P.texts('Sent after chars, e.g. ["Down", "Enter", "Escape", "Ctrl+C"].'),
    eof: P.flag("Then end the input."),
    ...size,
    yield_time_ms: P.milliseconds(
      ({ limits: { writeWait, execWait, maxWait, pollWait, minPollWait, maxPollWait } }) =>
        `Longest wait. With input: default ${writeWait} (${execWait} on a busy tty), at most ${maxWait}. Without: default ${pollWait}, ${minPollWait} to ${maxPollWait}.`
    ),
    ...conditions,
    max_output_tokens
  }),
  Effect.fnUntraced(function* (shell, args, callId) {
    const { session_id: id, chars: input, paste, keys, eof, cols, rows, yield_time_ms: wait } = args
    const until = yield* untilOf(args)
    if (cols !== undefined || rows !== undefined) yield* shell.resize(id, { cols, rows })
    const budget = budgetOf(args.max_output_tokens, yield* shell.setup)
    return yield* answer(shell.write(id, { input, paste, keys, eof, wait, until, callId, ...FOR_A_MODEL }), budget)
  })
)

export const waitSessions = tool(
  {
    name: "wait_sessions",
    reach: "read",
    description:
      "Wait until any of several sessions exits, matches or waits for input. Lists events in order, not output."
  },
  P.parameters({
    session_ids: { ...P.integers("Default: all."), alias: "session_id" },
    wait_for: P.text(),
    yield_time_ms: P.milliseconds(({ limits }) => `Default ${Math.min(limits.noticeWait, limits.maxPollWait)}.`),
    max_output_tokens: P.integer(0)()
  }),
  Effect.fnUntraced(function* (shell, args) {
    const { session_ids: ids, yield_time_ms: wait } = args
    const budget = budgetOf(args.max_output_tokens, yield* shell.setup)
    const until = Until.any(Until.input, args.wait_for === undefined ? [] : yield* untilOf(args))
    const [elapsed, waited] = yield* Effect.timed(shell.waitAny({ ids, until, wait, takeEnds: true }))
    const { notices, running, ends = [] } = waited
    if (notices.length + running.length + ends.length > 0) return waitedText(waited, elapsed, budget)
    const named = ids === undefined ? [] : (yield* shell.list).filter(({ id }) => ids.includes(id))
    return named.length === 0 ? "No session is running." : `None of them is running.\n${sessionsText(named)}`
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
  Effect.fnUntraced(function* (shell, args) {
    const { session_id: id, start_line, start_byte, max_lines, pattern, context, raw } = args
    const budget = budgetOf(args.max_output_tokens, yield* shell.setup)
    const request = {
      startLine: start_line,
      startByte: start_byte,
      maxLines: max_lines ?? DEFAULT_LINES,
      pattern,
      context,
      raw
    }
    const read = (bytes: number): Effect.Effect<string, SessionError> =>
      Effect.map(
        shell.readLog(id, { ...request, maxBytes: Math.max(1, Math.min(MAX_PAGE_BYTES, Math.floor(bytes))) }),
        (page) => pageText(page, id, pattern !== undefined)
      )
    const text = yield* read(budget.tokens * BYTES_PER_TOKEN)
    // Only the text itself tells how many bytes of it a token has.
    const lines = encode(text.slice(text.indexOf("\nOutput:\n")))
    const tokens = tokensIn(lines)
    const isTooLong = tokens > budget.tokens * PAGE_SLACK
    return yield* withEnds(shell, isTooLong ? read((lines.length * budget.tokens) / tokens) : Effect.succeed(text))
  })
)

export const readScreen = tool(
  { name: "read_screen", reach: "read", description: "Show a tty session's screen and cursor." },
  P.parameters({ session_id }),
  (shell, args) => withEnds(shell, Effect.map(shell.screen(args.session_id), screenText))
)

export const listSessions = tool(
  { name: "list_sessions", reach: "read", description: "List running and recent sessions." },
  P.parameters({}),
  (shell) => withEnds(shell, Effect.map(shell.list, sessionsText))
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
    return yield* answer(shell.poll(id, { callId, takeEnds: true }), budgetOf(undefined, yield* shell.setup), killing)
  })
)

export const tools: ReadonlyArray<ShellTool> = [
  execCommand,
  writeStdin,
  waitSessions,
  readOutput,
  readScreen,
  listSessions,
  killSession
]

/** Runs the tool that a model named. */
export const runTool = (name: string, args: unknown, callId?: string): Effect.Effect<string, string, UnifiedExec> =>
  tools.find((candidate) => candidate.name === name)?.run(args, callId) ??
  Effect.fail(`There is no tool ${JSON.stringify(name)}. The tools are ${tools.map((known) => known.name).join(", ")}.`)

/** A few sentences for a system prompt, or for an MCP server's `instructions`. */
export const instructionsFor = (setup: Setup): string =>
  sentences(
    `exec_command runs a ${commandKind(setup)}${setup.cwd === undefined ? "" : `, in ${setup.cwd}`}.`,
    "Each starts afresh, and a session lasts until it ends or is killed.",
    `No call waits over ${Math.max(setup.limits.maxWait, setup.limits.maxPollWait) / 1000} s.`,
    sandboxText(setup)
  )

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
  budget: Budget,
  before: Duration.Duration = Duration.zero
): Effect.Effect<string, { readonly message: string }> => {
  const text = (reply: Reply): string => replyText({ ...reply, wallTime: Duration.sum(before, reply.wallTime) }, budget)
  return Effect.mapBoth(call, {
    onSuccess: text,
    onFailure: (error) =>
      error._tag === "CommandFailed" ? { message: `${error.message}\n${text(error.reply)}` } : error
  })
}
