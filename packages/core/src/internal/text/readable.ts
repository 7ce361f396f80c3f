import { decode } from "../output/utf8.ts"

export type Flaw = "Binary" | "NotUtf8"

const REPLACEMENT = "\ufffd"
// oxlint-disable-next-line no-control-regex
const NOT_TEXT = /[\x00-\x06\x10-\x1a]/g
// oxlint-disable-next-line no-control-regex
const GARBAGE = /[\x00-\x06\x10-\x1a\ufffd]/

const strict = new TextDecoder("utf-8", { fatal: true })

export const isUtf8 = (bytes: Uint8Array): boolean => {
  try {
    strict.decode(bytes)
    return true
  } catch {
    return false
  }
}

/** Decodes output. Lines of binary data give way to a marker, as they would cost many tokens and say nothing. */
export const readable = (bytes: Uint8Array): { readonly text: string; readonly flaw?: Flaw } => {
  const text = decode(bytes)
  const malformed = text.includes(REPLACEMENT) && !isUtf8(bytes)
  if (!malformed && !text.includes("\0")) return { text }
  const controls = text.length - text.replaceAll(NOT_TEXT, "").length
  if (controls === 0) return { text, flaw: "NotUtf8" }
  // A few NULs in good text are separators, as from `find -print0`.
  if (!malformed && controls < text.length / 3) return { text: text.replaceAll("\0", "␀"), flaw: "Binary" }
  return { text: withoutBinary(text), flaw: "Binary" }
}

/** Binary data has line feeds too, and between two of them it can pass for text, but only briefly. */
const MAX_ACCIDENTAL_TEXT = 12

const withoutBinary = (text: string): string => {
  const kept: Array<string> = []
  let doubtful: Array<string> | undefined
  for (const line of text.split("\n")) {
    if (GARBAGE.test(line)) {
      if (doubtful === undefined) kept.push("[binary data]")
      doubtful = []
    } else if (doubtful !== undefined && doubtful.join("").length + line.length <= MAX_ACCIDENTAL_TEXT) {
      doubtful.push(line)
    } else {
      kept.push(...(doubtful ?? []), line)
      doubtful = undefined
    }
  }
  return [...kept, ...(doubtful ?? [])].join("\n")
}
