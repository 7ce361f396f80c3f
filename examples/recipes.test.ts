/** Each recipe, run by its own SDK on a mock model. */
import Anthropic from "@anthropic-ai/sdk"
import { assert, describe, it } from "@effect/vitest"
import { Agent, type AgentOutputItem, Runner, shellTool } from "@openai/agents-core"
import { SandboxAgent, shell as shellCapability } from "@openai/agents-core/sandbox"
import { assistantMessage, functionCall, modelResponder, ScriptedModel } from "@openai/agents-core/testing"
import { runTool, tools } from "@unified-exec/core/Tools"
import { openShell } from "@unified-exec/pty/PromiseShell"
import { TestShell } from "@unified-exec/test"
import { generateText, isStepCount } from "ai"
import { MockLanguageModelV4 } from "ai/test"
import { Clock, Effect } from "effect"
import { setTimeout } from "node:timers/promises"
import { bashTool } from "./anthropic.ts"
import { functionTools, localShell, sandboxSession } from "./openai.ts"
import { shellTools } from "./vercel.ts"

const sessionIn = (history: unknown) => Number(/session (\d+)/i.exec(JSON.stringify(history))?.[1])

const askName = { cmd: "read -p 'Name? ' name; echo Hello $name", tty: true }
const answer = (history: unknown) => ({ session_id: sessionIn(history), chars: "you\n", yield_time_ms: 30_000 })

describe("Vercel's AI SDK", () => {
  const usage = {
    inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: 0, text: 0, reasoning: 0 }
  }
  const modelOf = (...steps: Array<(history: unknown) => readonly [string, object]>) =>
    new MockLanguageModelV4({
      doGenerate: async ({ prompt }) => {
        await setTimeout(20)
        const [toolName, args] = steps.shift()?.(prompt) ?? []
        const call = { type: "tool-call", toolCallId: `call-${steps.length}`, input: JSON.stringify(args) } as const
        return {
          content: [toolName === undefined ? { type: "text", text: "Done." } : { ...call, toolName }],
          finishReason: { unified: toolName === undefined ? "stop" : "tool-calls", raw: undefined },
          usage,
          warnings: []
        }
      }
    })

  it("answers a prompt, and the events carry the call's id", async () => {
    await using shell = await openShell()
    const events = shell.events()[Symbol.asyncIterator]()
    const model = modelOf(
      () => ["exec_command", askName],
      (history) => ["write_stdin", answer(history)]
    )
    const { steps } = await generateText({ model, tools: shellTools(shell), prompt: "Go.", stopWhen: isStepCount(5) })
    assert.include(steps[1]?.toolResults[0]?.output, "Hello you")
    assert.strictEqual((await events.next()).value.callId, "call-1")
  })

  it.effect("runs on scripted processes, whose clock waits for the model", () =>
    Effect.gen(function* () {
      const model = modelOf(
        () => ["exec_command", { cmd: "build" }],
        () => ["write_stdin", { session_id: 1000, yield_time_ms: 60_000 }]
      )
      const { steps } = yield* TestShell.promise((run) => {
        const callTool = async (name: string, args: unknown) => ({
          text: await run(runTool(name, args)),
          isError: false
        })
        return generateText({ model, tools: shellTools({ tools, callTool }), prompt: "Go.", stopWhen: isStepCount(5) })
      })
      assert.strictEqual(steps[1]?.toolResults[0]?.output, "Session 1000 is running after 60 s")
      assert.strictEqual(yield* Clock.currentTimeMillis, 180_000)
    }).pipe(Effect.provide(TestShell.layer({ build: () => Effect.sleep("10 minutes") })), TestShell.run)
  )
})

describe("OpenAI's Agents SDK", () => {
  const runner = new Runner({ tracingDisabled: true })
  const done = [assistantMessage("Done.")]
  const answering = (first: object) =>
    new ScriptedModel([
      [functionCall("exec_command", { ...first }, { callId: "1" })],
      modelResponder(({ request }) => [functionCall("write_stdin", answer(request.input), { callId: "2" })]),
      done
    ])

  it("takes the strict tools, and arguments as strict mode writes them", async () => {
    await using shell = await openShell()
    const nulls = Object.fromEntries(shell.strictTools[0]?.inputSchema.required.map((name) => [name, null]) ?? [])
    const model = answering({ ...nulls, ...askName, cmd: `${askName.cmd} $MARK$HOME`, env: ["MARK=a=b", "HOME"] })
    const { history } = await runner.run(new Agent({ name: "a", model, tools: functionTools(shell) }), "Go.")
    assert.include(JSON.stringify(history), String.raw`Hello you a=b\n`)
  })

  it("takes a sandbox session", async () => {
    await using shell = await openShell()
    const agent = new SandboxAgent({ name: "a", model: answering(askName), capabilities: [shellCapability()] })
    const { history } = await runner.run(agent, "Go.", { sandbox: { session: sandboxSession(shell, process.cwd()) } })
    assert.include(JSON.stringify(history), "Hello you")
  })

  it("takes a local shell", async () => {
    await using shell = await openShell()
    const action = { commands: ["echo out; echo err >&2; exit 3", "sleep 600"], timeoutMs: 3000 }
    const call: AgentOutputItem = { type: "shell_call", callId: "1", status: "completed", action }
    const agent = new Agent({
      name: "a",
      model: new ScriptedModel([[call], done]),
      tools: [shellTool({ shell: localShell(shell) })]
    })
    const { history } = await runner.run(agent, "Go.")
    assert.deepStrictEqual(history.find((item) => item.type === "shell_call_output")?.output, [
      { stdout: "out\n", stderr: "err\n", outcome: { type: "exit", exitCode: 3 } },
      { stdout: "", stderr: "", outcome: { type: "timeout" } }
    ])
  })
})

// That SDK has no mock model, so its requests go to a function.
it("Anthropic's tool runner keeps a shell's state until a restart", async () => {
  await using shell = await openShell()
  const inputs = [
    { command: "cd /usr; x=kept" },
    { command: "echo $x $PWD; false" },
    { restart: true },
    { command: "echo [$x]" }
  ]
  const fetch = async () => {
    const input = inputs.shift()
    const content = [
      input ? { type: "tool_use", id: `${inputs.length}`, name: "bash", input } : { type: "text", text: "Done." }
    ]
    return Response.json({
      type: "message",
      role: "assistant",
      content,
      usage: {},
      stop_reason: input ? "tool_use" : "end_turn"
    })
  }
  const runner = new Anthropic({ apiKey: "none", baseURL: "http://model.invalid", fetch }).beta.messages.toolRunner({
    model: "mock",
    max_tokens: 100,
    messages: [{ role: "user", content: "Go." }],
    tools: [bashTool(await shell.openPersistent())]
  })
  await runner.runUntilDone()
  const blocks = runner.params.messages.flatMap(({ content }) => (typeof content === "string" ? [] : content))
  assert.deepStrictEqual(
    blocks.flatMap((block) => (block?.type === "tool_result" ? [block.content] : [])),
    ["(no output)", "kept /usr\n\nExit code 1.", "The shell has been restarted.", "[]\n"]
  )
})
