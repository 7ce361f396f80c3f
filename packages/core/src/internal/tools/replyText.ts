import * as Duration from "effect/Duration"
import type { Reply } from "../../Reply.ts"
import { type Budget, fitText } from "./budget.ts"
import { noteText } from "./noteText.ts"

/** A reply in Codex's format, with lines of our own where they have something to say. */
export const replyText = (reply: Reply, { bytes: maxBytes, cappedAt }: Budget): string => {
  const { id, status, ended, log } = reply
  const text = fitText(reply.text, reply.gap, maxBytes)
  const isPartial = reply.omitted > 0 || text !== reply.text
  const notes = reply.notes.map((note) => noteText(note, id, log !== "off"))
  if (status._tag === "Exited" && status.timedOut) notes.unshift("The command reached timeout_ms and was killed.")
  if (status._tag === "Exited" && status.killed) notes.unshift("The command was killed.")
  if (text !== reply.text && cappedAt !== undefined) notes.push(`The host caps max_output_tokens at ${cappedAt}.`)
  if (isPartial && log === "incomplete") notes.push("The log is incomplete too; read_output says what it dropped.")
  return [
    `Chunk ID: ${reply.chunkId}`,
    `Wall time: ${Duration.toSeconds(reply.wallTime).toFixed(4)} seconds`,
    status._tag === "Running" ? `Process running with session ID ${id}` : `Process exited with code ${status.code}`,
    `Original token count: ${reply.tokens}`,
    ...(ended === "exit" || ended === "deadline" ? [] : [`Wait ended: ${ended}`]),
    ...(isPartial && log !== "off" ? [`Full output: read_output with session ID ${id}`] : []),
    ...notes.map((note) => `Note: ${note}`),
    "Output:",
    text
  ].join("\n")
}

/** Adds a note to the text of any tool: ahead of the output if it has that, and else at its end. */
export const withNote = (text: string, note: string | undefined): string => {
  if (note === undefined) return text
  const output = text.indexOf("\nOutput:")
  const at = output === -1 ? text.length : output
  return `${text.slice(0, at)}\nNote: ${note}${text.slice(at)}`
}
