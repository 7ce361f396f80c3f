/** Carries a request that the proxy has admitted to its host. */
import { type IncomingMessage, request as httpRequest, type ServerResponse } from "node:http"
import { connect } from "node:net"
import { type Duplex, pipeline } from "node:stream"
import { attempt } from "../os/errors.ts"
import { destination } from "./destination.ts"
import type { Target } from "./hosts.ts"

export const tunnel = (client: Duplex, head: Buffer, target: Target): void => {
  const upstream = connect({ ...destination(target), allowHalfOpen: true })
  const refuse = (): void => void client.end("HTTP/1.1 502 Bad Gateway\r\n\r\n").resume()
  client.on("close", () => upstream.destroy())
  upstream.on("error", refuse).on("connect", () => {
    upstream.off("error", refuse).write(head)
    client.write("HTTP/1.1 200 Connection Established\r\n\r\n")
    // Each side may finish sending while the other goes on.
    upstream.on("error", () => client.destroy())
    client.pipe(upstream)
    upstream.pipe(client)
  })
}

/** They are about one connection. Without `upgrade` the host answers in plain HTTP; a WebSocket goes through CONNECT. */
const HOP_BY_HOP = new Set([
  "connection",
  "http2-settings",
  "keep-alive",
  "proxy-authorization",
  "proxy-connection",
  "te",
  "trailer",
  "upgrade"
])

const endToEnd = <A>(headers: NodeJS.Dict<A>): NodeJS.Dict<A> =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.has(name)))

export const forward = (request: IncomingMessage, response: ServerResponse, target: Target, url: URL): void => {
  // A host that is asked to close may do so in the middle of an upload, and its early answer would be lost.
  const headers = { ...endToEnd(request.headers), host: url.host, connection: "keep-alive" }
  const path = url.pathname + url.search
  const fail = (why: string): void =>
    void (response.headersSent ? response.destroy() : response.writeHead(502, "Bad Gateway").end(`${why}\n`))
  // Node throws on some of what its own parser lets in, and either side could crash the host with that.
  const upstream = attempt(() =>
    httpRequest({ ...destination(target), method: request.method, path, headers, agent: false }, (answer) => {
      // Node frames the body anew, as this client's version of HTTP allows.
      const { "transfer-encoding": _, ...answered } = endToEnd(answer.headersDistinct)
      if (attempt(() => response.writeHead(answer.statusCode ?? 502, answered)) === undefined) return response.destroy()
      response.flushHeaders()
      return pipeline(answer, response, () => {})
    })
  )
  if (upstream === undefined) return fail("The request is malformed.")
  upstream.on("continue", () => response.writeContinue())
  upstream.on("upgrade", (_, socket) => {
    socket.destroy()
    fail("The proxy switches protocols only through CONNECT.")
  })
  response.on("close", () => upstream.destroy())
  request.pipe(upstream.on("error", ({ message }) => fail(message)))
}
