/** What differs between MCP clients. */
import * as Effect from "effect/Effect"
import type { Shell } from "@unified-exec/core/UnifiedExec"

/** Most clients give up on a call after 60 s. */
export const shortWait = (minPollWait: number): number => Math.max(55_000, minPollWait)

/** By the names that they give. These set no such limit. */
const PATIENT = /^(claude-code|Visual Studio Code)/

export const isPatient = (clientName: string = ""): boolean => PATIENT.test(clientName)

/** The same shell, whose tools reply before a client gives up. */
export const withShortWaits = (shell: Shell): Shell => ({
  ...shell,
  setup: Effect.map(shell.setup, (setup) => {
    const { minPollWait, maxPollWait } = setup.limits
    const lowered = Math.min(maxPollWait, shortWait(minPollWait))
    return { ...setup, limits: { ...setup.limits, maxPollWait: lowered } }
  })
})
