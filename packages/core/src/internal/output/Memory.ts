/** The size of a full block of output. */
export const BLOCK_BYTES = 256 * 1024

/** As many blocks as can be freed at once, by one batch of writes to disk. */
export const BATCH_BLOCKS = 16

/** The buffers that hold a host's output. A flood reuses a few of them, and so leaves no garbage. */
export class Memory {
  #used = 0
  readonly #spare: Array<Uint8Array> = []

  get used(): number {
    return this.#used
  }

  /** The buffer may hold old bytes. */
  allocate(size: number): Uint8Array {
    this.#used += size
    return (size === BLOCK_BYTES ? this.#spare.pop() : undefined) ?? new Uint8Array(size)
  }

  free(buffer: Uint8Array, { reusable }: { readonly reusable: boolean }): void {
    this.#used -= buffer.length
    if (reusable && buffer.length === BLOCK_BYTES && this.#spare.length < BATCH_BLOCKS) this.#spare.push(buffer)
  }
}
