import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { SpawnFailed } from "@unified-exec/core/Errors"
import { Server } from "node:net"
import { helperEnvironment, startChild } from "../children.ts"
import type { Namespaces } from "./namespaces.ts"
import { sandboxFailure } from "./requirements.ts"

const HAND_OVER = `const server = require("node:net").createServer()
server.listen(0, "127.0.0.1", () => process.send("", server, () => process.exit()))`

/** A socket that listens on the sandbox's loopback and is served by the host. It is the only way out. */
export const listenInside = ({
  enterNetwork: [file = "", ...args]
}: Namespaces): Effect.Effect<Server, SpawnFailed, Scope.Scope> =>
  Effect.acquireRelease(
    startChild(
      file,
      [...args, process.execPath, "--eval", HAND_OVER],
      { stdio: ["ignore", "ignore", "ignore", "ipc"], env: helperEnvironment(), cwd: "/" },
      ({ child }) => {
        let server: unknown
        child.on("message", (_, handle) => (server = handle))
        return new Promise<unknown>((resolve) => child.on("close", () => resolve(server)))
      }
    ).pipe(
      Effect.flatMap((received) => Effect.promise(() => received)),
      Effect.filterOrFail(
        (server) => server instanceof Server,
        () => sandboxFailure("nsenter could not join its network.")
      )
    ),
    (server) => Effect.sync(() => server.close())
  )
