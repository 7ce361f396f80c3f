import * as Effect from "effect/Effect"
import type { ProcessExit } from "@unified-exec/core/ProcessBackend"
import { deathBy } from "../os/signals.ts"

export interface SentSignals {
  readonly record: (...signals: ReadonlyArray<NodeJS.Signals>) => Effect.Effect<void>
  readonly explain: (exit: ProcessExit) => ProcessExit
}

/** A parent in between reports death by a signal as 128 + its number. Such a code proves a signal that we sent. */
export const makeSentSignals = (): SentSignals => {
  const sent = new Set<NodeJS.Signals>()
  return {
    record: (...signals) => Effect.sync(() => signals.forEach((signal) => sent.add(signal))),
    explain: (exit) => [...sent].map(deathBy).find(({ code }) => code === exit.code) ?? exit
  }
}
