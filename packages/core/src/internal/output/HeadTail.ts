import * as Bytes from "effect/Bytes"
import { Ring } from "./Ring.ts"
import { encode } from "./utf8.ts"

/** Omitted bytes remembered ahead of the tail, to tell whether it starts inside an escape sequence. */
const LEAD_IN = 4096

/** What a buffer holds. With nothing omitted, `head` is all of it. */
export interface Excerpt {
  readonly head: Uint8Array
  readonly omitted: number
  /** The last of the omitted bytes. */
  readonly leadIn: Uint8Array
  readonly tail: Uint8Array
}

export const gapMarker = (omitted: number): string => `\n... ${omitted} bytes omitted ...\n`

export const render = ({ head, omitted, tail }: Excerpt): Uint8Array =>
  omitted === 0 ? head : Bytes.concat([head, encode(gapMarker(omitted)), tail])

export const totalBytes = ({ head, omitted, tail }: Excerpt): number => head.length + omitted + tail.length

/** Keeps the earliest and the latest bytes, half the capacity each, and counts those between. */
export class HeadTail {
  total = 0
  readonly #capacity: number
  readonly #head: Ring
  readonly #tail: Ring

  constructor(capacity: number) {
    this.#capacity = capacity
    this.#head = new Ring(Math.floor(capacity / 2))
    this.#tail = new Ring(Math.ceil(capacity / 2) + LEAD_IN)
  }

  append(chunk: Uint8Array): void {
    const room = this.#head.capacity - this.#head.size
    if (room > 0) this.#head.append(chunk.subarray(0, room))
    this.#tail.append(room > 0 ? chunk.subarray(room) : chunk)
    this.total += chunk.length
  }

  /** Empties a buffer of the same capacity into this one, as if all its input had been written here. */
  merge(other: HeadTail): void {
    const total = this.total + other.total
    // If `other` lost bytes, its head fills ours and its tail replaces ours, so the gap falls between them.
    for (const part of other.#parts()) this.append(part)
    this.total = total
    other.#head.clear()
    other.#tail.clear()
    other.total = 0
  }

  excerpt(): Excerpt {
    const bytes = Bytes.concat(this.#parts())
    const omitted = Math.max(0, this.total - this.#capacity)
    const headEnd = omitted === 0 ? bytes.length : this.#head.capacity
    const tailStart = omitted === 0 ? bytes.length : bytes.length - (this.#capacity - headEnd)
    return {
      head: bytes.subarray(0, headEnd),
      omitted,
      leadIn: bytes.subarray(headEnd, tailStart),
      tail: bytes.subarray(tailStart)
    }
  }

  #parts(): ReadonlyArray<Uint8Array> {
    return [...this.#head.parts(), ...this.#tail.parts()]
  }
}
