import * as Duration from "effect/Duration"
import type { Reply } from "../../Reply.ts"
import { fitText } from "./budget.ts"
import { noteText } from "./noteText.ts"

/** A reply in Codex's format, with lines of our own where they have something to say. */
export const replyText = (reply: Reply, maxBytes: number): string => {
  const { id, status, ended, log } = reply
  const text = fitText(reply.text, reply.gap, maxBytes)
  const isPartial = reply.omitted > 0 || text !== reply.text
  const notes = reply.notes.map((note) => noteText(note, id, log !== "off"))
  if (status._tag === "Exited" && status.timedOut) notes.unshift("The command reached timeout_ms and was killed.")
  if (status._tag === "Exited" && status.killed) notes.unshift("The command was killed.")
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
