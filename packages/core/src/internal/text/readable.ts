import { decode } from "../output/utf8.ts"

export type Flaw = "Binary" | "NotUtf8"

const REPLACEMENT = "\ufffd"
// oxlint-disable-next-line no-control-regex
const NOT_TEXT = /[\x00-\x06\x10-\x1a]/g
// oxlint-disable-next-line no-control-regex
const GARBAGE = /[\x00-\x06\x10-\x1a\ufffd]/g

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
  // In good text NULs are separators, as from `find -print0`.
  const isText = !malformed && controls <= text.length / 2
  return { text: (isText ? text : withoutBinary(text)).replaceAll("\0", "␀"), flaw: "Binary" }
}

/** Binary data can pass for text, but only for about this many characters. */
const MAX_ACCIDENTAL_TEXT = 12

const isGarbage = (line: string): boolean => {
  const share = 1 - line.replaceAll(GARBAGE, "").length / line.length
  return share > (line.search(NOT_TEXT) === -1 ? 0.3 : 0.05)
}

const withoutBinary = (text: string): string => {
  const kept: Array<string> = []
  /** What came since the last garbage, while it is too little to tell. */
  let doubtful: string | undefined
  for (const line of text.split("\n")) {
    if (isGarbage(line)) {
      if (doubtful === undefined) kept.push("[binary data]")
      // Binary data seldom ends with a line feed, so the next command's output starts on this line.
      const ending = line.split(GARBAGE).at(-1) ?? ""
      if (ending.length > MAX_ACCIDENTAL_TEXT) kept.push(ending)
      doubtful = ending.length > MAX_ACCIDENTAL_TEXT ? undefined : ""
    } else if (doubtful !== undefined && doubtful.length + line.length < MAX_ACCIDENTAL_TEXT) {
      doubtful += `${line}\n`
    } else {
      kept.push((doubtful ?? "") + line)
      doubtful = undefined
    }
  }
  if (doubtful) kept.push(doubtful.slice(0, -1))
  return kept.join("\n")
}
