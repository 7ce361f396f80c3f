import type { Dropped } from "../../Log.ts"
import { Ring } from "../output/Ring.ts"
import { advance, type Position } from "./newlines.ts"

const MAX_SEGMENT_BYTES = 1024 * 1024

/** Full segments that may wait in memory for the store. */
export const MAX_UNSTORED = 16

/** Even when the store cannot keep up, so many segments of the start stay. */
const MIN_HEAD = 4

const OVER_QUOTA = "the output is over the log's quota"

export interface Segment {
  readonly start: Position
  readonly end: Position
  /** The bytes, until they are stored. */
  memory: Ring | undefined
  /** Its place in the file, from the moment that writing begins. */
  slot: number | undefined
  dropped: boolean
}

/** One session's output, cut into equal segments. This decides which of them are kept; it does no I/O. */
export class Segments {
  readonly size: number
  /** Full segments, in order. Where one does not start at the end of the last, output was dropped. */
  readonly kept: Array<Segment> = []
  readonly freeSlots: Array<number> = []
  unstored = 0
  dropReason: string | undefined
  /** Why the store takes no more, once it has failed. */
  fault: string | undefined
  readonly #quota: number
  readonly #onFull: () => void
  #open: Ring
  #openStart: Position = { offset: 0, line: 1, column: 0 }
  #end: Position = this.#openStart
  #spare: Array<Ring> = []

  constructor(quota: number, onFull: () => void) {
    this.size = Math.min(MAX_SEGMENT_BYTES, Math.floor(quota / 16))
    this.#quota = quota
    this.#onFull = onFull
    this.#open = new Ring(this.size)
  }

  get overQuota(): boolean {
    return this.#openStart.offset > this.#quota
  }

  append(chunk: Uint8Array): void {
    let rest = chunk
    while (rest.length >= this.size - this.#open.size) {
      const room = this.size - this.#open.size
      this.#fill(rest.subarray(0, room))
      rest = rest.subarray(room)
      this.#seal()
    }
    this.#fill(rest)
  }

  /** The segment being filled, as it is now. */
  open(): Segment {
    return { start: this.#openStart, end: this.#end, memory: this.#open, slot: undefined, dropped: false }
  }

  gaps(): ReadonlyArray<Dropped> {
    const starts = [...this.kept.map((segment) => segment.start), this.#openStart]
    return starts.flatMap((to, index) => {
      const from = this.kept[index - 1]?.end ?? { offset: 0, line: 1 }
      const toLine = to.column === 0 ? to.line - 1 : to.line
      return to.offset > from.offset ? [{ fromLine: from.line, toLine, bytes: to.offset - from.offset }] : []
    })
  }

  /** The store has the segment now, so its memory is free. */
  stored(segment: Segment): void {
    this.#release(segment)
    if (segment.dropped && segment.slot !== undefined) this.freeSlots.push(segment.slot)
  }

  /** Frees the memory that was being kept for reuse. */
  shrink(): void {
    this.#spare = []
  }

  drop(segments: ReadonlyArray<Segment>, reason: string): void {
    for (const segment of segments) {
      this.kept.splice(this.kept.indexOf(segment), 1)
      this.dropReason ??= reason
      segment.dropped = true
      // One that is being written keeps its memory and its slot until `stored`.
      if (segment.slot === undefined) this.#release(segment)
      else if (segment.memory === undefined) this.freeSlots.push(segment.slot)
    }
  }

  // Lines are counted now, while the bytes are still in the processor's cache.
  #fill(bytes: Uint8Array): void {
    this.#open.append(bytes)
    this.#end = advance(this.#end, bytes)
  }

  #seal(): void {
    const segment = this.open()
    this.kept.push(segment)
    this.unstored++
    this.#makeRoom()
    this.#open = this.#spare.pop() ?? new Ring(this.size, this.size)
    this.#openStart = segment.end
    this.#onFull()
  }

  #makeRoom(): void {
    const most = Math.floor(this.#quota / this.size)
    const head = Math.floor(most / 2)
    if (this.kept.length > most) this.drop(this.kept.slice(head, head + 1), OVER_QUOTA)
    if (this.unstored <= MAX_UNSTORED) return
    const oldest = this.kept.findIndex((segment, index) => index >= MIN_HEAD && segment.slot === undefined)
    // Past the quota, what lies between the head and this segment is no longer "the most recent output".
    const from = this.overQuota ? Math.min(head, oldest) : oldest
    this.drop(this.kept.slice(from, oldest + 1), this.fault ?? (this.overQuota ? OVER_QUOTA : "the disk is too slow"))
  }

  #release(segment: Segment): void {
    if (segment.memory === undefined) return
    segment.memory.clear()
    this.#spare.push(segment.memory)
    segment.memory = undefined
    this.unstored--
  }
}

/** A segment's ring never wraps, so its first part is all of it. */
export const contents = (ring: Ring): Uint8Array => ring.parts()[0] ?? new Uint8Array(0)
