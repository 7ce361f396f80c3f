import { LF } from "./utf8.ts"

/** Each byte of the running sum counts one of a word's four places, so it holds this many words. */
const WORDS_PER_SUM = 255

/** Counts four bytes a step, since every byte of a flood passes through here. */
export const countNewlines = (bytes: Uint8Array): number => {
  const start = Math.min(bytes.length, -bytes.byteOffset & 3)
  const length = (bytes.length - start) >> 2
  if (length === 0) return countInBytes(bytes)
  const words = new Int32Array(bytes.buffer, bytes.byteOffset + start, length)
  return countInBytes(bytes.subarray(0, start)) + countInWords(words) + countInBytes(bytes.subarray(start + 4 * length))
}

const countInBytes = (bytes: Uint8Array): number => bytes.reduce((count, byte) => count + Number(byte === LF), 0)

const countInWords = (words: Int32Array): number => {
  let others = 0
  for (let at = 0; at < words.length;) {
    let sum = 0
    for (const end = Math.min(words.length, at + WORDS_PER_SUM); at < end; at++) {
      // A line feed becomes zero. Any other byte ends up with its top bit set.
      const word = (words[at] ?? 0) ^ 0x0a0a0a0a
      sum = (sum + (((((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >>> 7) & 0x01010101)) | 0
    }
    others += (sum & 0xff) + ((sum >>> 8) & 0xff) + ((sum >>> 16) & 0xff) + (sum >>> 24)
  }
  return 4 * words.length - others
}

/** A place in the output: bytes from the start, the line from 1, and bytes from the start of that line. */
export interface Position {
  readonly offset: number
  readonly line: number
  readonly column: number
}

export const START: Position = { offset: 0, line: 1, column: 0 }

export const advance = ({ offset, line, column }: Position, bytes: Uint8Array): Position => {
  const newlines = countNewlines(bytes)
  return {
    offset: offset + bytes.length,
    line: line + newlines,
    column: newlines === 0 ? column + bytes.length : bytes.length - bytes.lastIndexOf(LF) - 1
  }
}
