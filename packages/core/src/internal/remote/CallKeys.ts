/** The keys of a client's calls, by what the host is yet to learn of each. */
export class CallKeys {
  #last = 0
  readonly #pending = new Set<number>()
  readonly #settled = new Set<number>()
  readonly #cancelled = new Set<number>()

  get hasSettled(): boolean {
    return this.#settled.size > 0
  }

  /** What a hello tells the host. */
  get unsettled(): { readonly pending: ReadonlyArray<number>; readonly cancelled: ReadonlyArray<number> } {
    return { pending: [...this.#pending], cancelled: [...this.#cancelled] }
  }

  next(): number {
    this.#pending.add(++this.#last)
    return this.#last
  }

  settle(key: number): void {
    this.#pending.delete(key)
    this.#settled.add(key)
  }

  takeSettled(): Array<number> {
    const keys = [...this.#settled]
    this.#settled.clear()
    return keys
  }

  cancel(key: number): void {
    this.#pending.delete(key)
    this.#cancelled.add(key)
  }

  /** The host has learnt that these are cancelled. */
  confirmCancelled(keys: ReadonlyArray<number>): void {
    for (const key of keys) this.#cancelled.delete(key)
  }
}
