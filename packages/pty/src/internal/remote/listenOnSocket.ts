import * as Effect from "effect/Effect"
import * as FiberSet from "effect/FiberSet"
import type * as Scope from "effect/Scope"
import { InvalidInput } from "@unified-exec/core/Errors"
import type { ShellServer } from "@unified-exec/core/ShellServer"
import { once } from "node:events"
import { lstatSync, rmSync } from "node:fs"
import { createServer, type ListenOptions, type Server } from "node:net"
import { errorMessage } from "../os/errors.ts"
import { tryLock } from "../os/lock.ts"
import { socketOf } from "./duplex.ts"
import { privateSocketPath } from "./socketPath.ts"

export const listenOnSocket = Effect.fnUntraced(function* (
  serve: ShellServer["serve"],
  given: string
): Effect.fn.Return<string, InvalidInput, Scope.Scope> {
  const path = yield* privateSocketPath(given)
  if (!(yield* tryLock(`${path}.lock`))) return yield* new InvalidInput({ message: `Another host serves ${path}.` })
  // With the lock held, a socket that is there was left by a host that was killed.
  if (lstatSync(path, { throwIfNoEntry: false })?.isSocket()) rmSync(path)
  const fork = yield* FiberSet.makeRuntime()
  const server = createServer((stream) => void fork(Effect.scoped(Effect.flatMap(socketOf(stream), serve))))
  yield* listen(server, { path })
  return path
})

export const listen = (server: Server, where: ListenOptions): Effect.Effect<unknown, InvalidInput, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.tryPromise({
      try: () => once(server.listen(where), "listening"),
      catch: (error) => new InvalidInput({ message: `The host cannot listen: ${errorMessage(error)}` })
    }),
    () => Effect.sync(() => server.close())
    // A connection that cannot be accepted, as when descriptors run out, must not end the host.
  ).pipe(Effect.map(() => server.on("error", () => {})))
