/** Guesses from what the terminal shows whether a program is at a prompt, for where the kernel cannot tell. */
import type { TerminalMode } from "../../ProcessBackend.ts"
import type { AtCursor } from "./Display.ts"

/** Milliseconds of silence after which a prompt is believed. The weaker the signs, the longer. */
export const SILENCE = { sure: 20, likely: 100, possible: 500 } as const

/** As in "Name? ", "[Y/n] ", "(gdb) " and "$ ". */
const ASKS = /(?:[?:>$#\])❯›]|(?<!\d)%) ?$/

/** How long the silence must last, or `undefined` if this is no prompt. */
export const silenceOfPrompt = (terminal: AtCursor & TerminalMode): number | undefined => {
  const { isRaw, echoes, bracketedPaste, alternate, hidesCursor, beforeCursor } = terminal
  if (terminal.hasUnreadInput) return undefined
  const hasText = beforeCursor.trim() !== ""
  // Only a password is read by lines and without an echo.
  if (!isRaw) return ASKS.test(beforeCursor) ? (echoes ? SILENCE.possible : SILENCE.sure) : undefined
  // A line editor takes pastes only while it reads. An editor takes them all the time, and redraws in steps.
  if (bracketedPaste && hasText && !alternate) return SILENCE.sure
  if (alternate || ASKS.test(beforeCursor)) return SILENCE.likely
  // Behind ssh or sudo the terminal is always raw, so there this may be work that has not ended its line.
  return (hasText && !/(\.\.\.|…) ?$/.test(beforeCursor)) || hidesCursor ? SILENCE.possible : undefined
}
