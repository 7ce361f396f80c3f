import * as Bytes from "effect/Bytes"
import { boundaryBefore } from "./utf8.ts"

const NOTHING = new Uint8Array(0)

export interface Frame {
  readonly offset: number
  readonly bytes: Uint8Array
}

/** Cuts output into at most `budget` frames of at most `size` bytes, none of which ends inside a character. */
export class Framer {
  readonly #size: number
  #budget: number
  #offset = 0
  #incomplete: Uint8Array = NOTHING

  constructor(size: number, budget: number) {
    this.#size = size
    this.#budget = budget
  }

  frames(chunk: Uint8Array): ReadonlyArray<Frame> {
    if (this.#budget === 0) return []
    const bytes = this.#join(chunk)
    const frames: Array<Frame> = []
    let start = 0
    while (this.#budget > 0) {
      const end = boundaryBefore(bytes, Math.min(start + this.#size, bytes.length))
      if (end <= start) break
      frames.push(this.#frame(bytes.slice(start, end)))
      start = end
    }
    this.#incomplete = bytes.slice(start, start + 3)
    return frames
  }

  /** Passes over a chunk that no one would see. It costs no budget. */
  skip(chunk: Uint8Array): void {
    const ending = chunk.length < 3 ? this.#join(chunk) : chunk
    const start = boundaryBefore(ending)
    const incomplete = start === ending.length ? NOTHING : new Uint8Array(ending.subarray(start))
    this.#offset += this.#incomplete.length + chunk.length - incomplete.length
    this.#incomplete = incomplete
  }

  /** The incomplete character that the output ended with, if any. */
  flush(): ReadonlyArray<Frame> {
    return this.#budget > 0 && this.#incomplete.length > 0 ? [this.#frame(this.#incomplete)] : []
  }

  // Never the chunk itself: it may be a Node `Buffer`, whose `slice` does not copy.
  #join(chunk: Uint8Array): Uint8Array {
    return Bytes.concat([this.#incomplete, chunk])
  }

  #frame(bytes: Uint8Array): Frame {
    const frame = { offset: this.#offset, bytes }
    this.#offset += bytes.length
    this.#budget--
    return frame
  }
}
