import { ESC } from "../output/utf8.ts"

const BRACKET = 0x5b
const COLOUR = 0x6d
const ERASE_IN_LINE = 0x4b

/** Tells output that only scrolls by from output that may draw, switch a mode or ask the terminal something. */
export class ScrollScanner {
  #state: "text" | "escape" | "parameters" = "text"

  /** Whether the chunk has no sequence but colours and erasing in a line. A sequence may span chunks. */
  onlyScrolls(chunk: Uint8Array): boolean {
    let onlyScrolls = true
    for (let at = 0; at < chunk.length; at++) {
      if (this.#state === "text") at = chunk.indexOf(ESC, at)
      if (at === -1) break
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
