import { type Shell, UnifiedExec } from "@unified-exec/core"
import * as Sandbox from "@unified-exec/pty/Sandbox"
import { Effect } from "effect"
import { once } from "node:events"
import { createServer } from "node:http"
import type { ListenOptions } from "node:net"
import { codeOf, scratchIn, wait } from "./support.ts"

/** Unlike `/tmp`, the sandbox can see this. */
export const visible = scratchIn("/var/tmp")

export const sandboxed = <A, E, R>(
  options: Parameters<typeof Sandbox.layer>[0],
  use: (shell: Shell) => Effect.Effect<A, E, R>
) => Effect.provide(UnifiedExec.use(use), Sandbox.layer(options))

export const succeeds = (shell: Shell, cmd: string, cwd?: string) =>
  Effect.map(shell.exec({ cmd, cwd, wait }), (reply) => codeOf(reply) === 0)

export const mockServer = Effect.fnUntraced(function* (where: ListenOptions) {
  const requests: Array<string> = []
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url} ${request.headers["proxy-authorization"] ?? ""}`.trim())
    if (request.url === "/odd") request.socket.end("HTTP/1.1 099 Odd\r\n\r\n")
    else request.pipe(response.setHeader("connection", "close"))
  })
  yield* Effect.acquireRelease(
    Effect.promise(() => once(server.listen(where), "listening")),
    () => Effect.sync(() => server.close())
  )
  const address = server.address()
  return { requests, authority: typeof address === "object" ? `${address?.address}:${address?.port}` : address }
})
