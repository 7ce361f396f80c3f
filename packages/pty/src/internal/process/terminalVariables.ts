import { attempt } from "../os/errors.ts"
import type { PrivateDirectory } from "../os/PrivateDirectory.ts"
import type { Environment } from "../os/Starter.ts"
import { RESET_AFTER_PROFILE, without } from "./environment.ts"
import { historyVariables, usersOwn } from "./history.ts"
import {
  APPLY_DEFAULTS,
  BASH_VARIABLES,
  DEFAULTS_AFTER_SOURCE,
  defaultsVariables,
  zshVariables
} from "./shellDefaults.ts"
import { exportsOf } from "./shells.ts"

export interface TerminalSetting {
  readonly files: PrivateDirectory
  readonly isSandboxed: boolean
  /** The caller has set or unset these. */
  readonly callersNames: ReadonlyArray<string>
  /** Gives bash code that defines the functions of the user's profile. */
  readonly defineFunctions: () => string
}

/** Adds what keeps interactive programs off the user's own files. A terminal still starts if no file can be written. */
export const withTerminalVariables = (
  env: Environment,
  { files, isSandboxed, callersNames, defineFunctions }: TerminalSetting
): Environment => {
  const history = attempt(() => historyVariables(files, isSandboxed ? "/tmp" : files.path())) ?? {}
  const ours = {
    ...usersOwn(env, "PYTHONSTARTUP"),
    ...usersOwn(env, "VIMINIT"),
    ...history,
    ...BASH_VARIABLES,
    // A persistent bash runs this when it starts.
    UNIFIED_EXEC_BASH_SETUP: `${defineFunctions()}${APPLY_DEFAULTS}; ${DEFAULTS_AFTER_SOURCE}`,
    ...attempt(() => zshVariables(files))
  }
  const all = { ...env, ...without(ours, callersNames) }
  const once = exportsOf(all, [...RESET_AFTER_PROFILE, ...Object.keys(history)])
  return { ...all, ...defaultsVariables(exportsOf(all, ["HISTFILE"]), once) }
}
