import { ESC } from "../output/utf8.ts"

/** No string that the screen acts on is longer. */
const MAX_STRING_BYTES = 512

const BELL = 0x07
const CANCEL = 0x18
const SUBSTITUTE = 0x1a
const C1_LEAD = 0xc2

/** The second byte of each kind's start, after ESC or in UTF-8. */
const OSC = { afterEscape: 0x5d, afterLead: 0x9d }
const DCS = { afterEscape: 0x50, afterLead: 0x90 }

/**
 * Cuts the strings that xterm gathers, such as titles and colours. It would keep 10 MB of each, and some take it
 * minutes to parse. This follows xterm's idea of where a string starts and ends, which is wider than the tokenizer's.
 */
export class StringLimiter {
  #length = 0
  #previous = 0
  #state: "text" | "escape" | "osc" | "dcs" = "text";

  /** Gives the parts of `bytes` that xterm is to get. */
  *pass(bytes: Uint8Array): Generator<Uint8Array, undefined> {
    let from = 0
    for (let at = 0; at < bytes.length; at++) {
      if (!this.#isExcess(bytes[at] ?? 0)) continue
      if (at > from) yield bytes.subarray(from, at)
      from = at + 1
    }
    if (from < bytes.length) yield bytes.subarray(from)
  }

  #isExcess(byte: number): boolean {
    const isC1 = this.#previous === C1_LEAD && byte >= 0x80 && byte <= 0x9f
    this.#previous = byte
    if (byte === ESC) this.#state = "escape"
    else if (isC1) this.#begin(byte, "afterLead")
    else if (byte === CANCEL || byte === SUBSTITUTE || (byte === BELL && this.#state === "osc")) this.#state = "text"
    else if (this.#state === "escape" && byte >= 0x20 && byte < 0x7f) this.#begin(byte, "afterEscape")
    // The lead may start a terminator. If its second byte is dropped, xterm's decoder drops it too.
    else if (this.#state === "osc" || this.#state === "dcs")
      return ++this.#length > MAX_STRING_BYTES && byte !== C1_LEAD
    return false
  }

  #begin(byte: number, form: keyof typeof OSC): void {
    this.#state = byte === OSC[form] ? "osc" : byte === DCS[form] ? "dcs" : "text"
    this.#length = 0
  }
}
