import { LF } from "../output/utf8.ts"

/** Counts line feeds four bytes at a time: every byte of a flood passes through here. */
export const countNewlines = (bytes: Uint8Array): number => {
  const start = Math.min(bytes.length, -bytes.byteOffset & 3)
  const length = (bytes.length - start) >>> 2
  let count = length === 0 ? 0 : countInWords(new Int32Array(bytes.buffer, bytes.byteOffset + start, length))
  for (let at = 0; at < start; at++) if (bytes[at] === LF) count++
  for (let at = start + length * 4; at < bytes.length; at++) if (bytes[at] === LF) count++
  return count
}

const countInWords = (words: Int32Array): number => {
  let others = 0
  for (let at = 0; at < words.length;) {
    // Four counters, one a byte, of the bytes that are not LF. They are emptied before they can overflow.
    let lanes = 0
    for (const end = Math.min(words.length, at + 255); at < end; at++) {
      const word = (words[at] ?? 0) ^ 0x0a0a0a0a
      lanes = (lanes + (((((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >>> 7) & 0x01010101)) | 0
    }
    others += (lanes & 0xff) + ((lanes >>> 8) & 0xff) + ((lanes >>> 16) & 0xff) + (lanes >>> 24)
  }
  return words.length * 4 - others
}

/** A place in the output: bytes from the start, the line from 1, and bytes from the start of that line. */
export interface Position {
  readonly offset: number
  readonly line: number
  readonly column: number
}

export const advance = ({ offset, line, column }: Position, bytes: Uint8Array): Position => {
  const newlines = countNewlines(bytes)
  return {
    offset: offset + bytes.length,
    line: line + newlines,
    column: newlines === 0 ? column + bytes.length : bytes.length - bytes.lastIndexOf(LF) - 1
  }
}
