import * as NodeShellServer from "@unified-exec/pty/NodeShellServer"
import { Effect, Redacted } from "effect"
import { execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, readFileSync } from "node:fs"
import { connect, createServer, type Socket } from "node:net"
import { join } from "node:path"
import { bin, fromSource, scratch } from "./support.ts"

export const token = "0123456789abcdef0123456789abcdef"

export const executable = (...args: Array<string>) => [process.execPath, ...fromSource(bin, ...args)]

export const onSocket = Effect.fnUntraced(function* (options?: NodeShellServer.Options) {
  const socket = join(yield* scratch, "host.sock")
  yield* NodeShellServer.make({ socket, profile: false, ...options })
  return { socket }
})

export const onWebSocket = Effect.fnUntraced(function* (listen?: Partial<NodeShellServer.Options["listen"]>) {
  const tokens = [{ secret: Redacted.make(token) }]
  const { addresses } = yield* NodeShellServer.make({ listen: { host: "127.0.0.1", port: 0, tokens, ...listen } })
  return { url: addresses[0] ?? "", token }
})

/** Gives a socket that leads to this one, with this many milliseconds of delay each way. */
export const delayedLink = Effect.fnUntraced(function* (socket: string, delay: number) {
  const path = join(yield* scratch, "link.sock")
  const carry = (from: Socket, to: Socket) =>
    from
      .on("data", (chunk) => setTimeout(() => to.write(chunk), delay))
      .on("close", () => setTimeout(() => to.destroy(), delay))
      .on("error", () => {})
  const server = createServer((near) => {
    const far = connect(socket)
    carry(near, far)
    carry(far, near)
  })
  yield* Effect.acquireRelease(
    Effect.promise(() => once(server.listen(path), "listening")),
    () => Effect.sync(() => server.close())
  )
  return path
})

export const certificate = Effect.map(scratch, (cwd) => {
  const request =
    "req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
  execFileSync("openssl", request.split(" "), { cwd, stdio: "ignore" })
  return { cert: readFileSync(join(cwd, "cert"), "utf8"), key: Redacted.make(readFileSync(join(cwd, "key"), "utf8")) }
})

export const freePort = Effect.promise(async () => {
  const server = createServer()
  await once(server.listen(0, "127.0.0.1"), "listening")
  const address = server.address()
  await once(server.close(), "close")
  return typeof address === "object" ? address?.port : undefined
})

/** Starts an sshd of the test's own on loopback, and gives the command that logs in to it. */
export const sshLogin = Effect.gen(function* () {
  const cwd = yield* scratch
  const port = yield* freePort
  // As root it needs this directory, which only the start of the system's own sshd makes.
  if (process.getuid?.() === 0) mkdirSync("/run/sshd", { recursive: true })
  for (const name of ["host", "user"])
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", name], { cwd })
  const options = (settings: object) => Object.entries(settings).flatMap(([name, value]) => ["-o", `${name}=${value}`])
  const settings = {
    ListenAddress: `127.0.0.1:${port}`,
    HostKey: join(cwd, "host"),
    AuthorizedKeysFile: join(cwd, "user.pub"),
    PidFile: "none",
    StrictModes: "no",
    PasswordAuthentication: "no"
  }
  const sshd = yield* Effect.acquireRelease(
    Effect.sync(() => spawn("/usr/sbin/sshd", ["-De", "-f", "/dev/null", ...options(settings)])),
    (child) => Effect.sync(() => child.kill())
  )
  const [said] = yield* Effect.promise(() => once(sshd.stderr, "data"))
  if (!String(said).includes("listening")) return yield* Effect.die(String(said))
  sshd.stderr.resume()
  const known = {
    UserKnownHostsFile: join(cwd, "known"),
    StrictHostKeyChecking: "accept-new",
    BatchMode: "yes",
    IdentityAgent: "none"
  }
  return ["ssh", "-F", "/dev/null", "-i", join(cwd, "user"), "-p", `${port}`, ...options(known), "127.0.0.1"]
})
