import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Dropped } from "../../Log.ts"
import type { Arrival } from "./Arrivals.ts"
import type { Claim } from "./Claim.ts"
import { advance, type Position } from "./Position.ts"

/** Consecutive bytes of output. They are only lent, until the function that is shown them returns. */
export interface Piece {
  readonly start: Position
  readonly bytes: Uint8Array
}

/** A claim that has been made. Its reader moves it along. */
export interface Lease {
  readonly move: (claim: Claim) => void
  readonly release: () => void
}

/** What the log has, and has lost. */
export interface LogState {
  /** The position after the last byte. */
  readonly end: () => Position
  /** Where the blocks that are left begin. Reading can start at any of them with true line numbers. */
  readonly starts: () => ReadonlyArray<Position>
  readonly dropped: () => ReadonlyArray<Dropped>
  readonly dropReason: () => string | undefined
}

/** A session's output, as its readers see it. Each keeps its own offset, and reading consumes nothing. */
export interface Output {
  /** The number of bytes so far. */
  readonly end: number
  /** The same, less the start of a character whose rest has not come. */
  readonly wholeEnd: number
  /** The last byte is a line feed or a carriage return. */
  readonly endsLine: boolean
  /** `undefined` if the log is off. */
  readonly log: LogState | undefined
  /** Completes when there are more than `offset` bytes. A burst wakes it once, not once a chunk. */
  beyond(offset: number): Effect.Effect<void>
  /** Shows `use` the piece that has `offset`, or the first one after it if that byte was dropped. */
  read<A>(offset: number, use: (piece: Piece) => A): Effect.Effect<A>
  /** When this byte came, and how many came with it. */
  arrivalOf(offset: number): Arrival
  claim(claim: Claim): Lease
  /** Keeps the output readable until the scope closes, even if its session is forgotten. */
  readonly retain: Effect.Effect<void, never, Scope.Scope>
}

/** The number of the line that has this byte. */
export const lineAt = (output: Output, offset: number): Effect.Effect<number> =>
  output.read(offset, ({ start, bytes }) => advance(start, bytes.subarray(0, Math.max(0, offset - start.offset))).line)
