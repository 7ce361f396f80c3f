/** Three ways into OpenAI's Agents SDK. */
import { type Shell, type ShellOutputResult, tool, type Tool } from "@openai/agents-core"
import { Manifest, type SandboxSession } from "@openai/agents-core/sandbox"
import type { PromiseShell } from "@unified-exec/pty/PromiseShell"

const DEFAULT_TIMEOUT = 120_000

/** All the tools, in strict mode: `new Agent({ tools: functionTools(shell), … })`. */
export const functionTools = (shell: PromiseShell): Array<Tool> =>
  shell.strictTools.map(({ name, description, inputSchema: parameters }) =>
    tool({
      name,
      description,
      parameters,
      execute: async (args, _context, details) =>
        (await shell.callTool(name, args, { callId: details?.toolCall?.callId, signal: details?.signal })).text
    })
  )

/** For a `SandboxAgent` with the shell capability: `run(agent, input, { sandbox: { session } })`. */
export const sandboxSession = (shell: PromiseShell, root: string): SandboxSession => {
  const call = async (name: string, args: object): Promise<string> => (await shell.callTool(name, args)).text
  return {
    state: { manifest: new Manifest({ root }) },
    supportsPty: () => true,
    execCommand: async ({ yieldTimeMs, maxOutputTokens, runAs, ...args }) =>
      runAs === undefined
        ? call("exec_command", { ...args, yield_time_ms: yieldTimeMs, max_output_tokens: maxOutputTokens })
        : "Commands cannot run as another user here.",
    writeStdin: ({ sessionId, chars, yieldTimeMs, maxOutputTokens }) =>
      call("write_stdin", {
        session_id: sessionId,
        chars,
        yield_time_ms: yieldTimeMs,
        max_output_tokens: maxOutputTokens
      })
  }
}

/** For the model's built-in shell tool: `shellTool({ shell: localShell(shell) })`. */
export const localShell = (shell: PromiseShell): Shell => ({
  run: async ({ commands, timeoutMs: timeout = DEFAULT_TIMEOUT, maxOutputLength }) => {
    const output: Array<ShellOutputResult> = []
    for (const cmd of commands) {
      const { status, stdout, stderr } = await shell.run({ cmd, timeout, profile: true })
      output.push({
        stdout,
        stderr,
        outcome: status.timedOut ? { type: "timeout" } : { type: "exit", exitCode: status.code }
      })
    }
    return { output, ...(maxOutputLength !== undefined && { maxOutputLength }) }
  }
})
