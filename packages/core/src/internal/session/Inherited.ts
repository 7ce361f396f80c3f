import * as Context from "effect/Context"
import type { Workspace } from "../../ProcessBackend.ts"

/** The variables that a caller's commands inherit, if it shares a tenant that was opened with others. */
export const Inherited = Context.Reference<Workspace["env"]>("@unified-exec/core/Inherited", {
  defaultValue: () => undefined
})
