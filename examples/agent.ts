import { describedToolkit, ShellToolkitLayer } from "@unified-exec/core/ShellToolkit"
import { NodeUnifiedExec } from "@unified-exec/pty"
import { Effect, Layer } from "effect"
import { Chat } from "effect/ai"

const shell = Layer.provideMerge(ShellToolkitLayer, NodeUnifiedExec.layer())

/** Works on a task until the model stops calling tools. Provide any `LanguageModel` layer. */
export const agent = Effect.fn("agent")(function* (task: string) {
  const toolkit = yield* describedToolkit
  const chat = yield* Chat.empty
  let response = yield* chat.generateText({ prompt: task, toolkit })
  for (let step = 1; step < 50 && response.toolCalls.length > 0; step++) {
    response = yield* chat.generateText({ prompt: [], toolkit })
  }
  return response.text
}, Effect.provide(shell))
