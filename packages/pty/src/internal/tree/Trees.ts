import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { SpawnFailed } from "@unified-exec/core/Errors"
import { closeSync, openSync } from "node:fs"
import { attempt, realSleep } from "../os.ts"
import type { Tracking } from "./Tracking.ts"
import { Census, Tree } from "./Tree.ts"
import { makeWatchdog } from "./watchdog.ts"

const MAX_TREE_ID = 1e8

/** Milliseconds between looks at a dying tree grow to this. */
const MAX_POLL = 50

/** How long SIGKILL is given to work. */
const KILL_PATIENCE = 3000

export interface Trees {
  /** A tree for a command that is about to start. It is forgotten when the scope closes. */
  readonly plant: Effect.Effect<Tree, SpawnFailed, Scope.Scope>
  /** To be called when a tree's `group` may have changed. */
  readonly changed: () => void
  readonly occupied: Effect.Effect<ReadonlySet<number>>
  readonly terminate: (tree: Tree, signal: NodeJS.Signals, grace: number) => Effect.Effect<ReadonlyArray<number>>
}

export const makeTrees = Effect.fnUntraced(function* (
  tracking: Tracking,
  temporaryPrefix: string
): Effect.fn.Return<Trees, never, Scope.Scope> {
  const trees = new Set<Tree>()
  const groups = (): Array<number> => [...trees].flatMap(({ group }) => group ?? [])
  const watchdog = yield* makeWatchdog(tracking.findGroups, temporaryPrefix, groups)
  const changed = tracking.mark === undefined ? watchdog.tellGroups : (): void => {}
  let lastId = 0
  let censuses = 0

  // Killing is the way out of a shortage of descriptors, so one is kept back for reading the process table.
  let reserve = attempt(() => openSync("/dev/null", "r"))
  const releaseReserve = (): void => {
    if (reserve !== undefined) closeSync(reserve)
    reserve = undefined
  }
  yield* Effect.addFinalizer(() => Effect.sync(releaseReserve))

  const takeCensus = (): void => {
    releaseReserve()
    const census = attempt(() => new Census(tracking.table()))
    reserve = attempt(() => openSync("/dev/null", "r"))
    censuses++
    for (const tree of trees) {
      if (census) tree.update(census)
      else tree.lose()
    }
    changed()
  }

  /** Brings all the trees up to date. Fibers that ask in the same turn of the event loop share one census. */
  const refresh = Effect.suspend(() => {
    const before = censuses
    return Effect.map(Effect.yieldNow, () => void (censuses === before && takeCensus()))
  })

  const awaitEmpty = Effect.fnUntraced(function* (tree: Tree, patience: number, eachLook?: () => void) {
    const deadline = performance.now() + patience
    for (let poll = 1; !tree.isEmpty && performance.now() < deadline; poll = Math.min(MAX_POLL, poll * 2)) {
      eachLook?.()
      yield* realSleep(Math.min(poll, deadline - performance.now()))
      yield* refresh
    }
  })

  const terminate: Trees["terminate"] = Effect.fnUntraced(function* (tree, signal, grace) {
    if (tree.isEmpty) return []
    yield* refresh
    tree.signal(signal)
    // A stopped process would not act on it.
    tree.signal("SIGCONT")
    yield* awaitEmpty(tree, grace, () => signal === "SIGTERM" && tree.hangUpIdleShells())
    yield* awaitEmpty(tree, KILL_PATIENCE, () => tree.signal("SIGKILL"))
    return [...new Set([...tree.members.map(({ pid }) => pid), ...(tree.leader === undefined ? [] : [tree.leader])])]
  })

  return {
    plant: Effect.acquireRelease(
      Effect.map(watchdog.ensure, () => {
        const tree = new Tree((lastId = (lastId + 1) % MAX_TREE_ID))
        trees.add(tree)
        return tree
      }),
      (tree) => Effect.sync(() => void (trees.delete(tree) && changed()))
    ),
    changed,
    occupied: Effect.map(refresh, () => new Set([...trees].filter((tree) => !tree.isEmpty).map((tree) => tree.id))),
    terminate
  }
})
