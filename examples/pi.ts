/** A pi extension that gives the tools in place of bash, and wakes the agent: `pi -e ./pi.ts`. */
import { openShell, type PromiseShell } from "@unified-exec/pty/PromiseShell"

interface Result {
  content: Array<{ type: "text"; text: string }>
  details: undefined
}

/** The part of pi's `ExtensionAPI` that is used here. */
export interface Pi {
  on(event: "session_start", handler: () => Promise<void>): unknown
  on(event: "session_shutdown", handler: () => Promise<void>): unknown
  on(event: "agent_start", handler: () => void): unknown
  on(event: "agent_settled", handler: () => void): unknown
  registerTool(tool: {
    name: string
    label: string
    description: string
    parameters: object
    execute(callId: string, args: unknown, signal?: AbortSignal, onUpdate?: (partial: Result) => void): Promise<Result>
  }): void
  getActiveTools(): Array<string>
  setActiveTools(names: Array<string>): void
  sendMessage(
    message: { customType: string; content: string; display: boolean },
    options: { triggerTurn: boolean; deliverAs: "followUp" }
  ): void
}

const result = (text: string): Result => ({ content: [{ type: "text", text }], details: undefined })

export default function (pi: Pi): void {
  let shell: PromiseShell | undefined
  let idle = new AbortController()

  const wakeOnNews = async (signal: AbortSignal): Promise<void> => {
    for await (const content of shell?.wakeUps({}, { signal }) ?? []) {
      pi.sendMessage(
        { customType: "unified-exec", content, display: true },
        { triggerTurn: true, deliverAs: "followUp" }
      )
      return
    }
  }

  pi.on("session_start", async () => {
    const opened = await openShell({ profile: true })
    shell = opened
    for (const { name, description, inputSchema: parameters } of opened.tools) {
      pi.registerTool({
        name,
        label: name,
        description,
        parameters,
        execute: async (callId, args, signal, onUpdate) => {
          const onProgress = (latest: string): void => onUpdate?.(result(latest))
          const { text, isError } = await opened.callTool(name, args, { callId, signal, onProgress })
          if (isError) throw new Error(text)
          return result(text)
        }
      })
    }
    pi.setActiveTools(pi.getActiveTools().filter((name) => name !== "bash"))
  })

  // While the agent works, its tool replies tell it of ends.
  pi.on("agent_start", () => idle.abort())
  pi.on("agent_settled", () => {
    idle = new AbortController()
    const { signal } = idle
    wakeOnNews(signal).catch((error: unknown) => signal.aborted || console.error(error))
  })

  pi.on("session_shutdown", async () => {
    idle.abort()
    await shell?.close()
  })
}
