import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { randomUUID } from "node:crypto"
import { lookup } from "node:dns"
import { createServer, type IncomingMessage, request as httpRequest, type ServerResponse } from "node:http"
import { BlockList, connect, type LookupFunction, type Server, type Socket } from "node:net"
import { type Duplex, pipeline } from "node:stream"
import { attempt } from "../os/errors.ts"
import { allows, type HostRule, parseHost, type Target } from "./hosts.ts"

/** One command's right to use the proxy. Its URL holds a secret, by which a refusal finds the command. */
export interface Pass {
  readonly url: string
  /** Gives the reason of the first refusal. */
  readonly refused: Deferred.Deferred<string>
}

type Admission = Target | { readonly status: 400 | 403 | 407; readonly reason: string }

const CHALLENGE = 'Basic realm="unified-exec"'

/** Serves `listener` as an HTTP proxy to the allowed hosts, and gives a way to issue passes. */
export const serveProxy = Effect.fnUntraced(function* (
  listener: Server,
  rules: ReadonlyArray<HostRule>
): Effect.fn.Return<{ readonly issuePass: Effect.Effect<Pass, never, Scope.Scope> }, never, Scope.Scope> {
  const passes = new Map<string | undefined, Pass>()
  const sockets = new Set<Socket>()

  const admit = ({ headers }: IncomingMessage, authority: string | undefined, defaultPort: number): Admission => {
    const pass = passes.get(headers["proxy-authorization"])
    if (pass === undefined) return { status: 407, reason: "Use the credentials in HTTP_PROXY." }
    const parsed = parseHost(authority ?? "")
    if (parsed === undefined) return { status: 400, reason: "That is not a proxy request." }
    const target = { host: parsed.host, port: parsed.port ?? defaultPort }
    if (allows(rules, target)) return target
    const reason = `The sandbox refused a connection to ${target.host}:${target.port}, which is not an allowed host.`
    // Before the answer, so a command that has seen the refusal cannot end without it.
    Deferred.doneUnsafe(pass.refused, Effect.succeed(reason))
    return { status: 403, reason }
  }

  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    const url = URL.parse(request.url ?? "")
    const admission = admit(request, url?.protocol === "http:" ? url.host : undefined, 80)
    if ("host" in admission) return forward(request, response, admission, `${url?.pathname}${url?.search}`, url?.host)
    response.writeHead(admission.status, { "proxy-authenticate": CHALLENGE }).end(`${admission.reason}\n`)
  }).on("connect", (request, client, head) => {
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
      sockets.add(socket.on("error", () => {}).on("close", () => sockets.delete(socket)))
      server.emit("connection", socket)
    })
  yield* Effect.addFinalizer(() => Effect.sync(() => sockets.forEach((socket) => socket.destroy())))

  const address = listener.address()
  const port = typeof address === "object" ? address?.port : undefined
  const issuePass = Effect.gen(function* () {
    const credentials = `command:${randomUUID()}`
    const header = `Basic ${btoa(credentials)}`
    const pass: Pass = { url: `http://${credentials}@127.0.0.1:${port}`, refused: yield* Deferred.make<string>() }
    passes.set(header, pass)
    yield* Effect.addFinalizer(() => Effect.sync(() => passes.delete(header)))
    return pass
  })
  return { issuePass }
})

const tunnel = (client: Duplex, head: Buffer, target: Target): void => {
  const upstream = connect({ ...destination(target), allowHalfOpen: true })
  const refuse = (): void => void client.end("HTTP/1.1 502 Bad Gateway\r\n\r\n").resume()
  client.on("close", () => upstream.destroy())
  upstream.on("error", refuse).on("connect", () => {
    upstream.off("error", refuse).write(head)
    client.write("HTTP/1.1 200 Connection Established\r\n\r\n")
    pipeline(client, upstream, client, () => {})
  })
}

const forward = (
  request: IncomingMessage,
  response: ServerResponse,
  target: Target,
  path: string,
  host: string | undefined
): void => {
  const { "proxy-authorization": _secret, "proxy-connection": _hop, trailer: _trailer, ...headers } = request.headers
  const options = { ...destination(target), method: request.method, path, headers: { ...headers, host }, agent: false }
  const fail = (why: string): void =>
    void (response.headersSent ? response.destroy() : response.writeHead(502, "Bad Gateway").end(`${why}\n`))
  // Node throws on some of what its own parser lets in, and either side could crash the host with that.
  const upstream = attempt(() =>
    httpRequest(options, (answer) => {
      const { trailer: _, ...answered } = answer.headersDistinct
      if (attempt(() => response.writeHead(answer.statusCode ?? 502, answered)) === undefined) return response.destroy()
      return pipeline(answer, response, () => {})
    })
  )
  if (upstream === undefined) return fail("The request is malformed.")
  response.on("close", () => upstream.destroy())
  request.pipe(upstream.on("error", ({ message }) => fail(message)))
}

const destination = ({ host, port }: Target) => ({
  host: host.replace(/^\[(.*)\]$/, "$1"),
  port,
  lookup: host === "localhost" ? lookup : lookupElsewhere
})

const LOCAL = new BlockList()
for (const [network, bits] of [
  ["0.0.0.0", 8],
  ["127.0.0.0", 8],
  ["169.254.0.0", 16]
] as const)
  LOCAL.addSubnet(network, bits, "ipv4")
for (const [network, bits] of [
  ["::", 127],
  ["fe80::", 10]
] as const)
  LOCAL.addSubnet(network, bits, "ipv6")

/** Whoever controls an allowed name must not be able to point it at this machine. */
export const lookupElsewhere: LookupFunction = (hostname, options, done) =>
  lookup(hostname, { ...options, all: true }, (error, found) => {
    const addresses = error
      ? []
      : found.filter(({ address, family }) => !LOCAL.check(address, family === 6 ? "ipv6" : "ipv4"))
    const [first] = addresses
    if (first === undefined) return done(error ?? new Error(`${hostname} resolves to a local address`), [])
    return options.all ? done(null, addresses) : done(null, first.address, first.family)
  })
