import * as Effect from "effect/Effect"
import { realSleep } from "../os/time.ts"
import type { Tree } from "./Tree.ts"

/** Milliseconds between looks at a dying tree grow to this. */
const MAX_POLL = 50

/** How long SIGKILL is given to work. */
const KILL_PATIENCE = 3000

export interface Pacing {
  /** Brings the tree up to date. */
  readonly refresh: Effect.Effect<void>
  /** Signals one tree at a time, so that a thousand exits do not all come at once. */
  readonly inTurn: (signal: () => void) => Effect.Effect<void>
}

/**
 * Sends `signal`, and SIGKILL after `grace`. Gives the ids of any survivors.
 * The grace begins when `beforeGrace` has completed.
 */
export const terminateTree = Effect.fnUntraced(function* (
  tree: Tree,
  { refresh, inTurn }: Pacing,
  signal: NodeJS.Signals,
  grace: number,
  beforeGrace: Effect.Effect<unknown> = Effect.void
): Effect.fn.Return<ReadonlyArray<number>> {
  const awaitEmpty = Effect.fnUntraced(function* (patience: number, eachLook: () => void) {
    const deadline = performance.now() + patience
    for (let poll = 1; !tree.isEmpty && performance.now() < deadline; poll = Math.min(MAX_POLL, poll * 2)) {
      eachLook()
      yield* realSleep(Math.max(1, Math.min(poll, deadline - performance.now())))
      yield* refresh
    }
  })

  if (tree.isEmpty) return []
  yield* refresh
  yield* inTurn(() => {
    tree.signal(signal)
    // A stopped process would not act on it.
    if (signal !== "SIGSTOP" && signal !== "SIGTSTP") tree.signal("SIGCONT")
  })
  yield* beforeGrace
  yield* awaitEmpty(grace, () => signal === "SIGTERM" && tree.hangUpIdleShells())
  yield* awaitEmpty(KILL_PATIENCE, () => tree.signal("SIGKILL"))
  return tree.survivors
})
