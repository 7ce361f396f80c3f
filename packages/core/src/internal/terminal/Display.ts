import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import type { Size } from "../../ProcessBackend.ts"
import type { Screen } from "../../Screen.ts"
import { everythingFrom } from "../output/Claim.ts"
import { makeCursor } from "../output/Cursor.ts"
import type { Flow } from "../output/Flow.ts"
import { BLOCK_BYTES } from "../output/Memory.ts"
import type { Output, Piece } from "../output/Output.ts"
import type { Storage } from "../output/Storage.ts"
import { ESC, LF } from "../output/utf8.ts"
import { inSlices } from "../runtime/slices.ts"
import { type Emulator, makeEmulator } from "./Emulator.ts"
import { freezeEmulator } from "./freezeEmulator.ts"
import type { ShellMarks, ShellState } from "./ShellMarks.ts"
import { type Shortcut, ShortcutFinder } from "./Shortcuts.ts"

/** The most scrolling text that waits in the store before it is emulated. */
const MAX_WAITING = BLOCK_BYTES

/** So many bytes are scanned in one step. */
const SCAN_BYTES = 64 * 1024

/** A sequence may cost as much as rewriting the screen, so one step has no more of them than would rewrite these cells. */
const STEP_CELLS = 25_000
const STEP_BYTES = 1024

/** The first byte of a control character in UTF-8, which xterm takes for a sequence too. */
const C1_LEAD = 0xc2

/** xterm takes 12 on each of its two screens, and as much again for rows and its own state at the usual size. */
const BYTES_PER_CELL = 48

export type Modes = Pick<Emulator, "alternate" | "applicationCursor" | "bracketedPaste">

export type AtCursor = Modes & Pick<Emulator, "beforeCursor" | "hidesCursor">

/** A terminal's screen, as a reader of the output. Whatever is asked of it, it first catches up. */
export interface Display {
  readonly size: () => Size
  readonly modes: Effect.Effect<Modes>
  /** It does not catch up by itself: it is up to date just after `modes`. */
  readonly shell: ShellState
  /** Costlier than `modes`, since lines that only scroll are emulated for it. */
  readonly atCursor: Effect.Effect<AtCursor>
  readonly screen: Effect.Effect<Screen>
  /** Text that draws the screen, and the offset of the first output that it lacks. */
  readonly snapshot: Effect.Effect<{ readonly text: string; readonly offset: number }>
  readonly resize: (size: Size) => Effect.Effect<void>
  readonly onAnswer: Emulator["onAnswer"]
  /** No more output will come. Unless the host has room for the screen, only its text is kept. */
  readonly finish: (storage: Storage) => Effect.Effect<void, never, Scope.Scope>
  /** Follows the output, so that the program's queries are answered. It holds a flood back while it is behind. */
  readonly run: (flow: Flow) => Effect.Effect<never>
}

/**
 * Emulating is slower than reading. But lines that only scroll by leave no trace on the screen, so they wait in the
 * store until something else comes, and most of a flood is never emulated at all.
 */
export const makeDisplay = Effect.fnUntraced(function* (
  output: Output,
  size: Size,
  marks: ShellMarks
): Effect.fn.Return<Display, never, Scope.Scope> {
  const emulatorScope = yield* Scope.fork(yield* Effect.scope)
  let emulator = yield* Scope.provide(makeEmulator(size), emulatorScope)
  const emulated = yield* makeCursor(output, () => 0, everythingFrom)
  const lock = yield* Semaphore.make(1)
  const finder = new ShortcutFinder()
  let scanned = 0
  let settled = 0
  /** Those in what is scanned and not yet emulated, by offset, with the next one last. */
  let shortcuts: Array<Shortcut> = []

  const emulateSlice = (bytes: Uint8Array, offset: number): number => {
    const next = shortcuts.at(-1)
    if (next !== undefined && next.from <= offset) {
      shortcuts.pop()
      if (next.text !== undefined) emulator.write(next.text)
      return Math.max(0, next.to - offset)
    }
    const slice = bytes.subarray(0, Math.min(stepLength(bytes, emulator.size), (next?.from ?? Infinity) - offset))
    emulator.write(slice)
    return slice.length
  }
  const emulateScanned = inSlices(
    () => emulated.offset < scanned,
    () => emulated.advance(scanned, emulateSlice)
  )

  /** Tells whether what has been scanned must be emulated now. */
  const scan = ({ start, bytes: piece }: Piece): boolean => {
    const offset = Math.max(scanned, start.offset)
    const bytes = piece.subarray(0, offset - start.offset + SCAN_BYTES)
    const found = finder.scan(bytes.subarray(offset - start.offset), emulator.size)
    scanned = start.offset + bytes.length
    for (const { body, end } of found.marks) marks.read(body, offset + end)
    shortcuts = found.shortcuts
      .map(({ from, to, ...rest }) => ({ ...rest, from: offset + from, to: offset + to }))
      .toReversed()
    if (!found.onlyScrolls) return true
    if (scanned - emulated.offset < MAX_WAITING) return false
    const visible = startOfVisibleLines(bytes, emulator.size.rows)
    if (visible === undefined) return true
    emulated.moveTo(Math.max(emulated.offset, start.offset + visible))
    return false
  }

  const step = Effect.suspend(() => output.read(scanned, scan)).pipe(
    Effect.flatMap((isDue) => (isDue ? emulateScanned : Effect.void)),
    Effect.map(() => (settled = scanned)),
    Effect.uninterruptible
  )

  const catchUp = Effect.suspend(() => {
    const { end } = output
    return inSlices(
      () => scanned < end,
      () => step
    )
  })

  /** A scan that calls for emulation moves `scanned` first, so `settled` follows only when that is done. */
  const isIdle = (): boolean => settled === output.end
  const afterScanning = <A>(use: () => A): Effect.Effect<A> =>
    Effect.suspend(() => (isIdle() ? Effect.sync(use) : lock.withPermit(Effect.map(catchUp, use))))
  const whenEmulated = <A>(effect: Effect.Effect<A>): Effect.Effect<A> =>
    lock.withPermit(catchUp.pipe(Effect.andThen(emulateScanned), Effect.andThen(effect)))
  const afterEmulating = <A>(use: () => A): Effect.Effect<A> => whenEmulated(Effect.sync(use))

  const run: Display["run"] = Effect.fnUntraced(function* (flow) {
    while (true) {
      yield* output.beyond(scanned)
      const follow = lock.withPermit(catchUp)
      yield* output.end - scanned > STEP_BYTES ? flow.holdDuring(follow) : follow
    }
  })

  const modes = (): Modes => {
    const { alternate, applicationCursor, bracketedPaste } = emulator
    return { alternate, applicationCursor, bracketedPaste }
  }

  return {
    size: () => emulator.size,
    modes: afterScanning(modes),
    shell: marks,
    atCursor: afterEmulating(() => ({
      ...modes(),
      beforeCursor: emulator.beforeCursor,
      hidesCursor: emulator.hidesCursor
    })),
    screen: whenEmulated(Effect.suspend(() => emulator.read)),
    snapshot: Effect.suspend(() => emulator.serialize).pipe(
      // Half a sequence or half a character has not been drawn yet.
      Effect.map((text) => ({ text, offset: Math.min(scanned - finder.unfinishedLength, output.wholeEnd) })),
      whenEmulated
    ),
    finish: Effect.fnUntraced(function* (storage) {
      const { cols, rows } = emulator.size
      if (yield* storage.reserveForScreen(cols * rows * BYTES_PER_CELL)) return
      const freeze = Effect.gen(function* () {
        emulator = yield* freezeEmulator(emulator, storage)
        yield* Scope.close(emulatorScope, Exit.void)
      })
      yield* whenEmulated(Scope.provide(freeze, yield* Effect.scope))
    }),
    resize: (to) => afterEmulating(() => emulator.resize(to)),
    onAnswer: (listener) => emulator.onAnswer(listener),
    run
  }
})

const stepLength = (bytes: Uint8Array, { cols, rows }: Size): number => {
  const limit = Math.min(bytes.length, STEP_BYTES)
  let sequences = Math.ceil(STEP_CELLS / (cols * rows))
  for (let at = 0; at < limit; at++) if ((bytes[at] === ESC || bytes[at] === C1_LEAD) && sequences-- === 0) return at
  return limit
}

/** Where the lines that can still show begin: enough to carry the cursor to the bottom, and then to fill the screen. */
const startOfVisibleLines = (text: Uint8Array, rows: number): number | undefined => {
  let start = text.length
  for (let lines = 0; lines <= 2 * rows && start > 0; lines++) start = text.lastIndexOf(LF, start - 1)
  // The carriage return before that line feed is needed too.
  return start > 0 ? start - 1 : undefined
}
