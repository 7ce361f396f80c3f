import { spawnSync } from "node:child_process"
import { readFileSync } from "node:fs"

export const isLoopbackOnly = (): boolean =>
  [...readFileSync("/proc/self/net/dev", "utf8").matchAll(/^\s*([^\s:]+):/gm)].every(([, name]) => name === "lo")

/** Runs this program again in a network namespace with only a loopback. */
export const enterLoopbackNamespace = (): void => {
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
