import * as Effect from "effect/Effect"
import type { LogStoreError } from "../../LogStore.ts"
import type { BlockFile } from "./BlockFile.ts"
import type { Memory } from "./Memory.ts"
import type { Position } from "./Position.ts"

type Place =
  /** `lent` is set once a write has been given the buffer, which that write may go on reading. */
  | { readonly _tag: "Memory"; readonly buffer: Uint8Array; readonly lent: boolean }
  | { readonly _tag: "Disk"; readonly file: BlockFile; readonly slot: number }
  | { readonly _tag: "Gone" }

/** A run of output that no longer grows. It is in memory or on disk, until it is discarded. */
export class Block {
  readonly start: Position
  readonly end: Position
  readonly #memory: Memory
  #place: Place

  constructor(start: Position, end: Position, buffer: Uint8Array, memory: Memory) {
    this.start = start
    this.end = end
    this.#memory = memory
    this.#place = { _tag: "Memory", buffer, lent: false }
  }

  get length(): number {
    return this.end.offset - this.start.offset
  }

  get place(): Place["_tag"] {
    return this.#place._tag
  }

  /** The bytes, if they are in memory. They are lent: the buffer is reused once the block has left it. */
  peek(): Uint8Array | undefined {
    return this.#place._tag === "Memory" ? this.#place.buffer.subarray(0, this.length) : undefined
  }

  /** The bytes from disk, or `undefined` if the block is not there, or has moved meanwhile. */
  load(): Effect.Effect<Uint8Array | undefined, LogStoreError> {
    return Effect.suspend(() => {
      const place = this.#place
      if (place._tag !== "Disk") return Effect.undefined
      return Effect.matchEffect(place.file.read(place.slot, this.length), {
        onSuccess: (bytes) => Effect.succeed(this.#place === place ? bytes : undefined),
        onFailure: (error) => (this.#place === place ? Effect.fail(error) : Effect.undefined)
      })
    })
  }

  /** If the write fails, the block stays in memory. */
  moveToDisk(file: BlockFile, slot: number): Effect.Effect<void, LogStoreError> {
    return Effect.suspend(() => {
      if (this.#place._tag !== "Memory") return Effect.succeed(file.freeSlot(slot, this.length))
      const { buffer } = this.#place
      const writing: Place = { _tag: "Memory", buffer, lent: true }
      this.#place = writing
      return Effect.map(file.write(slot, buffer.subarray(0, this.length)), () => {
        if (this.#place !== writing) return file.freeSlot(slot, this.length)
        this.#memory.free(buffer, { reusable: true })
        this.#place = { _tag: "Disk", file, slot }
      })
    })
  }

  moveToMemory(): Effect.Effect<void, LogStoreError> {
    return Effect.map(this.load(), (bytes) => {
      if (bytes === undefined || this.#place._tag !== "Disk") return
      const buffer = this.#memory.allocate(bytes.length)
      buffer.set(bytes)
      this.discard()
      this.#place = { _tag: "Memory", buffer, lent: false }
    })
  }

  discard(): void {
    const place = this.#place
    if (place._tag === "Memory") this.#memory.free(place.buffer, { reusable: !place.lent })
    if (place._tag === "Disk") place.file.freeSlot(place.slot, this.length)
    this.#place = { _tag: "Gone" }
  }
}
