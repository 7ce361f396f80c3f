import { execFileSync } from "node:child_process"
import { globSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import { enterLoopbackNamespace, isLoopbackOnly } from "./namespace.ts"

export const CODEX_VERSION = "0.177.4"

const prefix = join(homedir(), ".cache", "unified-exec", `codex-${CODEX_VERSION}`)

const installed = (): string | undefined =>
  globSync(join(prefix, "node_modules/@openai/codex-linux-*/vendor/*/bin/codex"))[0]

/** The Codex binary. It is never handed out where it could reach a network. */
export const codexBinary = (): string => {
  const binary = installed()
  if (binary === undefined || !isLoopbackOnly()) throw new Error("Codex runs only after enterCodexNamespace")
  return binary
}

/** Installs Codex outside the workspace, and then leaves the network. */
export const enterCodexNamespace = (): void => {
  if (installed() === undefined) {
    execFileSync("npm", ["install", "--prefix", prefix, `@openai/codex@${CODEX_VERSION}`], {
      stdio: ["ignore", 2, 2],
      cwd: homedir()
    })
  }
  enterLoopbackNamespace()
}
