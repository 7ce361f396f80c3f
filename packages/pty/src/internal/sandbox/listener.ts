import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { SpawnFailed } from "@unified-exec/core/Errors"
import { Server } from "node:net"
import { runChild } from "../children.ts"
import type { Namespaces } from "./namespaces.ts"
import { sandboxFailure } from "./requirements.ts"

const HAND_OVER = `const server = require("node:net").createServer()
server.listen(0, "127.0.0.1", () => process.send("", server, () => process.exit()))`

/** A socket that listens on the sandbox's loopback and is served by the host. It is the only way out. */
export const listenInside = Effect.fnUntraced(function* ({
  enterNetwork: [file = "", ...args]
}: Namespaces): Effect.fn.Return<Server, SpawnFailed, Scope.Scope> {
  const received: Array<unknown> = []
  yield* runChild(
    file,
    [...args, process.execPath, "--eval", HAND_OVER],
    ["ignore", "ignore", "ignore", "ipc"],
    (child) => child.on("message", (_, handle) => received.push(handle))
  )
  const [server] = received
  if (!(server instanceof Server)) return yield* sandboxFailure("nsenter could not join its network.")
  yield* Effect.addFinalizer(() => Effect.sync(() => server.close()))
  return server
}, Effect.uninterruptible)
