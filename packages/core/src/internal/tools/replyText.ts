import * as Arr from "effect/Array"
import * as Duration from "effect/Duration"
import type { Reply } from "../../Reply.ts"
import { shorten } from "../text/shorten.ts"
import { type Budget, fitText } from "./budget.ts"
import { noteText } from "./noteText.ts"
import { endNotes } from "./waitedText.ts"

/** A reply in Codex's format, with lines of our own where they have something to say. */
export const replyText = (reply: Reply, { tokens, cappedAt }: Budget): string => {
  const { id, status, ended, log, screenChange, commands = [] } = reply
  const whole = screenChange?.rows.map(({ number, text }) => `${number}: ${text}`).join("\n") ?? reply.text
  const text = fitText(whole, reply.gap, tokens)
  const isPartial = reply.omitted > 0 || text !== whole
  const notes = reply.notes.filter((note) => !("repeated" in note)).map((note) => noteText(note, id, log !== "off"))
  for (const { code, earlier } of commands) if (earlier) notes.push(`An earlier command exited with code ${code}.`)
  const errors = omittedErrors(reply, text, isPartial)
  if (screenChange !== undefined) notes.push(changeText(screenChange))
  if (status._tag === "Exited" && status.timedOut) notes.unshift("The command reached timeout_ms and was killed.")
  if (status._tag === "Exited" && status.killed) notes.unshift("The command was killed.")
  if (text !== whole && cappedAt !== undefined) notes.push(`The host caps max_output_tokens at ${cappedAt}.`)
  if (isPartial && log === "incomplete") notes.push("The log is incomplete too; read_output says what it dropped.")
  notes.push(...endNotes(reply.ends ?? []))
  return [
    `Chunk ID: ${reply.chunkId}`,
    `Wall time: ${Duration.toSeconds(reply.wallTime).toFixed(4)} seconds`,
    status._tag === "Running" ? `Process running with session ID ${id}` : `Process exited with code ${status.code}`,
    `Original token count: ${reply.tokens}`,
    ...(ended === "exit" || ended === "deadline" ? [] : [`Wait ended: ${ended}`]),
    ...commands.filter(({ earlier }) => !earlier).map(({ code }) => `Command exited with code ${code}`),
    ...(reply.directory === undefined ? [] : [`Directory: ${oneLine(reply.directory)}`]),
    ...((isPartial || errors.length > 0) && log !== "off" ? [`Full output: read_output with session ID ${id}`] : []),
    ...notes.map((note) => `Note: ${note}`),
    ...errors,
    "Output:",
    text
  ].join("\n")
}

const changeText = ({ rows, cursor }: NonNullable<Reply["screenChange"]>): string =>
  `${rows.length > 0 ? "Changed rows only" : "The screen is unchanged"}. Cursor: row ${cursor.row}, column ${cursor.col}.`

const MAX_ERRORS = 5
const MAX_ERROR_LENGTH = 300

const omittedErrors = ({ errors = [] }: Reply, shown: string, isPartial: boolean): Array<string> => {
  const omitted = Arr.dedupeWith(errors, (a, b) => a.text === b.text).filter(
    ({ text, earlier }) => (isPartial || earlier) && !shown.includes(text)
  )
  const lines = omitted.slice(0, MAX_ERRORS).map(({ number, text }) => `${number}: ${shorten(text, MAX_ERROR_LENGTH)}`)
  if (lines.length === 0) return []
  return [
    `Omitted lines that look like errors${omitted.length > MAX_ERRORS ? `, the first ${MAX_ERRORS}` : ""}:`,
    ...lines
  ]
}

const oneLine = (path: string): string => (/\p{Control}/u.test(path) ? JSON.stringify(path) : path)

/** Adds a note to the text of any tool: ahead of the output if it has that, and else at its end. */
export const withNote = (text: string, note: string | undefined): string => {
  if (note === undefined) return text
  const output = text.indexOf("\nOutput:")
  const at = output === -1 ? text.length : output
  return `${text.slice(0, at)}\nNote: ${note}${text.slice(at)}`
}
