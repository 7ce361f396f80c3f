import { assert, it } from "@effect/vitest"
import type { OutputChunk } from "@unified-exec/core"
import { Effect, Fiber, Layer, Stream } from "effect"
import { at, cmd, exit, forever, lines, now, on, prints, steps, text } from "../support.ts"

const joined = (chunks: ReadonlyArray<OutputChunk>) => chunks.map(({ bytes }) => text(bytes)).join("")

it.effect(
  "replays from an offset, follows past the exit until the close, and consumes nothing",
  on(steps("early", 500, "late", exit(), 5000, "child"), function* (shell) {
    const { id } = yield* shell.exec({ cmd, wait: 250 })
    const seen = yield* shell.follow(id, { from: 2 }).pipe(
      Stream.mapEffect(({ offset, bytes }) => Effect.map(now, (time) => [time, offset, text(bytes)])),
      Stream.runCollect
    )
    assert.deepStrictEqual(seen, [
      [250, 2, "rly"],
      [500, 5, "late"],
      [5500, 9, "child"]
    ])
    assert.strictEqual((yield* shell.poll(id)).text, "latechild")
    assert.isEmpty(yield* Stream.runCollect(shell.follow(id, { from: 14 })))
    assert.include((yield* Effect.flip(Stream.runDrain(shell.follow(id, { from: 15 })))).message, "printed 14 bytes")
  })
)

const output = lines(1, 30_000)
const afterAWhile = (self: Parameters<ReturnType<typeof prints>>[0]) => Effect.delay(prints(output, 15)(self), 300)
const small = { replyBytes: 8, transcriptBytes: 8, logBytes: 1600 }

it.effect(
  "never goes silent, even with no log and more chunks than there are deltas",
  on(
    afterAWhile,
    function* (shell) {
      const chunks = yield* Stream.runCollect(shell.follow((yield* shell.exec({ cmd, wait: 250 })).id))
      assert.isAbove(chunks.length, 100)
      assert.isTrue(joined(chunks) === output)
    },
    { limits: { ...small, deltaCount: 100 }, logStore: Layer.empty }
  )
)

it.effect(
  "a follower that is stuck slows nothing, and sees from the offsets what was dropped",
  on(
    afterAWhile,
    function* (shell) {
      const { id } = yield* shell.exec({ cmd, wait: 250 })
      const slow = Stream.tap(shell.follow(id), ({ offset }) => Effect.sleep(offset === 0 ? 1000 : 0))
      const following = yield* at(0, Stream.runCollect(slow))
      yield* shell.awaitEnd(id)
      assert.strictEqual(yield* now, 300)
      const chunks = yield* Fiber.join(following)
      for (const { offset, bytes } of chunks)
        assert.strictEqual(text(bytes), output.slice(offset, offset + bytes.length))
      assert.isBelow(joined(chunks).length, 20_000)
      assert.isTrue(joined(chunks).endsWith("\n30000\n"))
    },
    { limits: { ...small, subscriberBytes: 2000 } }
  )
)

it.effect(
  "a follower finishes a session that is forgotten meanwhile",
  on(
    { big: prints(output, 1000), quick: steps() },
    function* (shell) {
      const { id } = yield* shell.exec({ cmd: "big" })
      const following = yield* at(0, Stream.runCollect(Stream.tap(shell.follow(id), () => Effect.sleep(10))))
      yield* Effect.delay(shell.exec({ cmd: "quick" }), 5)
      assert.strictEqual((yield* Effect.flip(Effect.delay(shell.poll(id), 1)))._tag, "UnknownSession")
      assert.isTrue(joined(yield* Fiber.join(following)) === output)
    },
    { limits: { ...small, logBytes: 200_000, subscriberBytes: 1, finishedSessions: 1 } }
  )
)

it.effect(
  "ends when the session is killed",
  on(steps("a", forever), function* (shell) {
    const { id } = yield* shell.exec({ cmd, wait: 250 })
    yield* at(100, shell.kill(id))
    assert.deepStrictEqual([joined(yield* Stream.runCollect(shell.follow(id))), yield* now], ["a", 350])
  })
)
