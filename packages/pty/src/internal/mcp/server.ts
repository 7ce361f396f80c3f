import * as McpProtocol from "effect/ai/McpProtocol"
import * as McpSchema from "effect/ai/McpSchema"
import * as McpServer from "effect/ai/McpServer"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import { Progress } from "@unified-exec/core/Progress"
import { type ShellTool, tools } from "@unified-exec/core/Tools"
import { UnifiedExec } from "@unified-exec/core/UnifiedExec"

/** Room for the most input that a session can queue, however JSON escapes it. */
const MAX_MESSAGE_BYTES = 128 * 1024 * 1024

/** Serves the tools over stdio until stdin ends. */
export const serve = Effect.fnUntraced(function* (version: string) {
  const server = yield* McpServer.McpServer
  const shell = yield* UnifiedExec
  for (const tool of tools) {
    yield* server.addTool({
      tool: describe(tool),
      annotations: Context.empty(),
      handle: (args: unknown) => Effect.provideService(call(server, tool, args), UnifiedExec, shell)
    })
  }
  yield* McpServer.runStdio({
    name: "unified-exec",
    version,
    protocols: [McpProtocol.v2025_11_25, McpProtocol.v2025_06_18, McpProtocol.v2025_03_26, McpProtocol.v2024_11_05],
    onStdinEnd: "interrupt",
    maxBufferSize: MAX_MESSAGE_BYTES
  })
}, Effect.provide(McpServer.McpServer.layer))

const describe = ({ name, description, inputSchema, reach }: ShellTool): McpSchema.Tool =>
  new McpSchema.Tool({
    name,
    description,
    inputSchema,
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
  return yield* tool
    .run(args, requestId?.toString())
    .pipe(Effect.provideService(Progress, report), Effect.match({ onSuccess: result(false), onFailure: result(true) }))
})

const result =
  (isError: boolean) =>
  (text: string): McpSchema.CallToolResult =>
    new McpSchema.CallToolResult({ isError, content: [{ type: "text", text }] })
