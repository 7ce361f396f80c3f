import { countByte } from "./countByte.ts"
import { LF } from "./utf8.ts"

/** A place in the output: bytes from the start, the line from 1, and bytes from the start of that line. */
export interface Position {
  readonly offset: number
  readonly line: number
  readonly column: number
}

export const START: Position = { offset: 0, line: 1, column: 0 }

export const advance = ({ offset, line, column }: Position, bytes: Uint8Array): Position => {
  const newlines = countByte(bytes, LF)
  return {
    offset: offset + bytes.length,
    line: line + newlines,
    column: newlines === 0 ? column + bytes.length : bytes.length - bytes.lastIndexOf(LF) - 1
  }
}
