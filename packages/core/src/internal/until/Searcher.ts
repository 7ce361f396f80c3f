import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as ScopedRef from "effect/ScopedRef"
import { everythingFrom } from "../output/Claim.ts"
import { makeCursor } from "../output/Cursor.ts"
import { LF } from "../output/utf8.ts"
import { timer } from "../runtime/clock.ts"
import { runInSlices, type Work } from "../runtime/slices.ts"
import type { Pattern } from "../text/Pattern.ts"
import { RunningSearch, type SearchState } from "./RunningSearch.ts"
import type { LastInput, Watched } from "./Watch.ts"

/** A match that more output could undo, as "0" undoes `1$`, holds after this much silence. */
const CONFIRM: Readonly<Record<SearchState, number>> = {
  none: Infinity,
  match: 0,
  "match if it ends here": 10,
  "match if it is no echo": 250
}

/** So few bytes are searched in one step, with no need to hold the output back. */
const QUICK_BYTES = 2048

/**
 * Searches a session's output, a slice at a time. While it is behind, the process's output is held back, so no flood
 * can carry a match past it, and no pattern can block the host.
 */
export interface Searcher {
  /** It has searched the bytes before this. */
  readonly offset: () => number
  readonly search: () => Pick<RunningSearch, "state" | "matchingLines">
  /** Searches one slice of what lies before `end`. With `byLines`, the slice ends with a line if it can. */
  readonly step: (end: number, options?: { readonly byLines: boolean }) => Effect.Effect<void>
  /** Completes if there is a match, once the silence has lasted long enough to confirm it. */
  readonly confirmed: Effect.Effect<void>
  /** The last slice did not end its line. */
  readonly isInsideLine: () => boolean
  /** Leaves the match behind, with the rest of its line. */
  readonly restart: () => void
}

export const makeSearcher = Effect.fnUntraced(function* (
  { output, reported, flow, terminal }: Omit<Watched, "clock">,
  pattern: Pattern
): Effect.fn.Return<Searcher, never, Scope.Scope> {
  const cursor = yield* makeCursor(output, () => reported.offset, everythingFrom)
  const isHolding = yield* ScopedRef.make(() => false)
  let search = RunningSearch.after(reported.cleaner, pattern)
  let echoed: LastInput | undefined
  let insideLine = false
  let skipsLine = false

  const setHolding = (holds: boolean): Effect.Effect<void> =>
    holds === ScopedRef.getUnsafe(isHolding)
      ? Effect.void
      : ScopedRef.set(isHolding, Effect.as(holds ? flow.hold : Effect.void, holds))

  /** Where the next slice must end, so that an echo is looked for from just where it can begin. */
  const beforeEcho = (end: number): number => {
    const input = terminal?.lastInput()
    if (input === undefined || input === echoed || input.offset < cursor.offset) return end
    if (input.offset > cursor.offset) return Math.min(end, input.offset)
    echoed = input
    search.expectEcho(input.echo)
    return end
  }

  const step: Searcher["step"] = Effect.fnUntraced(function* (end, options) {
    if (end - cursor.offset > QUICK_BYTES) yield* setHolding(true)
    const work: Array<Work> = []
    yield* cursor.advance(beforeEcho(end), (bytes, offset) => {
      if (offset > cursor.offset) search = search.restart({ insideLine: true })
      if (skipsLine) {
        skipsLine = insideLine = !bytes.includes(LF)
        return bytes.indexOf(LF) + 1 || bytes.length
      }
      const most = bytes.subarray(0, pattern.slice)
      const slice = options?.byLines ? most.subarray(0, most.lastIndexOf(LF) + 1 || most.length) : most
      insideLine = slice.at(-1) !== LF
      work.push(search.feed(slice))
      return slice.length
    })
    yield* Effect.forEach(work, runInSlices)
    yield* setHolding(cursor.offset < output.end)
  })

  return {
    offset: () => cursor.offset,
    search: () => search,
    step,
    confirmed: Effect.suspend(() => (search.state === "none" ? Effect.never : timer(CONFIRM[search.state]))),
    isInsideLine: () => insideLine,
    restart: () => {
      search = search.restart({ insideLine: false })
      skipsLine = insideLine
    }
  }
})
