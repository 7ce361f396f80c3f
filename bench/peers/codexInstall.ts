import { execFileSync, spawnSync } from "node:child_process"
import { globSync, readFileSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"

export const CODEX_VERSION = "0.177.4"

const prefix = join(homedir(), ".cache", "unified-exec", `codex-${CODEX_VERSION}`)

const installed = (): string | undefined =>
  globSync(join(prefix, "node_modules/@openai/codex-linux-*/vendor/*/bin/codex"))[0]

const isLoopbackOnly = (): boolean =>
  [...readFileSync("/proc/self/net/dev", "utf8").matchAll(/^\s*([^\s:]+):/gm)].every(([, name]) => name === "lo")

/** The Codex binary. It is never handed out where it could reach a network. */
export const codexBinary = (): string => {
  const binary = installed()
  if (binary === undefined || !isLoopbackOnly()) throw new Error("Codex runs only after enterCodexNamespace")
  return binary
}

/** Installs Codex outside the workspace, and runs this program again in a network namespace with only a loopback. */
export const enterCodexNamespace = (): void => {
  if (installed() === undefined) {
    execFileSync("npm", ["install", "--prefix", prefix, `@openai/codex@${CODEX_VERSION}`], {
      stdio: ["ignore", 2, 2],
      cwd: homedir()
    })
  }
  if (isLoopbackOnly()) return
  const again = [
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "sh",
    process.execPath,
    ...process.execArgv,
    ...process.argv.slice(1)
  ]
  process.exit(
    spawnSync("unshare", [process.getuid?.() === 0 ? "-n" : "-rn", ...again], { stdio: "inherit" }).status ?? 1
  )
}
