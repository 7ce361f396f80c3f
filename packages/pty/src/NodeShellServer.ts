/**
 * A host that serves its shell to other processes and machines. `unified-exec host` is this.
 *
 * ```ts
 * const server = yield* NodeShellServer.make({ socket: "/run/agents/shell.sock", sandbox: {} })
 * ```
 */
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { InvalidInput, type SpawnFailed } from "@unified-exec/core/Errors"
import * as ShellServer from "@unified-exec/core/ShellServer"
import { realpathSync } from "node:fs"
import { resolve } from "node:path"
import type { Duplex } from "node:stream"
import { existingDirectory } from "./internal/os/paths.ts"
import { detectPlatform } from "./internal/os/Platform.ts"
import { socketOf } from "./internal/remote/duplex.ts"
import { listenOnSocket } from "./internal/remote/listenOnSocket.ts"
import { listenOnWebSocket, type WebSocketOptions } from "./internal/remote/listenOnWebSocket.ts"
import { readTokens, type Token } from "./internal/remote/tokens.ts"
import * as NodeShellHost from "./NodeShellHost.ts"

export type { Token }

export interface Options extends NodeShellHost.Options {
  /** How long a tenant outlives its last client. The default is 1 hour. */
  readonly lease?: Duration.Input | undefined
  /** A Unix socket to serve, in a directory that only this user can enter. A missing one is made so. */
  readonly socket?: string | undefined
  /** A WebSocket to serve. It needs `tokens`, or a `tokenFile`, which sandboxes then cannot read. */
  readonly listen?:
    | (Omit<WebSocketOptions, "tokens"> & { readonly tokens?: ReadonlyArray<Token>; readonly tokenFile?: string })
    | undefined
}

export interface NodeShellServer extends Pick<ShellServer.ShellServer, "awaitIdle"> {
  /** The socket's path and the WebSocket's URL, as far as they are served. */
  readonly addresses: ReadonlyArray<string>
  /** Serves one more client, on a stream of your own, until that ends. */
  readonly serveStream: (stream: Duplex) => Effect.Effect<void>
}

/** Closing the scope ends every tenant's processes. */
export const make = Effect.fnUntraced(function* (
  options: Options = {}
): Effect.fn.Return<NodeShellServer, InvalidInput | SpawnFailed, Scope.Scope> {
  const { lease, socket, listen, cwd, passEnv, sandbox } = options
  yield* detectPlatform
  const secrets = [socket, socket && `${socket}.lock`, listen?.tokenFile].flatMap((path) =>
    path ? [resolve(path)] : []
  )
  const host = yield* Layer.build(NodeShellHost.layer({ ...options, hide: [...(options.hide ?? []), ...secrets] }))
  const server = yield* Effect.provideContext(
    ShellServer.make({ lease, workspace: { cwd, passEnv, sandbox }, realPath }),
    host
  )

  const addresses = socket === undefined ? [] : [yield* listenOnSocket(server, socket)]
  if (listen !== undefined) {
    const tokens = [
      ...(listen.tokens ?? []),
      ...(listen.tokenFile === undefined ? [] : yield* readTokens(listen.tokenFile))
    ]
    addresses.push(yield* listenOnWebSocket(server, { ...listen, tokens }))
  }
  return {
    addresses,
    awaitIdle: server.awaitIdle,
    serveStream: (stream) => Effect.scoped(Effect.flatMap(socketOf(stream), server.serve))
  }
})

const realPath = (path: string, base: string | undefined): Effect.Effect<string, InvalidInput> =>
  Effect.mapBoth(existingDirectory(base, path), {
    onSuccess: (directory) => realpathSync(directory),
    onFailure: ({ message }) => new InvalidInput({ message })
  })
