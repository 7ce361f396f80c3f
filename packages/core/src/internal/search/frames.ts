/** What a line showed at one time or another, found without drawing it. That is far cheaper than cleaning. */
import { BINARY_MARKER } from "../text/readable.ts"
import { Tokenizer } from "../text/Tokenizer.ts"

/** Stands for any move or edit but a return to the margin. */
const MOVE = "\b"

/** The sequences that move the cursor or edit, by name. */
const MOVES = new Set([..."ABCDEFGHJPX@bdfsu".split(""), "ESC 7", "ESC 8", "ESC M", "ESC c"])

// oxlint-disable-next-line no-control-regex
const IGNORED = /[\x07\x0e\x0f\ufeff]/g
// oxlint-disable-next-line no-control-regex
const BETWEEN_FRAMES = /[\x00-\x08\x0a-\x1f]/
// oxlint-disable-next-line no-control-regex
const BETWEEN_TEXTS = /[\x00-\x08\x0b-\x1f\ufffd]+/g

/** The text with no sequences. A carriage return stands for those that start a line over, and `MOVE` for other moves. */
const flatten = (text: string): string => {
  if (!text.includes("\x1b")) return text
  let flat = ""
  const tokenizer = new Tokenizer()
  tokenizer.write(text, {
    text: (run) => (flat += run),
    stray: (body) => (flat += MOVE + body + MOVE),
    sequence: (name, parameters) => {
      if (name === "K") flat += Number(parameters) > 0 ? "\r" : ""
      else if (name === "G" && Number(parameters) <= 1) flat += "\r"
      else if (MOVES.has(name)) flat += MOVE
    }
  })
  return tokenizer.isInSequence ? flat + MOVE + tokenizer.unfinished : flat
}

/** Each piece of text that was printed in one go. */
export const framesOf = (text: string): Array<string> => flatten(text).split(BETWEEN_FRAMES)

/**
 * Lines in which a pattern matches if it matches the cleaned text or a frame: every frame, and what is left where the
 * last ones cover earlier ones only in part. Gives `undefined` if only cleaning can tell.
 */
export const candidatesIn = (text: string): string | undefined => {
  const flat = flatten(text).replaceAll(IGNORED, "")
  if (flat.includes(MOVE)) return undefined
  if (!flat.includes("\0")) return withOverlays(flat)
  // Binary data is shown by pictures or a marker, and the text in it is searched piece by piece.
  return [withOverlays(flat.replaceAll("\0", "␀")), BINARY_MARKER, flat.replaceAll(BETWEEN_TEXTS, "\n")].join("\n")
}

const withOverlays = (flat: string): string => {
  if (!/\r(?!\n)/.test(flat)) return flat.replaceAll("\r", "")
  const overlaid = flat.split("\n").flatMap(overlay)
  return [flat.replaceAll("\r", "\n"), ...overlaid].join("\n")
}

const overlay = (line: string): Array<string> => {
  let shown = ""
  let pieces = 0
  for (let end = line.length; end > 0;) {
    const start = line.lastIndexOf("\r", end - 1) + 1
    if (end - start > shown.length) {
      shown += line.slice(start + shown.length, end)
      pieces++
    }
    end = start - 1
  }
  return pieces > 1 ? [shown] : []
}
