/** Installs the packages in each way that the README offers, outside the checkout, and uses what was installed. */
import assert from "node:assert/strict"
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { env, pack, packageManager, root, run, typeCheck } from "./outside.ts"

const work = mkdtempSync(join(tmpdir(), "unified-exec-install-"))
env["UNIFIED_EXEC_SOCKET"] = join(work, "host.sock")

/** `from` turns a package's folder into the name that it is imported by. */
const consumer = (from: (name: string) => string): string => `
import { type Reply, UnifiedExec, Until } from "${from("core")}"
import { ShellToolkit } from "${from("core")}/ShellToolkit"
import { NodeUnifiedExec } from "${from("pty")}"
import { openShell } from "${from("pty")}/PromiseShell"
import * as Sandbox from "${from("pty")}/Sandbox"
import * as TestShell from "${from("test")}/TestShell"
import { Effect } from "effect"

const program = UnifiedExec.use((shell) => shell.exec({ cmd: "echo terminal", tty: true, until: Until.pattern("never") }))
const real: Reply = await Effect.runPromise(Effect.provide(program, NodeUnifiedExec.layer()))
const scripted = await Effect.runPromise(Effect.provide(program, TestShell.layer(({ emit }) => emit("scripted"))))
const shell = await openShell()
// @ts-expect-error The types are there, and are not \`any\`.
const piped: number = (await shell.exec({ cmd: "echo pipe" })).text
await shell.close()
const remote = await openShell({ remote: { durable: true } })
const { text } = await remote.exec({ cmd: "echo remote" })
await remote.close()
console.log(JSON.stringify([real.text, scripted.text, piped, Object.keys(ShellToolkit.tools).length, text, typeof Sandbox.layer]))
`

/** No driver is installed. */
const clusterHost = (from: (name: string) => string): string => `
import * as NodeShellServer from "${from("pty")}/NodeShellServer"
import { Effect, Redacted } from "effect"

const listen = { host: "127.0.0.1", port: 0, tokens: [{ secret: Redacted.make(crypto.randomUUID()) }] }
const host = NodeShellServer.make({ listen, cluster: { database: "sqlite:cluster.db" } })
console.log((await Effect.runPromise(Effect.scoped(Effect.flip(host)))).message)
`

const tryInstall = (
  name: string,
  from: (name: string) => string,
  ...install: readonly [string, ...Array<string>]
): void => {
  const project = join(work, name)
  mkdirSync(project)
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }))
  writeFileSync(join(project, "main.ts"), consumer(from))
  run(project, ...install, "effect@4.2", "@types/node@22")
  typeCheck(project, "main.ts")
  assert.deepEqual(JSON.parse(run(project, process.execPath, "main.ts")), [
    "terminal\n",
    "scripted",
    "pipe\n",
    7,
    "remote\n",
    "function"
  ])
  assert.match(
    run(project, "node_modules/.bin/unified-exec", "run", "--tty", "echo installed"),
    /^Exit 0.*\ninstalled\n/
  )
  writeFileSync(join(project, "cluster.ts"), clusterHost(from))
  assert.match(run(project, process.execPath, "cluster.ts"), /npm install @effect\/sql-sqlite-node/)
  // The next install must start a host of its own.
  env["UNIFIED_EXEC_SOCKET"] = join(work, `after-${name}.sock`)
  console.log(`Installing by ${name} works.`)
}

try {
  const tarballs = pack(work)
  for (const tarball of tarballs) {
    run(root, "publint", "run", "--strict", tarball)
    run(root, "attw", "--profile", "esm-only", tarball)
  }
  console.log("publint and attw pass.")

  const npm = ["npm", "install"] as const
  const pnpm = ["npx", "-y", packageManager, "add", "--allow-build=node-pty", "--allow-build=koffi"] as const
  tryInstall("npm", (name) => `@unified-exec/${name}`, ...npm, ...tarballs)
  tryInstall("pnpm", (name) => `@unified-exec/${name}`, ...pnpm, ...tarballs)
  tryInstall("git", (name) => `unified-exec/${name}`, ...npm, `git+file://${root}`)
} finally {
  rmSync(work, { recursive: true })
}
