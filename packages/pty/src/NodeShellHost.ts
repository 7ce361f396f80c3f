/**
 * A host for many tenants, ready to run on Node. They share one watchdog and one set of budgets.
 *
 * ```ts
 * const chat = (name: string) => Effect.provide(conversation, ShellHost.layerTenant(name, { cwd: `/srv/${name}` }))
 * Effect.all([chat("ada"), chat("bob")], { concurrency: 2 }).pipe(Effect.provide(NodeShellHost.layer()))
 * ```
 */
import * as Layer from "effect/Layer"
import type { InvalidInput } from "@unified-exec/core/Errors"
import { type HostOptions, ShellHost } from "@unified-exec/core/ShellHost"
import * as NodeLogStore from "./NodeLogStore.ts"
import * as NodeProcessBackend from "./NodeProcessBackend.ts"
import type * as NodeUnifiedExec from "./NodeUnifiedExec.ts"

export interface Options extends NodeUnifiedExec.Options, HostOptions {}

export const layer = (options: Options = {}): Layer.Layer<ShellHost, InvalidInput> =>
  Layer.provide(ShellHost.layer(options), [
    NodeProcessBackend.layer(options),
    options.log === false ? Layer.empty : NodeLogStore.layer
  ])
