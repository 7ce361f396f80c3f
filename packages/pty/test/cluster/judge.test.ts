import { assert, it } from "@effect/vitest"
import { Effect } from "effect"
import { makeJudge } from "../../src/internal/cluster/Judge.ts"
import type { Member } from "../../src/internal/cluster/Store.ts"

const silent: Member = {
  id: "other",
  address: "ws://other",
  state: "open",
  tenants: 0,
  sessions: 0,
  maxSessions: 1,
  runnerHost: "other",
  runnerPort: 1,
  renewals: 0
}

/** A judge after many rounds in which the host did not renew, and whose verdicts get no answer. */
const afterRounds = Effect.fnUntraced(function* (isListed: boolean) {
  let verdicts = 0
  const judge = yield* makeJudge({ evict: () => Effect.sync(() => void verdicts++).pipe(Effect.as(false)) })
  for (let round = 0; round < 12; round++) yield* judge.hear([silent], "self", () => isListed)
  return { isSentenced: verdicts > 0, isVouchedFor: yield* judge.vouch(silent.id, []) }
})

it.effect("a host that does not renew is spared while it is a listed runner", () =>
  Effect.map(afterRounds(true), (fate) => assert.deepStrictEqual(fate, { isSentenced: false, isVouchedFor: true }))
)

it.effect("a judge does not vouch for a host once a verdict may be on its way", () =>
  Effect.map(afterRounds(false), (fate) => assert.deepStrictEqual(fate, { isSentenced: true, isVouchedFor: false }))
)
