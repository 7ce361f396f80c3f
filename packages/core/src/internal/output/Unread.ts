import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import { type Excerpt, HeadTail } from "./HeadTail.ts"
import { boundaryBefore } from "./utf8.ts"

/**
 * A session's output that no reply has returned. The reply under construction lives here too, not in the call,
 * so a call that is interrupted leaves what it drained to the next one.
 */
export class Unread {
  /** All the bytes that the session has printed. */
  total = 0
  readonly #capacity: number
  readonly #taps = new Set<(chunk: Uint8Array) => void>()
  #fresh: HeadTail
  #reply: HeadTail
  #arrival: Deferred.Deferred<void> | undefined

  constructor(capacity: number) {
    this.#capacity = capacity
    this.#fresh = new HeadTail(capacity)
    this.#reply = new HeadTail(capacity)
  }

  get size(): number {
    return this.#reply.total + this.#fresh.total
  }

  append(chunk: Uint8Array): void {
    this.total += chunk.length
    this.#fresh.append(chunk)
    for (const tap of this.#taps) tap(chunk)
    const arrival = this.#arrival
    this.#arrival = undefined
    if (arrival !== undefined) Deferred.doneUnsafe(arrival, Effect.void)
  }

  /**
   * Takes hold of the next arrival now, so that none is missed before the result is awaited. The waiter then lets
   * the backend finish its burst: a flood wakes it once a turn of the event loop, not once a chunk.
   */
  nextArrival(): Effect.Effect<void> {
    this.#arrival ??= Deferred.makeUnsafe()
    return Effect.andThen(Deferred.await(this.#arrival), Effect.yieldNow)
  }

  /** Moves fresh output into the reply, and tells whether there was any. */
  drain(): boolean {
    if (this.#fresh.total === 0) return false
    this.#reply.merge(this.#fresh)
    return true
  }

  /** Shows `tap` every later chunk, until the returned function is called. */
  tap(tap: (chunk: Uint8Array) => void): () => void {
    this.#taps.add(tap)
    return () => this.#taps.delete(tap)
  }

  peek(): Excerpt {
    this.drain()
    return this.#reply.excerpt()
  }

  /** Hands over what has been drained, and frees the storage. Unless it is the last, half a character stays for the next one. */
  take(isLast: boolean): Excerpt {
    const excerpt = this.#reply.excerpt()
    const side = excerpt.omitted === 0 ? "head" : "tail"
    const end = isLast ? excerpt[side].length : boundaryBefore(excerpt[side])
    if (this.#fresh.total === 0) this.#fresh = new HeadTail(this.#capacity)
    this.#reply = new HeadTail(this.#capacity)
    this.#reply.append(excerpt[side].subarray(end))
    return { ...excerpt, [side]: excerpt[side].subarray(0, end) }
  }
}
