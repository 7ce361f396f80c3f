/** A scripted model on loopback, in the form of OpenAI's chat completions. */
import { EventEmitter, once } from "node:events"
import { createServer, type ServerResponse } from "node:http"
import { json } from "node:stream/consumers"
import { Schema } from "effect"

const PATIENCE = 90_000

const Content = Schema.Union([Schema.String, Schema.Array(Schema.Struct({ text: Schema.String }))])

const Request = Schema.Struct({
  messages: Schema.Array(Schema.Struct({ content: Schema.optional(Schema.NullOr(Content)) })),
  tools: Schema.optional(
    Schema.Array(Schema.Struct({ function: Schema.Struct({ name: Schema.String, description: Schema.String }) }))
  )
})

/** What a framework has sent. It waits for the answer. */
export interface Turn {
  /** The last message. */
  readonly text: string
  readonly tools: ReadonlyMap<string, string>
  readonly response: ServerResponse
}

export interface Model {
  readonly url: string
  readonly next: () => Promise<Turn>
  /** Answers with a tool call. */
  readonly ask: (turn: Turn, name: string, args: object) => void
  /** The same, and gives the turn that has its result. */
  readonly call: (turn: Turn, name: string, args: object) => Promise<Turn>
  /** Answers with text, which ends the agent's work. */
  readonly finish: (turn: Pick<Turn, "response">) => void
}

const answer = (response: ServerResponse, delta: object, reason: string): void => {
  const chunks = [{ delta: { role: "assistant", ...delta } }, { delta: {}, finish_reason: reason }]
  const lines = chunks.map((chunk) => JSON.stringify({ id: "1", choices: [{ index: 0, ...chunk }] }))
  response.writeHead(200, { "content-type": "text/event-stream" })
  response.end([...lines, "[DONE]"].map((line) => `data: ${line}\n\n`).join(""))
}

export const startModel = async (): Promise<Model> => {
  const turns: Array<Turn> = []
  const arrivals = new EventEmitter()
  const finish: Model["finish"] = ({ response }) => answer(response, { content: "Done." }, "stop")
  const take = (body: unknown, response: ServerResponse): void => {
    const { messages, tools = [] } = Schema.decodeUnknownSync(Request)(body)
    // It only wants a title.
    if (tools.length === 0) return finish({ response })
    const content = messages.at(-1)?.content ?? ""
    const text = typeof content === "string" ? content : content.map((part) => part.text).join("")
    turns.push({ text, response, tools: new Map(tools.map((tool) => [tool.function.name, tool.function.description])) })
    arrivals.emit("turn")
  }
  const server = createServer((request, response) => void json(request).then((body) => take(body, response)))
  await once(server.listen(0, "127.0.0.1").unref(), "listening")
  const address = server.address()

  const next = async (): Promise<Turn> =>
    turns.shift() ?? once(arrivals, "turn", { signal: AbortSignal.timeout(PATIENCE) }).then(next)
  const ask: Model["ask"] = ({ response }, name, args) => {
    const request = {
      index: 0,
      id: crypto.randomUUID(),
      type: "function",
      function: { name, arguments: JSON.stringify(args) }
    }
    answer(response, { tool_calls: [request] }, "tool_calls")
  }
  const call: Model["call"] = (...request) => {
    ask(...request)
    return next()
  }
  return { url: `http://127.0.0.1:${typeof address === "object" ? address?.port : ""}/v1`, next, ask, call, finish }
}
