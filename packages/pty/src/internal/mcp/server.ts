import * as McpProtocol from "effect/ai/McpProtocol"
import * as McpSchema from "effect/ai/McpSchema"
import * as McpServer from "effect/ai/McpServer"
import * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import { Progress } from "@unified-exec/core/Progress"
import type { Setup } from "@unified-exec/core/Setup"
import { instructionsFor, type ShellTool, tools } from "@unified-exec/core/Tools"
import { type Shell, UnifiedExec } from "@unified-exec/core/UnifiedExec"
import { makeAdmission } from "./admission.ts"
import { Unanswered } from "./approval.ts"

/** Room for the most input that a session can queue, however JSON escapes it. */
const MAX_MESSAGE_BYTES = 128 * 1024 * 1024

/** Serves the tools over stdio until stdin ends. */
export const serve = Effect.fnUntraced(function* (version: string) {
  const server = yield* McpServer.McpServer
  const shell = yield* UnifiedExec
  const setup = yield* shell.setup
  const { admit, clientGone } = yield* makeAdmission
  for (const tool of tools) {
    yield* server.addTool({
      tool: describe(tool, setup),
      annotations: Context.empty(),
      handle: (args: unknown) => admit(Effect.provideService(call(server, tool, args), UnifiedExec, shell))
    })
  }
  const session = McpServer.runStdio({
    name: "unified-exec",
    version,
    instructions: instructionsFor(setup) + (yield* earlierSessionsText(shell)),
    protocols: [
      McpProtocol.v2026_07_28,
      McpProtocol.v2025_11_25,
      McpProtocol.v2025_06_18,
      McpProtocol.v2025_03_26,
      McpProtocol.v2024_11_05
    ],
    onStdinEnd: "interrupt",
    maxBufferSize: MAX_MESSAGE_BYTES
  })
  yield* Effect.raceFirst(clientGone, session)
}, Effect.provide(McpServer.McpServer.layer))

/** A durable host may have them. A model that was not told would start its server a second time. */
const earlierSessionsText = (shell: Shell): Effect.Effect<string> =>
  shell.list.pipe(
    Effect.map((sessions) => sessions.some(({ status, background }) => status._tag === "Running" || background)),
    Effect.orElseSucceed(() => false),
    Effect.map((someRun) => (someRun ? " Sessions from earlier are still running: see list_sessions." : ""))
  )

const describe = ({ describe: definitionFor, reach }: ShellTool, setup: Setup): McpSchema.Tool =>
  new McpSchema.Tool({
    ...definitionFor(setup),
    annotations: {
      readOnlyHint: reach === "read",
      destructiveHint: reach !== "read",
      idempotentHint: reach !== "world",
      openWorldHint: reach === "world"
    }
  })

const call = Effect.fnUntraced(function* (server: McpServer.McpServer["Service"], tool: ShellTool, args: unknown) {
  const { requestId, requestMetadata } = yield* McpSchema.McpRequestContext
  const progressToken = requestMetadata?.["progressToken"]
  let progress = 0
  const report =
    Predicate.isString(progressToken) || Predicate.isNumber(progressToken)
      ? (message: string) =>
          Effect.ignore(
            server.notifications["notifications/progress"]({ progressToken, progress: ++progress, message })
          )
      : undefined
  const unanswered = yield* Deferred.make<McpSchema.InputRequired>()
  const answer = yield* tool
    .run(args, requestId?.toString())
    .pipe(
      Effect.provideService(Progress, report),
      Effect.provideService(Unanswered, unanswered),
      Effect.match({ onSuccess: result(false), onFailure: result(true) })
    )
  return (yield* Deferred.isDone(unanswered)) ? yield* Deferred.await(unanswered) : answer
})

const result =
  (isError: boolean) =>
  (text: string): McpSchema.CallToolResult =>
    new McpSchema.CallToolResult({ isError, content: [{ type: "text", text }] })
