import * as Bytes from "effect/Bytes"
import { ESC } from "../output/utf8.ts"
import { Tokenizer } from "../text/Tokenizer.ts"
import { bytewise } from "./Shortcuts.ts"

/** Questions about the device, the cursor, a mode, the version, the window and the keyboard. */
const QUERY = /^(?:[>=]?c|\??n|\??\$p|>q|t|\?u|\?S|x|ESC Z)$/

/** Any other string may ask something too, or reach the person's clipboard or files. */
const TITLE_OR_LINK = /^\][028];/

/** Takes out of a terminal's output what a second terminal would answer. */
export class QueryFilter {
  /** The start of a sequence whose end has not come. */
  #held: Uint8Array = new Uint8Array(0)

  pass(chunk: Uint8Array): Uint8Array {
    if (this.#held.length === 0 && !chunk.includes(ESC)) return chunk
    const bytes = Bytes.concat([this.#held, chunk])
    const kept: Array<Uint8Array> = []
    let keptFrom = 0
    let position = 0
    const token = (end: number, isKept: boolean): void => {
      if (!isKept) {
        kept.push(bytes.subarray(keptFrom, position))
        keptFrom = end
      }
      position = end
    }
    new Tokenizer().write(bytewise.decode(bytes), {
      text: (text) => token(position + text.length, true),
      sequence: (name, _parameters, _start, end) => token(end, !QUERY.test(name)),
      string: (body, end) => token(end, TITLE_OR_LINK.test(body)),
      stray: (_body, end) => token(end, false)
    })
    this.#held = bytes.slice(position)
    return Bytes.concat([...kept, bytes.subarray(keptFrom, position)])
  }
}
