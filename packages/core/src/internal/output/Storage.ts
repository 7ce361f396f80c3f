import * as Effect from "effect/Effect"
import * as Iterable from "effect/Iterable"
import * as Queue from "effect/Queue"
import type * as Scope from "effect/Scope"
import type { LogStore } from "../../LogStore.ts"
import { forkNow } from "../runtime/fibers.ts"
import { Notifier } from "../runtime/Notifier.ts"
import type { Blocks } from "./Blocks.ts"
import { Priority } from "./Claim.ts"
import { type DiskLimits, makeDisk, OVER_TOTAL, type Placed } from "./Disk.ts"
import { BATCH_BLOCKS, Memory } from "./Memory.ts"

const FORGOTTEN = "the session has been forgotten"

export interface StorageLimits extends DiskLimits {
  readonly memoryBytes: number
}

/** The memory and the disk that the output of all a host's sessions shares. One fiber keeps both within budget. */
export interface Storage {
  readonly memory: Memory
  readonly keepsLogs: boolean
  readonly add: (owner: Blocks) => void
  /** Asks for a look at what this session could move out of memory. */
  readonly review: (owner: Blocks) => void
  readonly retire: (owner: Blocks) => void
  readonly remove: (owner: Blocks) => Effect.Effect<void>
  readonly isFull: () => boolean
  /** Completes when memory is no longer full, or when nothing more can be done about that. */
  readonly relieved: Effect.Effect<void>
  /** Whether output that can be neither moved nor dropped takes the whole budget. */
  readonly isExhausted: Effect.Effect<boolean>
}

export const makeStorage = Effect.fnUntraced(function* (
  store: LogStore["Service"] | undefined,
  limits: StorageLimits
): Effect.fn.Return<Storage, never, Scope.Scope> {
  const memory = new Memory()
  const disk = store && makeDisk(store, limits)
  const running = new Set<Blocks>()
  /** In the order in which they ended. */
  const finished = new Set<Blocks>()
  const reviews = yield* Queue.unbounded<Blocks | undefined>()
  const relief = new Notifier()

  // The rest is for what is under way: output that comes during a write, and replies until they are collected.
  const excess = (): number => memory.used - limits.memoryBytes / 3
  const isFull = (): boolean => excess() > 0
  const all = (): Array<Blocks> => [...finished, ...running]

  /** Blocks in the order in which they should leave memory, up to a priority. */
  function* leastNeeded(highest: Priority, include: (owner: Blocks) => boolean): Generator<Placed> {
    for (const owner of largestFirst(finished, include)) yield* residentIn(owner, highest)
    for (const owner of largestFirst(running, include)) yield* residentIn(owner, Priority.Optional)
    for (const owner of largestFirst(all(), include)) {
      owner.sealEarly()
      yield* residentIn(owner, highest)
    }
  }

  const isWritable = (owner: Blocks): boolean => disk !== undefined && disk.faultOf(owner) === undefined

  /** The start of a log is written at once. Its end may soon give way to newer output, so it waits for a shortage. */
  const dueIn = (owner: Blocks): Array<Placed> =>
    isWritable(owner) ? owner.logStartInMemory().map((block) => ({ owner, block })) : []

  const nextBatch = (reviewed: ReadonlyArray<Blocks>): ReadonlyArray<Placed> =>
    isFull()
      ? takeBytes(leastNeeded(Priority.Required, isWritable), excess())
      : reviewed.flatMap(dueIn).slice(0, BATCH_BLOCKS)

  const dropWhileFull = (): void => {
    for (const highest of [Priority.Optional, Priority.Wanted]) {
      if (!isFull()) return
      for (const { owner, block } of leastNeeded(highest, () => true)) {
        owner.drop(block, disk?.faultOf(owner) ?? OVER_TOTAL)
        if (!isFull()) return
      }
    }
  }

  const tidy = Effect.gen(function* () {
    const reviewed = [...new Set(yield* Queue.takeAll(reviews))].filter((owner) => owner !== undefined)
    while (disk !== undefined && (yield* disk.write(nextBatch(reviewed), { finished, all }))) {
      if (!isFull()) relief.notify()
    }
    dropWhileFull()
    relief.notify()
  })
  yield* Effect.addFinalizer(() => Effect.sync(() => relief.notify()))
  yield* Effect.addFinalizer(() => Queue.shutdown(reviews))
  yield* forkNow(Effect.forever(tidy, { disableYield: true }))

  const relieved = Effect.suspend(() =>
    isFull() && Queue.offerUnsafe(reviews, undefined) ? relief.next() : Effect.void
  )
  const review = (owner: Blocks): void => {
    if (isFull() || dueIn(owner).length > 0) Queue.offerUnsafe(reviews, owner)
  }
  const isOverBudget = (): boolean => memory.used > limits.memoryBytes

  return {
    memory,
    keepsLogs: disk !== undefined,
    add: (owner) => void running.add(owner),
    review,
    retire: (owner) => {
      if (running.delete(owner)) finished.add(owner)
      review(owner)
    },
    remove: (owner) =>
      Effect.suspend(() => {
        running.delete(owner)
        finished.delete(owner)
        owner.dropAll(FORGOTTEN)
        return disk?.remove(owner) ?? Effect.void
      }),
    isFull,
    relieved,
    isExhausted: Effect.suspend(() => (isOverBudget() ? Effect.map(relieved, isOverBudget) : Effect.succeed(false)))
  }
})

const largestFirst = (owners: Iterable<Blocks>, include: (owner: Blocks) => boolean): Array<Blocks> =>
  Array.from(Iterable.filter(owners, include), (owner) => ({ owner, size: owner.residentBytes }))
    .toSorted((a, b) => b.size - a.size)
    .map(({ owner }) => owner)

const residentIn = (owner: Blocks, highest: Priority): Array<Placed> =>
  owner.sealed
    .filter((block) => block.place === "Memory" && (owner.priorityOf(block) ?? Priority.Optional) <= highest)
    .map((block) => ({ owner, block }))

/** One batch of different blocks: the first ones that make up `bytes`. */
const takeBytes = (candidates: Iterable<Placed>, bytes: number): ReadonlyArray<Placed> => {
  const batch: Array<Placed> = []
  let total = 0
  for (const candidate of candidates) {
    if (batch.some(({ block }) => block === candidate.block)) continue
    batch.push(candidate)
    total += candidate.block.length
    if (total >= bytes || batch.length === BATCH_BLOCKS) break
  }
  return batch
}
