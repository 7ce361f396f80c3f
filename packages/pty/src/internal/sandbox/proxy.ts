import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import type * as Scope from "effect/Scope"
import { randomUUID } from "node:crypto"
import { createServer, type IncomingMessage, type RequestListener } from "node:http"
import type { Server, Socket } from "node:net"
import { setImmediate as nextTurn } from "node:timers/promises"
import { forward, tunnel } from "./forward.ts"
import { allows, type HostRule, parseHost, type Target } from "./hosts.ts"

/** One command's right to use the proxy. Its URL holds a secret, by which a refusal finds the command. */
export interface Pass {
  readonly url: string
  /** The reasons of the latest refusals. */
  readonly refusals: Queue.Queue<string>
  /** Completes when the proxy has read every request that has been sent to it. */
  readonly caughtUp: Effect.Effect<void>
}

type Admission = Target | { readonly status: 400 | 403 | 407; readonly reason: string }

const MAX_REFUSALS = 8

const CHALLENGE = 'Basic realm="unified-exec"'

/** Serves `listener` as an HTTP proxy to the allowed hosts, and gives a way to issue passes. */
export const serveProxy = Effect.fnUntraced(function* (
  listener: Server,
  rules: ReadonlyArray<HostRule>
): Effect.fn.Return<{ readonly issuePass: Effect.Effect<Pass, never, Scope.Scope> }, never, Scope.Scope> {
  const passes = new Map<string | undefined, Pass>()
  const sockets = new Set<Socket>()
  let accepted = 0

  const admit = ({ headers }: IncomingMessage, authority: string | undefined, defaultPort: number): Admission => {
    const pass = passes.get(headers["proxy-authorization"])
    if (pass === undefined) return { status: 407, reason: "Use the credentials in HTTP_PROXY." }
    const parsed = parseHost(authority ?? "")
    if (parsed === undefined) return { status: 400, reason: "That is not a proxy request." }
    const target = { host: parsed.host, port: parsed.port ?? defaultPort }
    if (allows(rules, target)) return target
    const reason = `The sandbox refused a connection to ${target.host}:${target.port}, which is not an allowed host.`
    // Before the answer, so a command that has seen the refusal cannot end without it.
    Queue.offerUnsafe(pass.refusals, reason)
    return { status: 403, reason }
  }

  const serve: RequestListener = (request, response) => {
    const url = URL.parse(request.url ?? "")
    const admission = admit(request, url?.protocol === "http:" ? url.host : undefined, 80)
    if ("host" in admission) return url && forward(request, response, admission, url)
    return response.writeHead(admission.status, { "proxy-authenticate": CHALLENGE }).end(`${admission.reason}\n`)
  }

  // It is for the host to say whether an upload may go on.
  const server = createServer({ requestTimeout: 0 }, serve).on("checkContinue", serve)
  server.on("connect", (request, client, head) => {
    const admission = admit(request, request.url, 443)
    if ("host" in admission) return tunnel(client, head, admission)
    client.end(
      `HTTP/1.1 ${admission.status} Refused\r\nproxy-authenticate: ${CHALLENGE}\r\nconnection: close\r\ncontent-length: 0\r\n\r\n`
    )
    client.resume()
  })

  listener
    .on("error", () => {})
    .on("connection", (socket) => {
      accepted++
      sockets.add(socket.on("error", () => {}).on("close", () => sockets.delete(socket)))
      socket.allowHalfOpen = true
      server.emit("connection", socket)
    })
  yield* Effect.addFinalizer(() => Effect.sync(() => sockets.forEach((socket) => socket.destroy())))

  // A whole turn of the event loop accepts a connection if any waits, and reads those that were accepted before.
  const caughtUp = Effect.promise(async () => {
    await nextTurn()
    for (let before = -1; before !== accepted; await nextTurn()) before = accepted
  })

  const address = listener.address()
  const port = typeof address === "object" ? address?.port : undefined
  const issuePass = Effect.gen(function* () {
    const credentials = `command:${randomUUID()}`
    const header = `Basic ${btoa(credentials)}`
    const pass: Pass = {
      url: `http://${credentials}@127.0.0.1:${port}`,
      refusals: yield* Queue.sliding<string>(MAX_REFUSALS),
      caughtUp
    }
    passes.set(header, pass)
    yield* Effect.addFinalizer(() => Effect.sync(() => passes.delete(header)))
    return pass
  })
  return { issuePass }
})
