/** Anthropic's bash tool on a persistent shell: `client.beta.messages.toolRunner({ tools: [bashTool(bash)], … })`. */
import type { BetaRunnableTool } from "@anthropic-ai/sdk/lib/tools/BetaRunnableTool"
import type { PromisePersistentShell } from "@unified-exec/pty/PromiseShell"
import { Schema } from "effect"

const Input = Schema.Struct({ command: Schema.optional(Schema.String), restart: Schema.optional(Schema.Boolean) })

export const bashTool = (bash: PromisePersistentShell): BetaRunnableTool<typeof Input.Type> => ({
  type: "bash_20250124",
  name: "bash",
  parse: Schema.decodeUnknownSync(Input),
  run: async ({ command = "", restart = false }, context) => {
    if (restart) return bash.restart().then(() => "The shell has been restarted.")
    const { text, code, timedOut, shellEnded } = await bash.run(command, { signal: context?.signal ?? undefined })
    const notes = [
      timedOut ? "The command timed out." : code !== 0 && `Exit code ${code}.`,
      shellEnded && "The shell has ended, and the next command gets a new one."
    ]
    return [text, ...notes].filter(Boolean).join("\n") || "(no output)"
  }
})
