import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import type { OutputChunk } from "../../OutputChunk.ts"
import { backlogFrom } from "./Claim.ts"
import { makeCursor } from "./Cursor.ts"
import type { Output } from "./Output.ts"

export interface Following {
  readonly from: number
  /** How much the store should try to keep for a follower that is behind, beyond what it keeps anyway. */
  readonly backlog: number
  /** Completes when no more output will come. */
  readonly closed: Effect.Effect<void>
}

/** Replays the output from an offset, and then follows it. It never slows the process. */
export const follow = Effect.fnUntraced(function* (
  output: Output,
  { from, backlog, closed }: Following
): Effect.fn.Return<Stream.Stream<OutputChunk>, never, Scope.Scope> {
  const cursor = yield* makeCursor(
    output,
    () => from,
    (offset) => backlogFrom(offset, backlog)
  )

  const pull = Effect.gen(function* () {
    // A replay from memory would otherwise never give the event loop a turn.
    yield* cursor.offset < output.end ? Effect.yieldNow : Effect.raceAll([output.beyond(cursor.offset), closed])
    if (cursor.offset === output.end) return yield* Cause.done()
    // A gap at the very end shows as an empty chunk.
    const chunk = yield* output.read(cursor.offset, ({ start, bytes }): OutputChunk => {
      const offset = Math.max(cursor.offset, start.offset)
      return { offset, bytes: new Uint8Array(bytes.subarray(offset - start.offset)) }
    })
    cursor.moveTo(chunk.offset + chunk.bytes.length)
    return [chunk] as const
  })
  return Stream.fromPull(Effect.succeed(pull))
})
