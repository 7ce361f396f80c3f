import { countTokens } from "gpt-tokenizer"
import { sessionOf, type ToolPeer } from "./ToolPeer.ts"

type Args = Readonly<Record<string, unknown>>

const MAX_CALLS = 100

/**
 * A script, not a model, that makes no needless call and leaves every wait at its default. It uses what a peer's tools
 * offer, and works around what they lack as a careful model would.
 */
export class ScriptedClient {
  calls = 0
  /** Of the arguments and the replies, by o200k. */
  tokens = 0
  readonly isOurs: boolean
  readonly #peer: ToolPeer
  readonly #workdir: string

  constructor(peer: ToolPeer, isOurs: boolean, workdir: string) {
    this.#peer = peer
    this.isOurs = isOurs
    this.#workdir = workdir
  }

  async call(name: string, args: Args): Promise<string> {
    if (++this.calls > MAX_CALLS) throw new Error(`The task is stuck at ${name} ${JSON.stringify(args)}`)
    // A model would be in the directory already.
    const { text } = await this.#peer.call(name, name === "exec_command" ? { ...args, workdir: this.#workdir } : args)
    this.tokens += countTokens(JSON.stringify(args)) + countTokens(text)
    return text
  }

  async start(cmd: string, args: Args = {}): Promise<{ readonly id: number; readonly text: string }> {
    const text = await this.call("exec_command", { cmd, ...args })
    return { id: sessionOf({ text, elapsed: 0 }), text }
  }

  /** Polls until what has come matches. */
  async await(id: number, expected: RegExp, soFar: string = ""): Promise<string> {
    let text = soFar
    while (!expected.test(text)) text += await this.call("write_stdin", { session_id: id })
    return text
  }

  async type(id: number, chars: string, expected: RegExp): Promise<string> {
    return this.await(id, expected, await this.call("write_stdin", { session_id: id, chars }))
  }

  async finish(cmd: string): Promise<string> {
    const { id, text } = await this.start(cmd)
    if (this.isOurs && !text.includes("Process exited")) await this.call("wait_sessions", { session_ids: [id] })
    return this.await(id, /Process exited/, text)
  }
}
