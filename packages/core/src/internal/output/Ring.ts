/** The latest `capacity` bytes of all that was appended. Its storage grows with need. */
export class Ring {
  readonly capacity: number
  size = 0
  #storage: Uint8Array
  #end = 0

  constructor(capacity: number, reserved: number = 0) {
    this.capacity = capacity
    this.#storage = new Uint8Array(reserved)
  }

  append(chunk: Uint8Array): void {
    const kept = chunk.length > this.capacity ? chunk.subarray(chunk.length - this.capacity) : chunk
    if (kept.length === 0) return
    this.#reserve(Math.min(this.capacity, this.size + kept.length))
    const room = this.capacity - this.#end
    if (kept.length <= room) {
      this.#storage.set(kept, this.#end)
    } else {
      this.#storage.set(kept.subarray(0, room), this.#end)
      this.#storage.set(kept.subarray(room))
    }
    this.#end = (this.#end + kept.length) % this.capacity
    this.size = Math.min(this.capacity, this.size + kept.length)
  }

  /** Views of the content, oldest first. They last until the next change. */
  parts(): ReadonlyArray<Uint8Array> {
    return this.size < this.capacity
      ? [this.#storage.subarray(0, this.size)]
      : [this.#storage.subarray(this.#end), this.#storage.subarray(0, this.#end)]
  }

  clear(): void {
    this.size = 0
    this.#end = 0
  }

  #reserve(size: number): void {
    if (size <= this.#storage.length) return
    const grown = new Uint8Array(Math.min(this.capacity, Math.max(size, this.#storage.length * 2)))
    grown.set(this.#storage)
    this.#storage = grown
  }
}
