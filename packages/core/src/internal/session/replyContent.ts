/** The parts of a reply that come from its range of output. Each also gives what the next reply must know of it. */
import * as Effect from "effect/Effect"
import * as Struct from "effect/Struct"
import type { Reply } from "../../Reply.ts"
import type { Excerpt } from "../output/Excerpt.ts"
import { runInSlices } from "../runtime/slices.ts"
import type { Display } from "../terminal/Display.ts"
import { screenChange } from "../terminal/screenChange.ts"
import type { ShellState } from "../terminal/ShellMarks.ts"
import { cleanExcerpt, joinLines } from "../text/cleanExcerpt.ts"
import type { Reported } from "./Unread.ts"

interface Part<Content extends keyof Reply, Next extends keyof Reported> {
  readonly content: Pick<Reply, Content>
  readonly reported: Pick<Reported, Next>
}

/** What a person would have read, or the screen if a program draws on all of it. */
export const readText = Effect.fnUntraced(function* (
  excerpt: Excerpt,
  display: Display | undefined,
  before: Reported,
  isLast: boolean
): Effect.fn.Return<Part<"text" | "gap" | "screenChange" | "notes", "cleaner" | "screen" | "notes">> {
  const cleaner = before.cleaner.clone()
  cleaner.page.size = display?.size()
  const alternate = display && (yield* display.modes).alternate
  const clean = yield* runInSlices(cleanExcerpt(cleaner, excerpt, { isLast, alternate }))
  const screen = display && clean.notes.includes("Screen") ? yield* display.screen : undefined
  const change = screen && before.screen && clean.text === "" ? screenChange(before.screen, screen) : undefined
  return {
    content: {
      ...clean,
      text: screen === undefined ? clean.text : joinLines(clean.text, screen.text),
      ...(change && { screenChange: change }),
      notes: clean.notes.map((_tag) => ({ _tag, ...(before.notes.includes(_tag) && { repeated: true }) }))
    },
    reported: {
      cleaner,
      screen: screen ?? (clean.text === "" ? before.screen : undefined),
      notes: [...new Set([...before.notes, ...clean.notes])]
    }
  }
})

/** What an interactive shell has done up to the offset `to`. */
export const readShell = (
  shell: ShellState | undefined,
  before: Reported,
  to: number
): Part<"commands" | "directory", "commands" | "cwd"> => {
  const finished = shell?.finished.filter(({ number, offset }) => number > before.commands && offset <= to) ?? []
  const cwd = shell?.cwd ?? before.cwd
  return {
    content: {
      ...(finished.length > 0 && { commands: finished.map((command) => Struct.pick(command, ["code", "cwd"])) }),
      ...(cwd !== before.cwd && { directory: cwd })
    },
    reported: { commands: finished.at(-1)?.number ?? before.commands, cwd }
  }
}
