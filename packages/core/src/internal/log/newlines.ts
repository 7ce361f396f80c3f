import { LF } from "../output/utf8.ts"
import { makeSimdCount, STRIDE } from "./simdCount.ts"

/** Below this many bytes the plain loop is as fast. */
const MIN_BULK = 1024

let simd: { readonly count: ReturnType<typeof makeSimdCount> } | undefined

export const countNewlines = (bytes: Uint8Array): number => {
  const simdCount = bytes.length < MIN_BULK ? undefined : (simd ??= { count: makeSimdCount() }).count
  const bulk = simdCount === undefined ? 0 : bytes.length - (bytes.length % STRIDE)
  let count = simdCount?.(bytes.subarray(0, bulk)) ?? 0
  for (let at = bytes.indexOf(LF, bulk); at !== -1; at = bytes.indexOf(LF, at + 1)) count++
  return count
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
