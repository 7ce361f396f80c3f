import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { SpawnFailed } from "@unified-exec/core/Errors"
import type { Monitor } from "@unified-exec/core/Monitor"
import type { SpawnRequest } from "@unified-exec/core/ProcessBackend"
import type { Surroundings } from "@unified-exec/core/Setup"
import type { Launch } from "../os/Starter.ts"

/** Each gives the reason why a sandbox no longer holds a command, whose processes must then end at once. */
export interface Breach {
  readonly check: Effect.Effect<string | undefined>
  readonly wait: Effect.Effect<string>
}

/** A launch as a sandbox has rewritten it. */
interface Confined {
  readonly launch: Launch
  readonly monitor?: Monitor
  readonly breach?: Breach
}

export interface Confinement {
  /** What to put before a path to reach it as commands see it. */
  readonly root: string
  /** The command has a parent that, like a shell, reports death by a signal as the code 128 + its number. */
  readonly hidesSignals: boolean
  readonly sandbox?: Surroundings["sandbox"]
  readonly confine: (launch: Launch, request: SpawnRequest) => Effect.Effect<Confined, SpawnFailed, Scope.Scope>
}

export const UNCONFINED: Confinement = {
  root: "",
  hidesSignals: false,
  confine: (launch) => Effect.succeed({ launch })
}
