import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { InvalidInput, SpawnFailed } from "@unified-exec/core/Errors"
import type { Pause } from "@unified-exec/core/Pause"
import type { UnifiedExec } from "@unified-exec/core/UnifiedExec"
import * as NodeUnifiedExec from "../NodeUnifiedExec.ts"
import type { SandboxOptions } from "../Sandbox.ts"

/** The service with or without the sandbox, whose code only loads if it is asked for. */
export const layerFor = (
  options: NodeUnifiedExec.Options,
  sandbox: SandboxOptions | undefined
): Layer.Layer<UnifiedExec | Pause, InvalidInput | SpawnFailed> =>
  sandbox === undefined
    ? NodeUnifiedExec.layer(options)
    : Layer.unwrap(
        Effect.map(
          Effect.promise(() => import("../Sandbox.ts")),
          ({ layer }) => layer({ ...options, ...sandbox })
        )
      )
