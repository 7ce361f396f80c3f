import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import type { Size } from "../../ProcessBackend.ts"
import type { Screen } from "../../Screen.ts"
import { everythingFrom } from "../output/Claim.ts"
import { makeCursor } from "../output/Cursor.ts"
import type { Flow } from "../output/Flow.ts"
import { BLOCK_BYTES } from "../output/Memory.ts"
import type { Output, Piece } from "../output/Output.ts"
import { LF } from "../output/utf8.ts"
import { inSlices } from "../runtime/slices.ts"
import { type Emulator, makeEmulator } from "./Emulator.ts"
import { ScrollScanner } from "./ScrollScanner.ts"

/** The most scrolling text that waits in the store before it is emulated. */
const MAX_WAITING = BLOCK_BYTES

/** Even if every two bytes reset the terminal, this many take only a few milliseconds. */
const SLICE_BYTES = 1024

export type Modes = Pick<Emulator, "alternate" | "applicationCursor">

/** A terminal's screen, as a reader of the output. Whatever is asked of it, it first catches up. */
export interface Display {
  readonly size: () => Size
  readonly modes: Effect.Effect<Modes>
  readonly screen: Effect.Effect<Screen>
  readonly resize: (size: Size) => Effect.Effect<void>
  readonly onAnswer: Emulator["onAnswer"]
  /** Follows the output, so that the program's queries are answered. It holds a flood back while it is behind. */
  readonly run: (flow: Flow) => Effect.Effect<never>
}

/**
 * Emulating is slower than reading. But lines that only scroll by leave no trace on the screen, so they wait in the
 * store until something else comes, and most of a flood is never emulated at all.
 */
export const makeDisplay = Effect.fnUntraced(function* (
  output: Output,
  size: Size
): Effect.fn.Return<Display, never, Scope.Scope> {
  const emulator = yield* makeEmulator(size)
  const emulated = yield* makeCursor(output, () => 0, everythingFrom)
  const lock = yield* Semaphore.make(1)
  const scanner = new ScrollScanner()
  let scanned = 0

  const emulateSlice = (bytes: Uint8Array): number => {
    const slice = bytes.subarray(0, SLICE_BYTES)
    emulator.write(slice)
    return slice.length
  }
  const emulateScanned = inSlices(
    () => emulated.offset < scanned,
    () => emulated.advance(scanned, emulateSlice)
  )

  /** Tells whether what has been scanned must be emulated now. */
  const scan = ({ start, bytes }: Piece): boolean => {
    const onlyScrolls = scanner.onlyScrolls(bytes.subarray(Math.max(0, scanned - start.offset)))
    scanned = start.offset + bytes.length
    if (!onlyScrolls) return true
    if (scanned - emulated.offset < MAX_WAITING) return false
    const visible = startOfVisibleLines(bytes, emulator.size.rows)
    if (visible === undefined) return true
    emulated.moveTo(Math.max(emulated.offset, start.offset + visible))
    return false
  }

  const step = Effect.suspend(() => output.read(scanned, scan)).pipe(
    Effect.flatMap((isDue) => (isDue ? emulateScanned : Effect.void)),
    Effect.uninterruptible
  )

  const catchUp = Effect.suspend(() => {
    const { end } = output
    return inSlices(
      () => scanned < end,
      () => step
    )
  })

  const afterScanning = <A>(use: () => A): Effect.Effect<A> => lock.withPermit(Effect.map(catchUp, use))
  const afterEmulating = <A>(use: () => A): Effect.Effect<A> =>
    lock.withPermit(catchUp.pipe(Effect.andThen(emulateScanned), Effect.map(use)))

  const run: Display["run"] = Effect.fnUntraced(function* (flow) {
    while (true) {
      yield* output.beyond(scanned)
      yield* flow.holdDuring(lock.withPermit(catchUp))
    }
  })

  return {
    size: () => emulator.size,
    modes: afterScanning(() => ({ alternate: emulator.alternate, applicationCursor: emulator.applicationCursor })),
    screen: afterEmulating(() => emulator.read()),
    resize: (to) => afterEmulating(() => emulator.resize(to)),
    onAnswer: (listener) => emulator.onAnswer(listener),
    run
  }
})

/** Where the lines that can still show begin: enough to carry the cursor to the bottom, and then to fill the screen. */
const startOfVisibleLines = (text: Uint8Array, rows: number): number | undefined => {
  let start = text.length
  for (let lines = 0; lines <= 2 * rows && start > 0; lines++) start = text.lastIndexOf(LF, start - 1)
  // The carriage return before that line feed is needed too.
  return start > 0 ? start - 1 : undefined
}
