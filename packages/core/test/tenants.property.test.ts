import { assert } from "@effect/vitest"
import { LogStore, LogStoreError, type OutputChunk, Pause, type Reply, ShellHost } from "@unified-exec/core"
import { Schedules, type Script, TestShell } from "@unified-exec/test"
import { Arbitrary, Bytes, Effect, Exit, Fiber, Layer, Random, Scheduler, Schema, Scope, Stream } from "effect"
import { at, between, property, storeWith } from "./support.ts"

const CAPACITY = 2000

/** Printable, and different for each command at every offset, so that a byte out of place shows. */
const contentOf = (mark: number, from: number, length: number) =>
  Uint8Array.from({ length }, (_, index) => 48 + ((((from + index) % 73) + mark) % 73))

const of = <S extends Schema.Codec<unknown, unknown>>(schema: S) => Arbitrary.schema(schema)

const command = Arbitrary.all({
  chunks: Arbitrary.array(
    Arbitrary.all({ after: Schedules.time, size: of(Schema.Literals([1, 700, 2001, 9000, 30_000])) }),
    { minLength: 1, maxLength: 5 }
  ),
  calls: Arbitrary.array(
    Arbitrary.all({
      after: Schedules.time,
      kind: of(Schema.Literals(["poll", "write"])),
      // So long, and then so many turns of the scheduler: it can fall on any step of the reply.
      interruptAfter: of(Schema.Literals([0, 50, 100, 10_000])),
      turns: of(between(0, 40))
    }),
    { maxLength: 4 }
  ),
  follower: Arbitrary.all({ after: Schedules.time, pace: of(Schema.Literals([0, 0, 30])) })
})
type Command = typeof command extends Arbitrary.Arbitrary<infer A> ? A : never

const tenant = Arbitrary.all({
  commands: Arbitrary.array(command, { minLength: 1, maxLength: 3 }),
  pauses: Schedules.pauses
})

const disks = {
  working: LogStore.layerMemory,
  slow: storeWith((file) => ({
    write: (...args) => Effect.delay(file.write(...args), 7),
    read: (...args) => Effect.delay(file.read(...args), 3)
  })),
  failed: Layer.succeed(LogStore, { open: new LogStoreError({ message: "no space" }) }),
  off: Layer.empty
}

const limits = {
  minWait: 50,
  writeWait: 50,
  execWait: 50,
  minPollWait: 100,
  pollWait: 100,
  replyBytes: CAPACITY,
  transcriptBytes: CAPACITY,
  logBytes: 32_000,
  subscriberBytes: 1e6,
  totalLogBytes: 60_000,
  finishedSessions: 1
}

/** Checks a command's replies, in order, and gives how many bytes they returned or counted. */
const accountFor = (mark: number, replies: ReadonlyArray<Reply>) => {
  let offset = 0
  for (const { output, omitted } of replies) {
    const head = omitted === 0 ? output : output.subarray(0, CAPACITY / 2)
    const tail = omitted === 0 ? new Uint8Array(0) : output.subarray(-CAPACITY / 2)
    const marker = omitted === 0 ? "" : `\n... ${omitted} bytes omitted ...\n`
    const expected = [
      contentOf(mark, offset, head.length),
      Buffer.from(marker),
      contentOf(mark, offset + head.length + omitted, tail.length)
    ]
    assert.isTrue(Bytes.Equivalence(output, Bytes.concat(expected)), `the reply at byte ${offset}`)
    offset += head.length + omitted + tail.length
  }
  return offset
}

const checkChunks = (mark: number, chunks: ReadonlyArray<OutputChunk>) => {
  let end = 0
  for (const { offset, bytes } of chunks) {
    assert.isAtLeast(offset, end)
    assert.isTrue(Bytes.Equivalence(bytes, contentOf(mark, offset, bytes.length)), `the chunk at byte ${offset}`)
    end = offset + bytes.length
  }
  return end
}

property(
  "every byte is returned or counted exactly once, and nothing crosses tenants",
  {
    tenants: Arbitrary.array(tenant, { minLength: 2, maxLength: 2 }),
    disk: Schema.Literals(["working", "slow", "failed", "off"]),
    memoryBytes: Schema.Literals([12_000, 100_000, 1e9]),
    maxOps: Schema.Literals([5, 11, 40, 2048])
  },
  ({ tenants, disk, memoryBytes, maxOps }) => {
    const plans = tenants.flatMap(({ commands }) => commands)
    const script: Script = Effect.fnUntraced(function* ({ emit, request }) {
      const mark = Number(request.command)
      let printed = 0
      for (const { after, size } of plans[mark]?.chunks ?? []) {
        yield* Effect.delay(emit(contentOf(mark, printed, size)), after)
        printed += size
      }
    })

    const runTenant = Effect.fnUntraced(function* ({ commands, pauses }: (typeof tenants)[number], index: number) {
      const scope = yield* Scope.make()
      const { shell, pause } = yield* ShellHost.use((host) => Scope.provide(host.open(`tenant ${index}`), scope))
      const marks = new Map<number, number>()
      const events = yield* Effect.forkChild(Stream.runCollect(yield* shell.events()))
      for (const { at: time, length } of pauses) {
        yield* at(time, Effect.provideService(Pause.during(Effect.sleep(length)), Pause, pause))
      }

      const runCommand = Effect.fnUntraced(function* (plan: Command) {
        const mark = plans.indexOf(plan)
        const total = plan.chunks.reduce((sum, { size }) => sum + size, 0)
        // With no disk, the other tenant's unread output may fill the memory for a while.
        const first = yield* Effect.eventually(Effect.delay(shell.exec({ cmd: String(mark), stdin: true }), 1))
        const { id } = first
        const replies = [first]
        marks.set(id, mark)

        const chunks = Stream.tap(shell.follow(id), () => Effect.sleep(plan.follower.pace))
        const follower = yield* at(plan.follower.after, Effect.option(Stream.runCollect(chunks)))
        for (const { after, kind, interruptAfter, turns } of plan.calls) {
          yield* Effect.sleep(after)
          const call = yield* Effect.forkChild(kind === "poll" ? shell.poll(id) : shell.write(id, { input: "x" }))
          yield* Effect.timeoutOption(Fiber.await(call), interruptAfter)
          yield* Effect.replicateEffect(Effect.yieldNow, turns)
          yield* Fiber.interrupt(call)
          const exit = yield* Fiber.await(call)
          if (Exit.isSuccess(exit)) replies.push(exit.value)
        }
        while (replies.at(-1)?.status._tag === "Running") replies.push(yield* shell.poll(id))
        assert.strictEqual(accountFor(mark, replies), total)
        return { follower, mark, total }
      })

      // Each command pushes out an earlier one, whose follower may still be reading.
      for (const { follower, mark, total } of yield* Effect.forEach(commands, runCommand)) {
        const followed = yield* Fiber.join(follower)
        if (followed._tag === "Some") assert.strictEqual(checkChunks(mark, followed.value), total)
      }
      assert.isTrue((yield* shell.list).every(({ id }) => marks.has(id)))

      yield* Scope.close(scope, Exit.void)
      const own = yield* Fiber.join(events)
      assert.sameMembers(
        own.flatMap(({ _tag, id }) => (_tag === "End" ? [id] : [])),
        [...marks.keys()]
      )
      for (const [id, mark] of marks) {
        checkChunks(
          mark,
          own.flatMap((event) => (event._tag === "Delta" && event.id === id ? [event] : []))
        )
      }
      assert.isTrue(own.every(({ id }) => marks.has(id)))
    }, Effect.scoped)

    return Effect.forEach(tenants, runTenant, { concurrency: 2 }).pipe(
      Effect.provide(TestShell.layerHost(script, { limits: { ...limits, memoryBytes }, logStore: disks[disk] })),
      Effect.provideService(Scheduler.MaxOpsBeforeYield, maxOps),
      Random.withSeed(1),
      TestShell.run
    )
  },
  150
)
