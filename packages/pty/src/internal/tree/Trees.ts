import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import * as Ref from "effect/Ref"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import type { SpawnFailed } from "@unified-exec/core/Errors"
import type { JobSignal } from "@unified-exec/core/Request"
import { libc } from "../os/libc.ts"
import type { Starter } from "../os/Starter.ts"
import { realSleep } from "../os/time.ts"
import { abortJob } from "./abortJob.ts"
import { Census } from "./Census.ts"
import { type Marks, MAX_TREE_ID } from "./marks.ts"
import type { ProcessTable, Row } from "./ProcessTable.ts"
import { type Pacing, terminateTree } from "./terminate.ts"
import { Tree } from "./Tree.ts"
import { makeWatchdog } from "./watchdog.ts"

/** The id of a group that has ended is forgotten within this many milliseconds, long before it can be reused. */
const CHECK_INTERVAL = 1000

/** The kernel takes about this many milliseconds to end a terminal's process. Faster signals would starve the host. */
const SIGNAL_INTERVAL = 1

/** A census counts as recent for this many milliseconds, or for so many times as long as it took. */
const RECENT = { atLeast: 400, timesItsCost: 30 }

/** One command's tree, as the backend needs it. */
export interface TrackedTree {
  readonly id: number
  readonly onStart: (pid: number) => void
  readonly onReaped: () => void
  /** It is known to be, without a new look. */
  readonly isEmpty: () => boolean
  /** Its processes, from a new census. */
  readonly members: Effect.Effect<ReadonlyArray<Row>>
  /** The ids of the command and of its processes in a recent census. Their newest children may be missing. */
  readonly recentPids: Effect.Effect<ReadonlyArray<number>>
  /** Gives the ids of any processes that survived. */
  readonly terminate: (
    signal: NodeJS.Signals,
    grace: number,
    beforeGrace?: Effect.Effect<unknown>
  ) => Effect.Effect<ReadonlyArray<number>>
  /** See `Process`. */
  readonly abortJob: (foregroundGroup: () => number | undefined, signal: JobSignal) => Effect.Effect<void>
  /** Whether the tree may outlive the host. */
  readonly spare: (isSpared: boolean) => void
}

export interface Trees {
  /** A tree for a command that is about to start. It is forgotten when the scope closes. */
  readonly track: Effect.Effect<TrackedTree, SpawnFailed, Scope.Scope>
  readonly occupied: Effect.Effect<ReadonlySet<number>>
}

export const makeTrees = Effect.fnUntraced(function* (
  start: Starter,
  table: ProcessTable,
  marks: Marks | undefined
): Effect.fn.Return<Trees, never, Scope.Scope> {
  // A command is in the host's session for a moment after its fork. Nothing there is ever taken for a relative.
  const hostSession = libc().getsid(0)
  const watchdog = yield* makeWatchdog(start, table.shellFunctions, hostSession)
  const trees = new Set<Tree>()
  const spared = new WeakSet<Tree>()
  const followedIds = (): Set<number> => new Set([...trees].flatMap((tree) => (spared.has(tree) ? [] : [...tree.ids])))
  const spare = (tree: Tree, isSpared: boolean): void => {
    if (marks) watchdog.spare(marks.limitsFor(tree.id).soft, isSpared)
    if (isSpared) spared.add(tree)
    else spared.delete(tree)
    watchdog[isSpared ? "forget" : "follow"](tree.ids)
  }

  /** Spared trees whose scopes have closed. They can still be killed, and so are kept up to date until they are empty. */
  const unowned = new Set<Tree>()
  const forget = (tree: Tree): void => {
    if (spared.has(tree)) spare(tree, false)
    trees.delete(tree)
    unowned.delete(tree)
    watchdog.forget(tree.ids)
  }

  const lastId = yield* Ref.make(0)
  const lastCensus = yield* Ref.make({ beganAt: -Infinity, endedAt: -Infinity })
  const oneCensus = yield* Semaphore.make(1)
  const hasLooseGroups = yield* Latch.make()

  const noteLooseGroups = Effect.sync(() =>
    trees.values().some((tree) => tree.hasLooseGroups) ? hasLooseGroups.openUnsafe() : hasLooseGroups.closeUnsafe()
  )

  const takeCensus = Effect.gen(function* () {
    const beganAt = performance.now()
    const listing = yield* table.read
    const isOutside = ({ session }: Row): boolean => session !== hostSession
    const census = listing && new Census({ ...listing, rows: listing.rows.filter(isOutside) }, beganAt)
    const idsBefore = followedIds()
    for (const tree of trees) {
      if (census) tree.update(census)
      else tree.updateGroups()
    }
    const ids = followedIds()
    watchdog.forget(idsBefore.difference(ids))
    watchdog.follow(ids.difference(idsBefore))
    for (const tree of unowned) if (tree.isEmpty) forget(tree)
    yield* noteLooseGroups
    yield* Ref.set(lastCensus, { beganAt, endedAt: performance.now() })
  })

  /** Brings all the trees up to date. Fibers that ask before a census begins share it. */
  const refresh = Effect.gen(function* () {
    const askedAt = performance.now()
    const unlessDone = Effect.flatMap(Ref.get(lastCensus), ({ beganAt }) =>
      beganAt > askedAt ? Effect.void : takeCensus
    )
    yield* Effect.yieldNow
    yield* oneCensus.withPermit(unlessDone)
  })

  const refreshUnlessRecent = Effect.flatMap(Ref.get(lastCensus), ({ beganAt, endedAt }) =>
    performance.now() - endedAt < Math.max(RECENT.atLeast, RECENT.timesItsCost * (endedAt - beganAt))
      ? Effect.void
      : refresh
  )

  // Trees that are ended together share one census before their signals, and one after.
  const inTurn: Pacing["inTurn"] = Effect.fnUntraced(function* (signal) {
    if (performance.now() - (yield* Ref.get(lastCensus)).endedAt > CHECK_INTERVAL) yield* takeCensus
    signal()
    yield* realSleep(SIGNAL_INTERVAL)
  }, oneCensus.withPermits(1))

  const forgetEndedGroups = Effect.gen(function* () {
    yield* hasLooseGroups.await
    yield* realSleep(CHECK_INTERVAL, { keepsHostAlive: false })
    const checks = [...trees].map((tree) => tree.checkGroups())
    yield* checks.includes(false) ? refresh : noteLooseGroups
  })
  yield* Effect.forkScoped(Effect.forever(forgetEndedGroups))

  const track = Effect.gen(function* () {
    yield* watchdog.ensure
    const tree = new Tree(yield* Ref.updateAndGet(lastId, (id) => (id % (MAX_TREE_ID - 1)) + 1))
    yield* Effect.addFinalizer(() =>
      Effect.sync(() => (spared.has(tree) && !tree.isEmpty ? void unowned.add(tree) : forget(tree)))
    )
    trees.add(tree)
    const tracked: TrackedTree = {
      id: tree.id,
      onStart: (pid) => {
        tree.started(pid)
        watchdog.follow([pid])
      },
      onReaped: () => {
        const { ids } = tree
        tree.reaped(table.hasNoneAfter)
        if (tree.isEmpty) watchdog.forget(ids)
        if (!tree.isEmpty) hasLooseGroups.openUnsafe()
        else if (unowned.has(tree)) forget(tree)
      },
      isEmpty: () => tree.isEmpty,
      members: Effect.suspend(() => (tree.isEmpty ? Effect.succeed([]) : Effect.map(refresh, () => tree.members))),
      recentPids: Effect.map(refreshUnlessRecent, () =>
        [tree.leader, ...tree.members.map(({ pid }) => pid)].filter((pid) => pid !== undefined)
      ),
      terminate: (signal, grace, beforeGrace) => terminateTree(tree, { refresh, inTurn }, signal, grace, beforeGrace),
      abortJob: (foregroundGroup, signal) => Effect.map(refresh, () => abortJob(tree, foregroundGroup, signal)),
      spare: (isSpared) => spare(tree, isSpared)
    }
    return tracked
  })

  return {
    track,
    occupied: Effect.map(refresh, () => new Set([...trees].filter((tree) => !tree.isEmpty).map((tree) => tree.id)))
  }
})
