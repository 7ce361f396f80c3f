/** The replies of the tools that only look. */
import * as Duration from "effect/Duration"
import type { LogLine, LogPage } from "../../Log.ts"
import type { Screen } from "../../Screen.ts"
import { isOverAndRead, type SessionId, type SessionInfo } from "../../SessionInfo.ts"
import { shorten } from "../text/shorten.ts"
import { noteText } from "./noteText.ts"

const MAX_COMMAND_LENGTH = 200
const MAX_GAPS_NAMED = 5

/** Of the sessions that are over and read, only the latest are worth their tokens. */
const RECENT = 10

/** A page or a screen, in parts that each format joins in its own way. */
export interface Listing {
  readonly facts: ReadonlyArray<string>
  readonly notes: ReadonlyArray<string>
  readonly output: ReadonlyArray<string>
}

export const sessionLines = (sessions: ReadonlyArray<SessionInfo>): ReadonlyArray<string> => {
  const older = new Set(sessions.filter(isOverAndRead).slice(0, -RECENT))
  const lines = sessions.filter((session) => !older.has(session)).map(sessionLine)
  return older.size === 0 ? lines : [...lines, `Not shown: ${older.size} older finished sessions.`]
}

const sessionLine = ({ id, command, cwd, tty, age, status, background, unreadBytes }: SessionInfo): string => {
  const facts = [
    status._tag === "Running"
      ? `running for ${Math.round(Duration.toSeconds(age))} s`
      : `${status._tag === "Exited" && status.killed ? "killed, " : ""}exited with code ${status.code}`,
    background && "background processes running",
    tty && "tty",
    unreadBytes > 0 && `${unreadBytes} bytes unread`,
    `in ${cwd}`
  ]
  const shown = shorten(JSON.stringify(command), MAX_COMMAND_LENGTH)
  return `${id}: ${facts.filter(Boolean).join(", ")}: ${shown}`
}

export const screenListing = ({ text, cursor, cols, rows }: Screen): Listing => ({
  facts: [`Screen: ${cols} columns, ${rows} rows`, `Cursor: row ${cursor.row}, column ${cursor.col}`],
  notes: [],
  output: [text]
})

export const pageListing = (page: LogPage, id: SessionId, isSearch: boolean): Listing => {
  const { lines, totalLines, next, dropped } = page
  const matches = lines.filter((line) => line.match).length
  const gaps = dropped.map(({ fromLine, toLine, bytes }) => `${bytes} bytes in lines ${fromLine}-${toLine}`)
  const notes = page.notes.map((note) => noteText(note, id, true))
  if (gaps.length > 0) {
    const named = gaps.slice(0, MAX_GAPS_NAMED).join(", ") + (gaps.length > MAX_GAPS_NAMED ? " and more" : "")
    notes.unshift(`The log dropped ${named}, because ${page.dropReason}.`)
  }
  if (isSearch && lines.some((line) => line.cut ?? line.startByte)) {
    notes.push("Long lines are cut at …. To read one, give start_line and start_byte, and no pattern.")
  }
  const facts = [
    `Total lines: ${totalLines}`,
    ...(isSearch ? [`Matches: ${matches}${next ? " so far" : ""}`] : []),
    next === undefined
      ? "End of the output so far."
      : `More: call again with start_line ${next.startLine}${next.startByte > 0 ? ` and start_byte ${next.startByte}` : ""}`
  ]
  return { facts, notes, output: lines.map(numbered) }
}

const numbered = ({ number, text, startByte, cut }: LogLine): string =>
  `${number}: ${startByte === undefined ? "" : `[from byte ${startByte}]…`}${text}${cut ? "…" : ""}`
