import type { Note } from "../../Reply.ts"
import { decode } from "../output/utf8.ts"
import { Cleaner, isPlain } from "../text/Cleaner.ts"
import { isUtf8, readable } from "../text/readable.ts"

export interface LineText {
  readonly text: string
  readonly note?: Extract<Note["_tag"], "Folded" | "Binary" | "NotUtf8"> | undefined
}

/** Gives the text of one line of the log. */
export type ShowLine = (bytes: Uint8Array) => LineText

/** Each line is cleaned alone, so that it keeps its number: frames drawn with cursor-up all stay. */
export const cleaned =
  (keepCrlf: boolean): ShowLine =>
  (bytes) => {
    const { text, flaw } = readable(bytes)
    const line = keepCrlf || !text.endsWith("\r") ? text : text.slice(0, -1)
    if (isPlain(`${line}\n`)) return { text: line, note: flaw }
    const cleaner = new Cleaner({ keepCrlf })
    cleaner.write(`${text}\n`)
    const taken = cleaner.page.take(0)
    return { text: taken.text.replaceAll("\n", ""), note: flaw ?? (taken.folded ? "Folded" : undefined) }
  }

// oxlint-disable-next-line no-control-regex
const SPECIAL = /[\x00-\x08\x0b-\x1f\x7f\\]/g
const SPECIAL_OR_HIGH = /[^\t\n -[\]-~]/g

/** Every byte can be told from the text. */
export const escaped: ShowLine = (bytes) => ({
  text: isUtf8(bytes)
    ? decode(bytes).replaceAll(SPECIAL, escape)
    : Array.from(bytes, (byte) => String.fromCharCode(byte))
        .join("")
        .replaceAll(SPECIAL_OR_HIGH, escape)
})

const escape = (character: string): string =>
  character === "\\"
    ? "\\\\"
    : character === "\r"
      ? "\\r"
      : `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`
