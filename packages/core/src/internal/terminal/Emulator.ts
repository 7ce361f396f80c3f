import type { Terminal } from "@xterm/headless"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Size } from "../../ProcessBackend.ts"
import type { Screen } from "../../Screen.ts"
import { lazyImport } from "../runtime/lazyImport.ts"

const loadXterm = lazyImport(() => import("@xterm/headless"))

/** What the program believes it is talking to. */
export interface Emulator {
  readonly size: Size
  readonly alternate: boolean
  readonly applicationCursor: boolean
  /** Gives `listener` the answers to the program's queries, such as where the cursor is. */
  onAnswer(listener: (answer: string) => void): void
  write(chunk: Uint8Array): void
  resize(size: Size): void
  read(): Screen
}

export const makeEmulator = Effect.fnUntraced(function* (size: Size): Effect.fn.Return<Emulator, never, Scope.Scope> {
  const { default: xterm } = yield* loadXterm
  const terminal = yield* Effect.acquireRelease(
    Effect.sync(() => new xterm.Terminal({ ...size, scrollback: 0, allowProposedApi: true, logLevel: "off" })),
    (created) => Effect.sync(() => created.dispose())
  )
  // xterm repeats these one step at a time, so ten bytes with a huge count would block the host for minutes.
  for (const final of "LMSTbIZ") {
    terminal.parser.registerCsiHandler({ final }, ([count]) => Number(count) > Math.max(terminal.rows, terminal.cols))
  }
  return {
    get size() {
      return { cols: terminal.cols, rows: terminal.rows }
    },
    get alternate() {
      return terminal.buffer.active.type === "alternate"
    },
    get applicationCursor() {
      return terminal.modes.applicationCursorKeysMode
    },
    onAnswer: (listener) => void terminal.onData((answer) => answer !== "" && listener(answer)),
    write(chunk) {
      // Right after user input xterm parses at once instead of on a timer, so the chunk need only be lent.
      terminal.input("")
      terminal.write(chunk)
    },
    resize: ({ cols, rows }) => terminal.resize(cols, rows),
    read: () => render(terminal)
  }
})

const render = ({ buffer: { active }, cols, rows }: Terminal): Screen => {
  const lines = Array.from(
    { length: rows },
    (_, row) => active.getLine(active.baseY + row)?.translateToString(true) ?? ""
  )
  // Only on the cursor's row do trailing spaces tell something, as in a prompt.
  const trimmed = lines.map((line, row) =>
    row === active.cursorY ? line.slice(0, Math.max(line.trimEnd().length, active.cursorX)) : line.trimEnd()
  )
  return {
    text: trimmed.slice(0, trimmed.findLastIndex((line) => line !== "") + 1).join("\n"),
    cursor: { row: active.cursorY + 1, col: Math.min(active.cursorX + 1, cols) },
    cols,
    rows,
    alternate: active.type === "alternate"
  }
}
