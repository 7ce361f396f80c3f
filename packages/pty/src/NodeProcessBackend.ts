/** Terminals and pipes on Linux and macOS. */
import * as Layer from "effect/Layer"
import { ProcessBackend, type Workspace } from "@unified-exec/core/ProcessBackend"
import { makeBackend } from "./internal/host/backend.ts"

export type BackendOptions = Omit<Workspace, "sandbox">

export const layer = (options: BackendOptions = {}): Layer.Layer<ProcessBackend> =>
  Layer.effect(ProcessBackend, makeBackend(options))
