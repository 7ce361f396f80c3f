import { assert, it } from "@effect/vitest"
import { type Action, Policy, type Rules } from "@unified-exec/core"
import type { Script } from "@unified-exec/test"
import { Effect, Fiber, Redacted } from "effect"
import { at, cmd, codeOf, forever, now, on, steps } from "./support.ts"

const under =
  <A, E, R>(rules: Rules, test: () => Effect.Effect<A, E, R>) =>
  () =>
    Effect.provide(test(), Policy.layer(rules))
const echo: Script = ({ emit, read }) => Effect.forever(Effect.flatMap(read, (input) => emit(input ?? "")))

const seen: Array<Action> = []
const watchful: Rules = {
  decide: (action) => {
    seen.push(action)
    return action._tag === "Write" && Redacted.value(action.input).includes("rm")
      ? Policy.deny("no removing")
      : Policy.allow
  }
}

it.effect(
  "the policy sees commands and input, but not polls or Ctrl-C",
  under(
    watchful,
    on(echo, function* (shell) {
      const { id } = yield* shell.exec({ cmd, cwd: "srv", env: { A: "b" }, tty: true })
      assert.strictEqual(
        (yield* Effect.flip(shell.write(id, { input: "rm x", keys: ["Enter"] }))).message,
        "Denied: no removing"
      )
      assert.strictEqual((yield* shell.write(id, {})).text, "")
      assert.strictEqual(codeOf(yield* shell.write(id, { keys: ["Ctrl+C"] })), 130)
      assert.lengthOf(seen, 2)
      assert.deepInclude(seen[0], { _tag: "Exec", command: cmd, cwd: "/srv", env: { A: "b" }, tty: true })
      assert.deepInclude(seen[1], { _tag: "Write", id, command: cmd, keys: ["Enter"] })
    })
  )
)

const ask = () => Policy.ask

for (const [name, rules, expected] of [
  ["a denial", { decide: () => Policy.deny("not here") }, /not here/],
  ["a policy that throws", { decide: () => assert.fail("bug") }, /policy failed: bug/],
  ["no approver", { decide: ask }, /no one to ask/],
  ["a no", { decide: ask, approve: () => Effect.succeed(false) }, /did not approve/],
  ["a failing approver", { decide: ask, approve: () => Effect.fail({ message: "offline" }) }, /failed: offline/],
  ["a cancelled question", { decide: ask, approve: () => Effect.interrupt }, /was cancelled/]
] as const) {
  it.effect(
    `${name} starts nothing, and says why`,
    under(
      rules,
      on(steps(), function* (shell) {
        const error = yield* Effect.flip(shell.exec({ cmd }))
        assert.strictEqual(error._tag, "Denied")
        assert.match(error.message, expected)
        assert.isEmpty(yield* shell.list)
      })
    )
  )
}

it.effect(
  "a policy provided around the call counts too",
  on(steps(), function* (shell) {
    const error = yield* shell.exec({ cmd }).pipe(Effect.provide(Policy.layer({ decide: ask })), Effect.flip)
    assert.strictEqual(error._tag, "Denied")
  })
)

const slowApproval: Rules = {
  decide: ({ command }) => (command === "risky" ? Policy.ask : Policy.allow),
  approve: () => Effect.delay(Effect.succeed(true), 5000)
}

it.effect(
  "asking stretches other calls' deadlines, and takes nothing from its own",
  under(
    slowApproval,
    on({ build: steps(3000, "built", forever), risky: steps(forever) }, function* (shell) {
      const risky = yield* at(100, Effect.andThen(shell.exec({ cmd: "risky", wait: 250 }), now))
      const reply = yield* shell.exec({ cmd: "build", wait: 1000 })
      assert.deepStrictEqual([reply.text, yield* now, yield* Fiber.join(risky)], ["built", 6000, 5350])
    })
  )
)

it.effect(
  "an approver can run commands, also beside another approver",
  on({ risky: steps("ran"), diff: steps(100, "+1") }, function* (shell) {
    const policy = Policy.layer({
      decide: slowApproval.decide,
      approve: () => Effect.map(shell.exec({ cmd: "diff" }), ({ text }) => text === "+1")
    })
    const risky = Effect.provide(shell.exec({ cmd: "risky" }), policy)
    const replies = yield* Effect.all([risky, risky], { concurrency: 2 })
    assert.deepStrictEqual([replies.map(({ text }) => text), yield* now], [["ran", "ran"], 100])
  })
)

it.effect(
  "send passes the policy",
  under(
    { decide: ({ _tag }) => (_tag === "Write" ? Policy.deny("no typing") : Policy.allow) },
    on(echo, function* (shell) {
      const { id } = yield* shell.exec({ cmd, tty: true })
      assert.strictEqual((yield* Effect.flip(shell.send(id, { input: "x" }))).message, "Denied: no typing")
      assert.strictEqual((yield* shell.poll(id)).text, "")
    })
  )
)

it.effect(
  "sends keep their order, however long the policy takes over each",
  on(
    echo,
    function* (shell) {
      const { id } = yield* shell.exec({ cmd, tty: true })
      yield* Effect.forEach(["slow", "-", "slow", "+"], (input) => shell.send(id, { input }), { concurrency: 4 })
      assert.strictEqual((yield* shell.poll(id)).text, "slow-slow+")
    },
    {
      policy: {
        decide: (action) =>
          Effect.delay(Effect.succeed(Policy.allow), action._tag === "Write" ? Redacted.value(action.input).length : 0)
      }
    }
  )
)
