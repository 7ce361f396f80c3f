/** Installs the packages with the real opencode and pi, and runs each on a scripted model with no network but loopback. */
import { execFileSync } from "node:child_process"
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { pack, root, run, typeCheck } from "./outside.ts"

const FRAMEWORKS = [`opencode-linux-${process.arch}@1.19.6`, "@earendil-works/pi-coding-agent@1.11.0"]

const FITS_PI = `import type { ExtensionFactory } from "@earendil-works/pi-coding-agent"
import extension from "./pi.ts"
export const checked: ExtensionFactory = extension`

const work = mkdtempSync(join(tmpdir(), "unified-exec-frameworks-"))
try {
  writeFileSync(join(work, "package.json"), JSON.stringify({ private: true, type: "module" }))
  run(work, "npm", "install", ...pack(work), "effect@4.2", "@types/node@22", ...FRAMEWORKS)
  copyFileSync(join(root, "examples/pi.ts"), join(work, "pi.ts"))
  writeFileSync(join(work, "fits.ts"), FITS_PI)
  typeCheck(work, "fits.ts")

  for (const name of ["opencode", "pi"]) {
    const [home, cwd] = [join(work, `${name}-home`), join(work, `${name}-project`)]
    for (const directory of [home, cwd]) mkdirSync(directory, { mode: 0o700 })
    const PATH = `${dirname(process.execPath)}:/usr/sbin:/usr/bin:/sbin:/bin`
    const driver = [process.execPath, join(import.meta.dirname, "frameworks", `${name}.ts`), work]
    execFileSync(
      "unshare",
      ["--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...driver],
      {
        cwd,
        env: { PATH, HOME: home, SHELL: "/bin/bash", UNIFIED_EXEC_SOCKET: join(home, "host.sock") },
        stdio: "inherit"
      }
    )
    console.log(`${name} works.`)
  }
} finally {
  rmSync(work, { recursive: true })
}
