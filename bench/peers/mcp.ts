import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js"
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js"
import { fileURLToPath } from "node:url"
import type { ToolPeer } from "./ToolPeer.ts"

export const server = {
  command: process.execPath,
  args: [fileURLToPath(new URL("../../packages/pty/dist/bin.js", import.meta.url)), "mcp"]
}

/** Our built MCP server, once it has listed its tools. */
export const startMcp = async (): Promise<ToolPeer> => {
  const client = new Client({ name: "bench", version: "0" })
  await client.connect(new StdioClientTransport(server))
  await client.listTools()
  return {
    call: async (name, args) => {
      const began = performance.now()
      const result = await client.callTool({ name, arguments: args })
      const elapsed = performance.now() - began
      const [part] = CallToolResultSchema.parse(result).content
      return { text: part?.type === "text" ? part.text : "", elapsed }
    },
    [Symbol.asyncDispose]: () => client.close()
  }
}
