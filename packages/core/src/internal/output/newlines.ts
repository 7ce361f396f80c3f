import { LF } from "./utf8.ts"

/** The loop takes four words, or sixteen bytes, a step. */
const STEP_BYTES = 16

/** Each byte of the running sum counts one of a word's four places, and must stay below 256. */
const WORDS_PER_SUM = 252

/** Counts a word at a time, since every byte of a flood passes through here. */
export const countNewlines = (bytes: Uint8Array): number => {
  const start = -bytes.byteOffset & 3
  const length = Math.floor((bytes.length - start) / STEP_BYTES) * STEP_BYTES
  if (length <= 0) return countInBytes(bytes, 0, bytes.length)
  const words = new Int32Array(bytes.buffer, bytes.byteOffset + start, length / 4)
  return countInBytes(bytes, 0, start) + countInWords(words) + countInBytes(bytes, start + length, bytes.length)
}

const countInBytes = (bytes: Uint8Array, start: number, end: number): number => {
  let count = 0
  for (let at = start; at < end; at++) if (bytes[at] === LF) count++
  return count
}

/** Turns each byte of a word into 0 if it is a line feed, and into 1 if not. */
const others = (word: number = 0): number => {
  const difference = word ^ 0x0a0a0a0a
  return ((((difference & 0x7f7f7f7f) + 0x7f7f7f7f) | difference) >>> 7) & 0x01010101
}

const countInWords = (words: Int32Array): number => {
  let count = words.byteLength
  for (let at = 0; at < words.length;) {
    let sum = 0
    for (const end = Math.min(words.length, at + WORDS_PER_SUM); at < end; at += 4) {
      sum = (sum + others(words[at]) + others(words[at + 1]) + others(words[at + 2]) + others(words[at + 3])) | 0
    }
    count -= (sum & 0xff) + ((sum >>> 8) & 0xff) + ((sum >>> 16) & 0xff) + (sum >>> 24)
  }
  return count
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
