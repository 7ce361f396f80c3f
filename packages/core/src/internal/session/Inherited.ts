import * as Context from "effect/Context"
import type { Workspace } from "../../ProcessBackend.ts"

/** What a caller's commands inherit, if it shares a tenant that was opened with others. */
export const Inherited = Context.Reference<Pick<Workspace, "env" | "attributes">>("@unified-exec/core/Inherited", {
  defaultValue: () => ({})
})
