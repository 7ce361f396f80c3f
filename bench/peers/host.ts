import assert from "node:assert/strict"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { scratchIn } from "../support/setting.ts"

export const bin = fileURLToPath(new URL("../../packages/pty/dist/bin.js", import.meta.url))

/** Starts a host in a process of its own, and gives its address. */
export const startHost = async (cleanup: AsyncDisposableStack, ...flags: ReadonlyArray<string>) => {
  const child = spawn(process.execPath, ["--no-warnings", bin, "host", ...flags])
  cleanup.defer(async () => void (child.kill() && (await once(child, "exit"))))
  const [said] = await once(child.stderr, "data")
  return { child, address: /^Serving (\S+)/.exec(String(said))?.[1] ?? assert.fail(String(said)) }
}

export const hostIn = async (cleanup: AsyncDisposableStack): Promise<string> =>
  (await startHost(cleanup, "--socket", join(scratchIn(cleanup), "host"))).address
