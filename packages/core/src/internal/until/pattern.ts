import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import * as ScopedRef from "effect/ScopedRef"
import { everythingFrom } from "../output/Claim.ts"
import { makeCursor } from "../output/Cursor.ts"
import { timer } from "../runtime/clock.ts"
import { runInSlices, type Work } from "../runtime/slices.ts"
import type { Pattern } from "../text/Pattern.ts"
import { RunningSearch } from "./RunningSearch.ts"
import type { ReadResult, StartWatch } from "./Watch.ts"

/** A match that needs the output to end where it does, as `1$` does in "1" of "10", holds after this much silence. */
const CONFIRM = 10

/** So few bytes are searched in one step, with no need to hold the output back. */
const QUICK_BYTES = 2048

/**
 * Searches what is unread, and then all that comes, a slice at a time. While the search is behind, the process's
 * output is held back, so no flood can carry a match past it, and no pattern can block the host.
 */
export const watchPattern = (pattern: Pattern): StartWatch =>
  Effect.fnUntraced(function* ({ output, unread, flow }) {
    // It closes at the match: a pause can keep the call waiting long after that.
    const searching = yield* Scope.fork(yield* Effect.scope)
    const cursor = yield* Scope.provide(
      makeCursor(output, () => unread.offset, everythingFrom),
      searching
    )
    const isHolding = yield* Scope.provide(
      ScopedRef.make(() => false),
      searching
    )
    let search = RunningSearch.after(unread.cleaner, pattern)

    const setHolding = (holds: boolean): Effect.Effect<void> =>
      holds === ScopedRef.getUnsafe(isHolding)
        ? Effect.void
        : ScopedRef.set(isHolding, Effect.as(holds ? flow.hold : Effect.void, holds))

    const searchSlice = Effect.fnUntraced(function* (end: number) {
      const work: Array<Work> = []
      yield* cursor.advance(end, (bytes, offset) => {
        if (offset > cursor.offset) search = search.afterGap()
        const slice = bytes.subarray(0, pattern.slice)
        work.push(search.feed(slice))
        return slice.length
      })
      yield* Effect.forEach(work, runInSlices)
    })

    const read = Effect.fnUntraced(function* (end: number): Effect.fn.Return<ReadResult> {
      if (search.state !== "match" && cursor.offset < end) {
        if (end - cursor.offset > QUICK_BYTES) yield* setHolding(true)
        yield* searchSlice(end)
      }
      if (search.state === "match") {
        yield* Scope.close(searching, Exit.void)
        return { offset: end, reason: "pattern" }
      }
      const isBehind = cursor.offset < end
      yield* setHolding(isBehind)
      if (isBehind) yield* Effect.yieldNow
      return { offset: cursor.offset }
    })

    const inSilence = Effect.suspend(() => (search.state === "none" ? Effect.never : timer(CONFIRM)))
    return { read, inSilence: Effect.as(inSilence, "pattern") }
  })
