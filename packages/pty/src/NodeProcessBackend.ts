/** Terminals and pipes on Linux and macOS. */
import * as Layer from "effect/Layer"
import { ProcessBackend } from "@unified-exec/core/ProcessBackend"
import { makeBackend } from "./internal/backend.ts"

export interface BackendOptions {
  /** Where commands run unless they say otherwise, and what a relative `cwd` is relative to. The host's by default. */
  readonly cwd?: string | undefined
  /** Variables of the host that commands get although they are named like credentials. */
  readonly passEnv?: ReadonlyArray<string> | undefined
}

export const layer = (options: BackendOptions = {}): Layer.Layer<ProcessBackend> =>
  Layer.effect(ProcessBackend, makeBackend(options))
