import type { Size } from "../../ProcessBackend.ts"

/** xterm does these one step at a time, so ten bytes with a huge count would block the host for minutes. */
export const REPEATED_STEPS = "LMSTIZb".split("")

/** A character may be repeated so often, or to fill a row. Programs repeat one only to draw a line. */
const MAX_REPEAT = 256

/** The highest count that is emulated. For all but a repeat, a higher one would do the same. */
export const maxCount = (name: string, { cols, rows }: Size): number => {
  if (!REPEATED_STEPS.includes(name)) return Infinity
  return name === "b" ? Math.max(MAX_REPEAT, cols) : name === "I" || name === "Z" ? cols : rows
}
