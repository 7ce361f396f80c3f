import { Ring } from "../output/Ring.ts"
import { ESC, LF } from "../output/utf8.ts"

const BRACKET = 0x5b
const COLOUR = 0x6d
const ERASE_IN_LINE = 0x4b

const CAPACITY = 256 * 1024

/**
 * Output that the terminal emulator has not seen yet. Emulating is slower than reading, but lines that only scroll by
 * leave no trace on the screen, so they can wait here, and most of a flood is never emulated at all.
 */
export class ScrollingText {
  #text = new Ring(CAPACITY)
  #state: "text" | "escape" | "parameters" = "text"
  readonly #emulate: (bytes: Uint8Array) => void

  constructor(emulate: (bytes: Uint8Array) => void) {
    this.#emulate = emulate
  }

  append(chunk: Uint8Array, rows: number): void {
    const waits = this.#onlyScrolls(chunk) && chunk.length < CAPACITY / 2
    if (waits && this.#text.size + chunk.length >= CAPACITY) this.#shed(rows)
    if (waits) return this.#text.append(chunk)
    this.flush()
    this.#emulate(chunk)
  }

  flush(): void {
    if (this.#text.size === 0) return
    for (const part of this.#text.parts()) this.#emulate(part)
    this.#text = new Ring(CAPACITY)
  }

  /** Keeps the lines that can still show: enough to carry the cursor to the bottom, and then to fill the screen. */
  #shed(rows: number): void {
    const [text = new Uint8Array(0)] = this.#text.parts()
    let start = text.length
    for (let lines = 0; lines <= 2 * rows && start > 0; lines++) start = text.lastIndexOf(LF, start - 1)
    if (start <= 0 || text.length - start >= CAPACITY / 2) return this.flush()
    this.#text.clear()
    this.#text.append(text.subarray(start - 1))
  }

  /** Whether the chunk has no sequence but colours and erasing in a line. A sequence may span chunks. */
  #onlyScrolls(chunk: Uint8Array): boolean {
    let onlyScrolls = true
    for (let at = 0; at < chunk.length; at++) {
      if (this.#state === "text" && (at = chunk.indexOf(ESC, at)) === -1) break
      const byte = chunk[at] ?? 0
      if (byte === ESC) this.#state = "escape"
      else if (this.#state === "escape" && byte === BRACKET) this.#state = "parameters"
      else if (this.#state === "escape" || byte >= 0x40) {
        onlyScrolls &&= this.#state === "parameters" && (byte === COLOUR || byte === ERASE_IN_LINE)
        this.#state = "text"
      }
    }
    return onlyScrolls
  }
}
