import * as Effect from "effect/Effect"
import type { Action, Decision, Rules } from "@unified-exec/core/Policy"
import { callOut } from "./callOut.ts"

/** As `Policy` describes. A rejection denies. */
export interface PromisePolicy {
  readonly decide: (action: Action) => Decision | Promise<Decision>
  readonly approve?: (action: Action, signal: AbortSignal) => Promise<boolean>
}

export const toRules = ({ decide, approve }: PromisePolicy): Rules => ({
  decide: (action) => Effect.promise(async () => decide(action)),
  approve: approve && ((action) => callOut((signal) => approve(action, signal)))
})
