/** The tools for Vercel's AI SDK: `generateText({ model, tools: shellTools(shell), … })`. */
import type { PromiseShell } from "@unified-exec/pty/PromiseShell"
import { jsonSchema, tool, type ToolSet } from "ai"

export const shellTools = (shell: Pick<PromiseShell, "tools" | "callTool">): ToolSet =>
  Object.fromEntries(
    shell.tools.map(({ name, description, inputSchema }) => [
      name,
      tool({
        description,
        inputSchema: jsonSchema(inputSchema),
        execute: async (args, { toolCallId: callId, abortSignal: signal }) => {
          const { text, isError } = await shell.callTool(name, args, { callId, signal })
          if (isError) throw new Error(text)
          return text
        }
      })
    ])
  )
