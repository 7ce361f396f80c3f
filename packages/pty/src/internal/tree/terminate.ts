import * as Effect from "effect/Effect"
import { sendSignal } from "../os/signals.ts"
import { realSleep } from "../os/time.ts"
import type { Row } from "./ProcessTable.ts"
import { type SuspendedShell, suspendShell } from "./suspendShells.ts"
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
 * Sends `signal`, and SIGKILL after `grace`. Gives the ids of any survivors. No shell starts another command meanwhile.
 * With `beforeGrace`, the command ends in its own time, and the grace begins when that has completed.
 */
export const terminateTree = Effect.fnUntraced(function* (
  tree: Tree,
  { refresh, inTurn }: Pacing,
  signal: NodeJS.Signals,
  grace: number,
  beforeGrace?: Effect.Effect<unknown>
): Effect.fn.Return<ReadonlyArray<number>> {
  const awaitEmpty = Effect.fnUntraced(function* (patience: number, eachLook: () => void) {
    const deadline = performance.now() + patience
    for (let poll = 1; !tree.isEmpty && performance.now() < deadline; poll = Math.min(MAX_POLL, poll * 2)) {
      eachLook()
      yield* realSleep(Math.max(1, Math.min(poll, deadline - performance.now())))
      yield* refresh
    }
  })

  const suspended = new Map<number, SuspendedShell>()
  const suspend = (row: Row): boolean => {
    const shell = suspendShell(row, tree.members, signal)
    if (shell !== undefined) suspended.set(row.pid, shell)
    return shell?.diesOfSignal === true
  }
  // A program whose parent has died is still in its shell's session.
  const endIdleShells = (): void => {
    const busy = new Set(
      tree.members.flatMap(({ pid, parent, session }) => (pid === session ? parent : [parent, session]))
    )
    for (const { pid, started } of tree.members) {
      const shell = suspended.get(pid)
      if (shell?.started !== started || busy.has(pid)) continue
      for (const last of shell.lastSignals) sendSignal(pid, last)
      // Another would cut its exit trap short.
      suspended.delete(pid)
    }
  }
  // A stopped process would not act on the signal.
  const resumeOthers = (): void => {
    if (suspended.size === 0) tree.signal("SIGCONT")
    else for (const { pid } of tree.members) if (!suspended.has(pid)) sendSignal(pid, "SIGCONT")
  }

  if (tree.isEmpty) return []
  yield* refresh
  yield* inTurn(() => {
    const endsInOwnTime = beforeGrace !== undefined
    tree.signal(signal, endsInOwnTime || signal === "SIGKILL" ? undefined : suspend)
    if (signal !== "SIGSTOP" && signal !== "SIGTSTP") resumeOthers()
  })
  yield* beforeGrace ?? Effect.void
  yield* awaitEmpty(grace, endIdleShells)
  yield* awaitEmpty(KILL_PATIENCE, () => tree.signal("SIGKILL"))
  return tree.survivors
})
