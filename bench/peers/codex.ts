/** Drives the real Codex binary. A mock on the loopback plays the model, and answers each request with tool calls. */
import { Schema } from "effect"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { createServer, type ServerResponse } from "node:http"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { text } from "node:stream/consumers"
import { codexBinary } from "./codexInstall.ts"
import type { Place, ToolCall, ToolPeer } from "./ToolPeer.ts"

const Definition = Schema.Struct({
  name: Schema.optional(Schema.String),
  description: Schema.optional(Schema.String),
  parameters: Schema.optional(Schema.Unknown)
})

const Request = Schema.Struct({
  tools: Schema.optional(Schema.Array(Definition)),
  input: Schema.Array(
    Schema.Struct({
      call_id: Schema.optional(Schema.String),
      output: Schema.optional(
        Schema.Union([Schema.String, Schema.Array(Schema.Struct({ text: Schema.optional(Schema.String) }))])
      )
    })
  )
})
const decodeRequest = Schema.decodeUnknownSync(Schema.fromJsonString(Request))

const FEATURES_OFF = [
  "apps",
  "plugins",
  "remote_plugin",
  "api_key_model_discovery",
  "daemon_auto_start",
  "daemon_updates",
  "in_app_updates",
  "enable_request_compression",
  "unbounded_connection_retries"
]

const settings = (port: number | undefined): Readonly<Record<string, unknown>> => ({
  model: "gpt-5.5",
  model_provider: "mock",
  approval_policy: "never",
  sandbox_mode: "danger-full-access",
  check_for_update_on_startup: false,
  cli_auth_credentials_store: "file",
  web_search: "disabled",
  "analytics.enabled": false,
  "feedback.enabled": false,
  "history.persistence": "none",
  ...Object.fromEntries(["exporter", "trace_exporter", "metrics_exporter"].map((name) => [`otel.${name}`, "none"])),
  "model_providers.mock.name": "mock",
  "model_providers.mock.base_url": `http://127.0.0.1:${port}/v1`,
  "model_providers.mock.wire_api": "responses",
  "model_providers.mock.stream_idle_timeout_ms": 3_600_000,
  ...Object.fromEntries(FEATURES_OFF.map((name) => [`features.${name}`, false]))
})

interface Turn {
  readonly at: number
  readonly body: string
  readonly response: ServerResponse
}

interface Options extends Place {
  readonly config?: Readonly<Record<string, unknown>>
  /** As in `mcp__name`. The calls then go to an MCP server that `config` gives Codex. */
  readonly namespace?: string
}

export interface Codex extends ToolPeer {
  /** Runs JavaScript that calls tools, as Codex's newer models do, and gives what it prints. */
  readonly runCode: (source: string) => Promise<string>
}

export const startCodex = async ({ cwd, env, config = {}, namespace }: Options = {}): Promise<Codex> => {
  const binary = codexBinary()
  let asked = Promise.withResolvers<Turn>()
  const mock = createServer((request, response) => {
    if (request.url !== "/v1/responses") return void response.writeHead(404).end()
    void text(request).then((body) => asked.resolve({ at: performance.now(), body, response }))
  })
  await once(mock.listen(0, "127.0.0.1"), "listening")
  const address = mock.address()

  const home = mkdtempSync(join(tmpdir(), "unified-exec-bench-"))
  const toml = Object.entries({ ...settings(typeof address === "object" ? address?.port : undefined), ...config })
  writeFileSync(join(home, "config.toml"), toml.map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`).join(""))
  const codex = spawn(binary, ["exec", "--json", "--strict-config", "--ephemeral", "--skip-git-repo-check", "go"], {
    cwd: cwd ?? home,
    env: { PATH: process.env["PATH"], HOME: home, ...env, CODEX_HOME: home },
    stdio: ["ignore", "ignore", "pipe"]
  })
  const complaints = text(codex.stderr)
  const exited = once(codex, "exit")
  const nextTurn = (): Promise<Turn> =>
    Promise.race([
      asked.promise,
      exited.then(async () => Promise.reject(new Error(`Codex exited: ${await complaints}`)))
    ])

  let turn = await nextTurn()
  let serial = 0
  const answer = (items: ReadonlyArray<object>): void => {
    const id = `response_${++serial}`
    const usage = { input_tokens: 0, output_tokens: 0, total_tokens: 0 }
    const events = [
      { type: "response.created", response: { id } },
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { id, usage } }
    ]
    asked = Promise.withResolvers()
    turn.response.writeHead(200, { "content-type": "text/event-stream" })
    turn.response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""))
  }

  const exchange = async (items: ReadonlyArray<object>): Promise<Array<string>> => {
    const calls = items.map((item, index) => ({ ...item, call_id: `call_${serial}_${index}` }))
    answer(calls)
    turn = await nextTurn()
    const { input } = decodeRequest(turn.body)
    return calls.map(({ call_id }) => {
      const output = input.findLast((item) => item.call_id === call_id)?.output ?? ""
      return typeof output === "string" ? output : output.map((part) => part.text ?? "").join("")
    })
  }
  const callAll = (calls: ReadonlyArray<ToolCall>): Promise<Array<string>> =>
    exchange(
      calls.map((call) => ({
        type: "function_call",
        namespace,
        name: call.name,
        arguments: JSON.stringify(call.arguments)
      }))
    )

  return {
    tools: (decodeRequest(turn.body).tools ?? []).flatMap(({ name = "", description, parameters }) =>
      ["exec_command", "write_stdin"].includes(name) ? { name, description, parameters } : []
    ),
    instructions: "",
    callAll,
    call: async (name, args) => {
      const began = performance.now()
      const [reply = ""] = await callAll([{ name, arguments: args }])
      return { text: reply, elapsed: turn.at - began }
    },
    runCode: async (input) => (await exchange([{ type: "custom_tool_call", name: "exec", input }])).join(""),
    [Symbol.asyncDispose]: async () => {
      answer([{ type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] }])
      await exited
      mock.close().closeAllConnections()
      rmSync(home, { recursive: true, force: true, maxRetries: 3 })
    }
  }
}
