import * as Effect from "effect/Effect"
import * as FiberHandle from "effect/FiberHandle"
import * as Queue from "effect/Queue"
import type * as Scope from "effect/Scope"
import type { ProcessInput } from "../../ProcessBackend.ts"

/** Input on its way to a program that may be slow to take it. Calls add to it and never wait for it. */
export interface InputQueue {
  /** Bytes not yet taken. */
  readonly queued: () => number
  /** Nothing is on its way, not even an EOF. */
  readonly isIdle: () => boolean
  readonly send: (item: Uint8Array | "eof") => void
  /** Gives up on all that is queued. */
  readonly discard: Effect.Effect<void>
  /** Bytes given up on since the last time that this was asked. */
  readonly takeDropped: () => number
}

export const makeInputQueue = Effect.fnUntraced(function* (
  input: ProcessInput
): Effect.fn.Return<InputQueue, never, Scope.Scope> {
  const items = yield* Queue.unbounded<Uint8Array | "eof">()
  const writer = yield* FiberHandle.make<never, never>()
  let unfinished = 0
  let queued = 0
  let dropped = 0

  const write = Effect.fnUntraced(function* (bytes: Uint8Array) {
    let left = bytes.length
    yield* input.write(bytes, (count) => {
      left -= count
      queued -= count
    })
    queued -= left
    dropped += left
  })

  const start = Queue.take(items).pipe(
    Effect.flatMap((item) => (item === "eof" ? input.end : write(item))),
    Effect.map(() => unfinished--),
    Effect.forever({ disableYield: true }),
    FiberHandle.run(writer)
  )
  yield* start

  return {
    queued: () => queued,
    isIdle: () => unfinished === 0,
    send: (item) => {
      unfinished++
      if (item !== "eof") queued += item.length
      Queue.offerUnsafe(items, item)
    },
    discard: Effect.gen(function* () {
      yield* FiberHandle.clear(writer)
      yield* Queue.clear(items)
      dropped += queued
      queued = unfinished = 0
      yield* start
    }).pipe(Effect.uninterruptible),
    takeDropped: () => {
      const count = dropped
      dropped = 0
      return count
    }
  }
})
