import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Latch from "effect/Latch"
import * as Scope from "effect/Scope"
import type { LogFile, LogStore } from "../../LogStore.ts"
import { now } from "../time.ts"
import type { LogQuota, Tenant } from "./LogQuota.ts"
import type { Position } from "./newlines.ts"
import { contents, MAX_UNSTORED, type Segment, Segments } from "./Segments.ts"

const WRITES_AT_ONCE = 4

/**
 * A burst is held back so that it gets into the log whole: for so long in all, and only while the store keeps clearing
 * the backlog within `STALL`. After that the log loses output instead.
 */
const PATIENCE = 2000
const STALL = 250

/** Past the quota, most of a flood would be overwritten unread, so writing rests this long between batches. */
const REST_OVER_QUOTA = 50

/** After this long with nothing to write, a burst is over. */
const QUIET = 100

const OVER_TOTAL = "the logs of all sessions are over their quota"

export interface Piece {
  readonly start: Position
  readonly bytes: Uint8Array
}

export interface SessionLog {
  readonly segments: Segments
  /** The kept output from `offset` on, up to the end of a segment, starting earlier or, after a gap, later. */
  readonly pieceAt: (offset: number) => Effect.Effect<Piece>
  /** Moves full segments to the store, for as long as the session exists. */
  readonly run: (holdOutput: Effect.Effect<void, never, Scope.Scope>) => Effect.Effect<void>
  /** From now on the log may be evicted to make room for another. */
  readonly finish: () => void
}

export const makeSessionLog = Effect.fnUntraced(function* (
  store: LogStore["Service"],
  quota: LogQuota,
  limit: number
): Effect.fn.Return<SessionLog, never, Scope.Scope> {
  const fileScope = yield* Scope.fork(yield* Effect.scope)
  const work = Latch.makeUnsafe()
  const congested = Latch.makeUnsafe()
  const relieved = Latch.makeUnsafe()
  const segments = new Segments(limit, () => {
    work.openUnsafe()
    if (segments.unstored >= MAX_UNSTORED / 2 && !segments.overQuota) congested.openUnsafe()
  })
  let file: LogFile | undefined
  let writer: Fiber.Fiber<unknown> | undefined

  const inFile = (): Array<Segment> => segments.kept.filter((segment) => segment.memory === undefined)

  const tenant: Tenant = {
    bytes: 0,
    evict: Effect.gen(function* () {
      if (writer !== undefined) yield* Fiber.interrupt(writer)
      segments.fault = OVER_TOTAL
      segments.drop(inFile(), OVER_TOTAL)
      yield* Scope.close(fileScope, Exit.void)
    })
  }
  yield* Scope.addFinalizer(
    fileScope,
    Effect.sync(() => quota.release(tenant))
  )

  const findSlot = Effect.gen(function* () {
    if (segments.freeSlots.length > 0) return segments.freeSlots.pop()
    if (yield* quota.claim(tenant, segments.size)) return tenant.bytes / segments.size - 1
    const stored = inFile()
    segments.drop(stored.slice(Math.ceil(stored.length / 2)).slice(0, 1), OVER_TOTAL)
    return segments.freeSlots.pop()
  })

  const nextBatch = Effect.gen(function* () {
    const batch: Array<readonly [Segment, slot: number, bytes: Uint8Array]> = []
    while (batch.length < WRITES_AT_ONCE && segments.unstored > batch.length) {
      const slot = yield* findSlot
      const segment = segments.kept.find((candidate) => candidate.slot === undefined)
      if (segment?.memory === undefined) break
      if (slot === undefined && batch.length > 0) break
      if (slot === undefined) segments.drop([segment], OVER_TOTAL)
      else batch.push([segment, (segment.slot = slot), contents(segment.memory)])
    }
    return batch
  })

  const writeAll = Effect.gen(function* () {
    const opened = (file = yield* Scope.provide(store.open, fileScope))
    while (true) {
      yield* Effect.forEach(
        yield* nextBatch,
        ([segment, slot, bytes]) =>
          Effect.map(opened.write(slot * segments.size, bytes), () => segments.stored(segment)),
        { concurrency: "unbounded", discard: true }
      )
      if (segments.unstored <= WRITES_AT_ONCE || segments.overQuota) relieved.openUnsafe()
      if (segments.overQuota) yield* Effect.sleep(REST_OVER_QUOTA)
      if (segments.unstored === 0) work.closeUnsafe()
      yield* Effect.timeoutOrElse(work.await, { duration: QUIET, orElse: () => (segments.shrink(), work.await) })
    }
  }).pipe(
    // What was not stored stays in memory as far as it fits, so a failed store alone loses nothing.
    Effect.catch((error) => Effect.sync(() => (segments.fault = error.message))),
    Effect.ensuring(relieved.open)
  )

  const run = Effect.fnUntraced(function* (holdOutput: Effect.Effect<void, never, Scope.Scope>) {
    yield* work.await
    writer = yield* Effect.forkChild(writeAll, { startImmediately: true })
    for (let patience = PATIENCE; patience > 0;) {
      yield* congested.await
      if (segments.fault !== undefined) break
      relieved.closeUnsafe()
      const began = yield* now
      const relief = yield* Effect.scoped(Effect.andThen(holdOutput, Effect.timeoutOption(relieved.await, STALL)))
      if (relief._tag === "None") break
      congested.closeUnsafe()
      patience -= (yield* now) - began
    }
    yield* Fiber.await(writer)
  })

  const pieceAt = Effect.fnUntraced(function* (offset: number): Effect.fn.Return<Piece> {
    while (true) {
      const segment = segments.kept.find(({ end }) => end.offset > offset) ?? segments.open()
      const { start, memory, slot } = segment
      if (memory !== undefined) return { start, bytes: contents(memory).slice() }
      if (file === undefined || slot === undefined)
        return yield* Effect.die("A segment is neither in memory nor stored")
      const read = yield* Effect.result(file.read(slot * segments.size, segments.size))
      // Dropped meanwhile, its slot may have been written over.
      if (segment.dropped) continue
      if (read._tag === "Success") return { start, bytes: read.success }
      segments.drop([segment], read.failure.message)
    }
  })

  return { segments, pieceAt, run, finish: () => quota.finish(tenant) }
})
