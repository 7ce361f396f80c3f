import { describe } from "@effect/vitest"
import * as NodeRemoteShell from "@unified-exec/pty/NodeRemoteShell"
import { ShellConformance } from "@unified-exec/test"
import { Effect, Layer, type Scope } from "effect"
import { userInfo } from "node:os"
import { executable, onSocket, onWebSocket, sshLogin } from "./remoteSupport.ts"
import { has } from "./support.ts"

const suite = <E>(name: string, address: Effect.Effect<NodeRemoteShell.Address, E, Scope.Scope>) =>
  ShellConformance.suite(name, Layer.unwrap(Effect.map(address, NodeRemoteShell.layer)))

const host = executable("host", "--stdio", "--no-profile")

suite("a Unix socket", onSocket())
suite("a WebSocket", onWebSocket())
suite("a command's stdio", Effect.succeed({ command: host }))

// sshd lets no one in who has no shell.
describe.skipIf(!has("/usr/sbin/sshd") || /nologin|false/.test(userInfo().shell ?? ""))("ssh", () =>
  suite(
    "a login with a banner",
    Effect.map(sshLogin, (ssh) => ({ command: [...ssh, "printf 'Welcome\\nback ';", ...host] }))
  )
)
