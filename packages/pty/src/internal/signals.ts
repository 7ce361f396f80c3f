import type { ProcessExit } from "@unified-exec/core/ProcessBackend"
import { constants } from "node:os"

const SIGNAL_NUMBERS: ReadonlyArray<readonly [string, number]> = Object.entries(constants.signals)

/** Takes a signal's name or its number. */
export const deathBy = (signal: number | string): ProcessExit => {
  const [name, number] = SIGNAL_NUMBERS.find((entry) => entry.includes(signal)) ?? [`SIG${signal}`, Number(signal)]
  return { code: 128 + number, signal: name }
}
