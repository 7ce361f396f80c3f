/** Builds each package's `dist`: declarations by tsc, and JavaScript in few files, since each file slows an import. */
import { execFileSync } from "node:child_process"
import { chmodSync, globSync, rmSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { build } from "rolldown"
import { bundle, installed, SELF_CONTAINED } from "./bundle.ts"

const root = dirname(import.meta.dirname)

for (const name of ["core", "pty", "test"]) {
  const cwd = join(root, "packages", name)
  rmSync(join(cwd, "dist"), { recursive: true, force: true })
  execFileSync(process.execPath, [installed("typescript", "bin/tsc"), "-p", "tsconfig.build.json"], {
    cwd,
    stdio: "inherit"
  })
  await build({
    cwd,
    input: globSync("src/*.ts", { cwd }).filter((path) => !SELF_CONTAINED.includes(basename(path, ".ts"))),
    platform: "node",
    external: /^(?!src\/)[^./]/,
    preserveEntrySignatures: "allow-extension",
    output: { dir: "dist", chunkFileNames: "internal/[name].js", sourcemap: true, sourcemapExcludeSources: true }
  })
}

for (const name of SELF_CONTAINED) await bundle(name, "dist")
chmodSync(join(root, "packages", "pty", "dist", "bin.js"), 0o755)
