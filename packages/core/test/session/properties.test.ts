import { assert } from "@effect/vitest"
import { CommandFailed, type Monitor, Pause, type Reply, UnifiedExec } from "@unified-exec/core"
import { Schedules, type Script, TestShell } from "@unified-exec/test"
import { type Arbitrary, Bytes, Effect, FiberDiagnostics, Logger, Schema } from "effect"
import { at, cmd, codeOf, now, property, text } from "../support.ts"

const plans = {
  process: Schedules.process,
  calls: Schedules.calls,
  pauses: Schedules.pauses,
  denial: Schedules.denial,
  firstWait: Schedules.time,
  capacity: Schema.Literals([8, 9, 20, 1000])
}
type Plan = { [Name in keyof typeof plans]: (typeof plans)[Name] extends Arbitrary.Arbitrary<infer A> ? A : number }

const limits = { minWait: 50, maxWait: 200, minPollWait: 100, maxPollWait: 1000, deltaBytes: 6 }
const clamp = (wait: number, min: number, max: number) => Math.min(max, Math.max(min, wait))

/** Plays a plan to its end, and gives all that could be observed. */
const observe = Effect.fnUntraced(function* (plan: Plan) {
  const emitted: Array<Uint8Array> = []
  const script: Script = (self) =>
    Schedules.play(plan.process)({
      ...self,
      emit: (output) =>
        Effect.andThen(
          Effect.sync(() => emitted.push(Uint8Array.from(Buffer.from(output)))),
          self.emit(output)
        )
    })
  const { from, after } = plan.denial
  const monitor: Monitor = ({ exited }) =>
    Effect.andThen(from === "exit" ? exited : Effect.void, Effect.delay(Effect.fail({ message: "denied" }), after ?? 0))
  const turns: Array<{ reply: Reply; began: number; ended: number; limit: number }> = []

  /** The transcript's length, unless the command failed. */
  let measured: number | undefined
  const finish = ({ bytes }: { bytes: number }) => Effect.sync(() => void (measured = bytes))

  const recorded = yield* Effect.gen(function* () {
    const shell = yield* UnifiedExec
    const events = yield* TestShell.recordEvents
    const turn = <E extends { _tag: string }>(call: Effect.Effect<Reply, E | CommandFailed>, limit: number) =>
      Effect.flatMap(now, (began) =>
        call.pipe(
          Effect.catchIf(
            (error) => error instanceof CommandFailed,
            (error) => Effect.succeed(error.reply)
          ),
          Effect.tap((reply) => Effect.map(now, (ended) => turns.push({ reply, began, ended, limit })))
        )
      )
    for (const pause of plan.pauses) yield* at(pause.at, Pause.during(Effect.sleep(pause.length)))
    const { id } = yield* turn(shell.exec({ cmd, stdin: true, wait: plan.firstWait }), clamp(plan.firstWait, 50, 200))
    for (const { after: gap, kind, wait, interruptAfter } of plan.calls) {
      yield* Effect.sleep(gap)
      const call =
        kind === "poll"
          ? turn(shell.poll(id, { wait }), clamp(wait, 100, 1000))
          : turn(shell.write(id, { input: "x", wait }), clamp(wait, 50, 200))
      yield* call.pipe(
        Effect.catchTag("SessionFinished", () => Effect.void),
        Effect.timeoutOption(interruptAfter ?? Infinity)
      )
    }
    yield* Effect.sleep("2 minutes")
    yield* turn(shell.poll(id), 1000)
    return yield* events.soFar
  }).pipe(
    Effect.scoped,
    Effect.provide([
      TestShell.layer(script, {
        limits: { ...limits, replyBytes: plan.capacity },
        monitors: after === undefined ? [] : [monitor],
        measurements: () => Effect.succeed({ finish, discard: Effect.void })
      }),
      Logger.layer([])
    ])
  )
  return { emitted: Bytes.concat(emitted), turns, measured, events: recorded.map(({ event }) => event) }
})

const onEveryPlan = (
  name: string,
  check: (observed: Effect.Success<ReturnType<typeof observe>>, plan: Plan, began: number) => void
) =>
  property(
    name,
    plans,
    (plan) =>
      Effect.gen(function* () {
        const began = yield* now
        check(yield* TestShell.run(observe(plan)), plan, began)
      }),
    150
  )

onEveryPlan("every byte is returned or counted, exactly once and in order", ({ emitted, turns }, { capacity }) => {
  let offset = 0
  for (const {
    reply: { output, omitted }
  } of turns) {
    const marker = omitted === 0 ? 0 : `\n... ${omitted} bytes omitted ...\n`.length
    const head = omitted === 0 ? output : output.subarray(0, Math.floor(capacity / 2))
    const tail = output.subarray(head.length + marker)
    assert.isAtMost(head.length + tail.length, capacity)
    assert.deepStrictEqual(head, emitted.subarray(offset, (offset += head.length)))
    assert.deepStrictEqual(tail, emitted.subarray((offset += omitted), (offset += tail.length)))
  }
  assert.strictEqual(offset, emitted.length)
})

onEveryPlan(
  "unpaused waiting never exceeds the clamp, and only an exit ends it sooner",
  ({ turns }, { pauses, denial }, origin) => {
    for (const { reply, began, ended, limit } of turns) {
      let unpaused = 0
      for (let time = began - origin; time < ended - origin; time++) {
        if (!pauses.some((pause) => pause.at <= time && time < pause.at + pause.length)) unpaused++
      }
      if (reply.ended === "deadline") assert.strictEqual(unpaused, limit)
      else assert.isAtMost(unpaused, limit + (denial.after === undefined ? 0 : 2000))
    }
  }
)

onEveryPlan("there is one End, it is last, and the replies agree with it", ({ turns, events }) => {
  const end = events.at(-1)
  assert(end?._tag === "End")
  assert.match(events.map(({ _tag }) => _tag).join(" "), /^Begin( Delta| Interaction)* End$/)
  for (const { reply } of turns) assert.oneOf(codeOf(reply), ["running", end.outcome.code])
})

onEveryPlan(
  "the deltas are all that the transcript has, and end between characters",
  ({ emitted, events, measured }) => {
    const deltas = events.flatMap((event) => (event._tag === "Delta" ? [event] : []))
    const streamed = Bytes.concat(deltas.map(({ bytes }) => bytes))
    assert.deepStrictEqual(streamed, emitted.subarray(0, measured ?? streamed.length))
    assert.strictEqual(deltas.map(({ bytes }) => text(bytes)).join(""), text(streamed))
    let next = 0
    for (const { offset, bytes } of deltas) {
      assert.deepStrictEqual([offset, bytes.length > 0, bytes.length <= limits.deltaBytes], [next, true, true])
      next += bytes.length
    }
  }
)

property(
  "no fiber outlives the scope, whenever it closes",
  { ...plans, closeAt: Schedules.time },
  ({ closeAt, ...plan }) =>
    Effect.gen(function* () {
      const diagnostics = yield* FiberDiagnostics.make()
      yield* observe(plan).pipe(Effect.timeoutOption(closeAt), Effect.withSupervisor(diagnostics), TestShell.run)
      assert.isAbove((yield* FiberDiagnostics.stats(diagnostics)).started, 0)
      assert.isEmpty(yield* FiberDiagnostics.snapshot(diagnostics))
      assert.isEmpty(yield* FiberDiagnostics.unjoinedDefects(diagnostics))
    }),
  150
)
