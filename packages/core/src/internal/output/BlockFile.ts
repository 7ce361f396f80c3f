import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Scope from "effect/Scope"
import { type LogFile, type LogStore, LogStoreError } from "../../LogStore.ts"
import { causeMessage } from "../runtime/callbacks.ts"
import { timer } from "../runtime/clock.ts"
import { isClosing } from "../runtime/scopes.ts"

export const TOO_SLOW = "the disk is too slow"

/** The bytes of disk that a host's files may still take. */
export class DiskQuota {
  #free: number

  constructor(total: number) {
    this.#free = total
  }

  get free(): number {
    return this.#free
  }

  take(bytes: number): boolean {
    if (bytes > this.#free) return false
    this.#free -= bytes
    return true
  }

  give(bytes: number): void {
    this.#free += bytes
  }
}

/** A file with a slot for each block. Once a write has hung, all writes fail with `TOO_SLOW`, and likewise for reads. */
export interface BlockFile {
  /** The position of an empty slot of this length, unless the file would have to grow past the quota. */
  readonly takeSlot: (length: number) => number | undefined
  readonly freeSlot: (position: number, length: number) => void
  readonly hasFreeSlot: (length: number) => boolean
  readonly write: LogFile["write"]
  readonly read: LogFile["read"]
  /** Removes the file, and gives its size back to the quota. */
  readonly close: Effect.Effect<void>
}

export const makeBlockFile = Effect.fnUntraced(function* (
  store: LogStore["Service"],
  quota: DiskQuota,
  grace: number
): Effect.fn.Return<BlockFile> {
  const scope = yield* Scope.make()
  const opening = yield* Effect.forkIn(Scope.provide(store.open, scope), scope, { startImmediately: true })
  /** By length. Nearly all blocks are full ones, so slots are reused without being split or joined. */
  const freeSlots = new Map<number, Array<number>>()
  let size = 0
  yield* Scope.addFinalizer(
    scope,
    Effect.sync(() => quota.give(size))
  )

  const grow = (length: number): number | undefined => {
    if (isClosing(scope) || !quota.take(length)) return undefined
    size += length
    return size - length
  }

  const use = <A>(operation: (file: LogFile) => Effect.Effect<A, LogStoreError>): Effect.Effect<A, LogStoreError> =>
    Effect.catchCause(
      Effect.flatMap(Fiber.join(opening), operation),
      (cause) => new LogStoreError({ message: causeMessage(cause) })
    )
  // Apart, because what was written before a write hung can still be read.
  const writing = yield* makeBreaker(grace)
  const reading = yield* makeBreaker(grace)

  return {
    takeSlot: (length) => freeSlots.get(length)?.pop() ?? grow(length),
    freeSlot: (position, length) => {
      const positions = freeSlots.get(length) ?? []
      positions.push(position)
      freeSlots.set(length, positions)
    },
    hasFreeSlot: (length) => (freeSlots.get(length)?.length ?? 0) > 0,
    write: (position, bytes) => writing(use((file) => file.write(position, bytes))),
    read: (position, length) => reading(use((file) => file.read(position, length))),
    close: Scope.close(scope, Exit.void)
  }
})

type Breaker = <A>(operation: Effect.Effect<A, LogStoreError>) => Effect.Effect<A, LogStoreError>

/** Once one of its operations has outlasted `grace`, that and all others fail. */
const makeBreaker = Effect.fnUntraced(function* (grace: number): Effect.fn.Return<Breaker> {
  const hung = yield* Deferred.make<never, LogStoreError>()
  const giveUp = Effect.andThen(Deferred.fail(hung, new LogStoreError({ message: TOO_SLOW })), Deferred.await(hung))
  return (operation) => Effect.raceAllFirst([Deferred.await(hung), operation, Effect.andThen(timer(grace), giveUp)])
})
