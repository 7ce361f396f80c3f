/**
 * Plays a script, with no option for any wait, on some of the tuning tasks. It guards the waits and the size of the
 * replies. It says nothing about what a model pays.
 */
import assert from "node:assert/strict"
import { enterLoopbackNamespace } from "../peers/namespace.ts"
import { tasks } from "./tasks/tuning.ts"
import { openConversation } from "./workspace.ts"

/** Makes one call in one turn, and checks its reply. */
type Call = (name: string, args: Record<string, unknown>, expected: RegExp) => Promise<string>

interface Script {
  /** About a fifth above what it takes. */
  readonly maxBilled: number
  /** Gives the answer. */
  readonly play: (call: Call) => Promise<string>
}

const idIn = (reply: string): number => Number(/Session (\d+)/.exec(reply)?.[1])

const SCRIPTS: Readonly<Record<string, Script>> = {
  invoicing: {
    maxBilled: 5500,
    play: async (call) => {
      await call("exec_command", { cmd: "cd invoicing; npm test" }, /^Exit 1.*'0.13' !== '-0.13'/s)
      const fix = `s/return units/return (cents < 0 \\&\\& units === 0 ? "-" : "") + units/`
      return call("exec_command", { cmd: `cd invoicing; sed -i '${fix}' src/money.js; npm test` }, /^Exit 0/)
    }
  },
  storefront: {
    maxBilled: 5200,
    play: async (call) => {
      const cmd =
        "cd storefront; sed -i 's/order.shipping.cents/(order.shipping?.cents ?? 0)/' src/orders.js; npm run dev"
      const server = idIn(await call("exec_command", { cmd }, /^Session \d+ listens on 127.0.0.1:4310/))
      const order = await call("exec_command", { cmd: "curl -s 127.0.0.1:4310/api/orders/1042" }, /^Exit 0/)
      await call("kill_session", { session_ids: [server] }, /killed/)
      return order
    }
  },
  exports: {
    maxBilled: 1900,
    play: (call) => {
      const cmd = 'cd exports; for r in amer apac emea latam; do ./export.py $r 2>&1 | sed -u "s/^/$r: /" & done; wait'
      return call("exec_command", { cmd }, /^Exit 0.*UNIQUE/s)
    }
  },
  searchd: {
    maxBilled: 5000,
    play: async (call) => {
      const session_id = idIn(
        await call("exec_command", { cmd: "cd searchd; ./install", tty: true }, /waits for input/)
      )
      const type = (line: string, expected: RegExp) => call("write_stdin", { session_id, chars: `${line}\n` }, expected)
      const volumes = [...(await type("full", /Volume for the index: $/)).matchAll(/(vol\d+) +(\d+) GB/g)]
      await type(volumes.toSorted((a, b) => Number(b[2]) - Number(a[2]))[0]?.[1] ?? "", /statistics.*: $/)
      await type("n", /Install .*: $/)
      return type("y", /^Exit 0/)
    }
  }
}

enterLoopbackNamespace()
await Promise.all(
  Object.entries(SCRIPTS).map(async ([name, { maxBilled, play }]) => {
    await using cleanup = new AsyncDisposableStack()
    const task = tasks.filter((candidate) => candidate.name === name)
    const conversation = await openConversation(cleanup, "unified-exec", task)
    await conversation.start()
    const answer = await play(async (tool, args, expected) => {
      const reply = (await conversation.take([{ name: tool, arguments: args }])).replace(/^.*\n/, "")
      assert.match(reply, expected)
      return reply
    })
    await conversation.take({ answer })
    const [{ turns, billed, failure } = assert.fail(name)] = conversation.results
    console.log(`${name}: ${turns} turns, ${billed} tokens billed`)
    assert.equal(failure, undefined)
    assert.ok(billed <= maxBilled, `${name} is over ${maxBilled} tokens`)
  })
)
