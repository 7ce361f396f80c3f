/** Builds each package's `dist`: declarations by tsc, and JavaScript in few files, since each file slows an import. */
import { execFileSync } from "node:child_process"
import { chmodSync, globSync, readFileSync, rmSync } from "node:fs"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { build } from "rolldown"

const root = dirname(import.meta.dirname)

// npm and pnpm put a dependency in different places.
const require = createRequire(join(root, "packages", "core", "package.json"))
const installed = (name: string, file: string): string => join(dirname(require.resolve(`${name}/package.json`)), file)

const SELF_CONTAINED = { bin: "src/bin.ts", opencode: "src/opencode.ts" }

/** The executable and the plugin carry these packages, and so their licences. */
const LICENCES = {
  "effect and packages of @effect": installed("effect", "LICENSE"),
  "get-east-asian-width": join(dirname(require.resolve("get-east-asian-width")), "license"),
  tokenx: join(dirname(require.resolve("tokenx")), "..", "LICENSE"),
  unbash: join(dirname(createRequire(join(root, "packages", "pty", "package.json")).resolve("unbash")), "..", "LICENSE")
}
const notices = Object.entries(LICENCES).map(
  ([name, path]) => `/*! Includes ${name}.\n\n${readFileSync(path, "utf8")}*/`
)

for (const name of ["core", "pty", "test"]) {
  const cwd = join(root, "packages", name)
  rmSync(join(cwd, "dist"), { recursive: true, force: true })
  execFileSync(process.execPath, [installed("typescript", "bin/tsc"), "-p", "tsconfig.build.json"], {
    cwd,
    stdio: "inherit"
  })
  await build({
    cwd,
    input: globSync("src/*.ts", { cwd }).filter((path) => !Object.values(SELF_CONTAINED).includes(path)),
    platform: "node",
    external: /^(?!src\/)[^./]/,
    preserveEntrySignatures: "allow-extension",
    output: { dir: "dist", chunkFileNames: "internal/[name].js", sourcemap: true, sourcemapExcludeSources: true }
  })
}

// Each carries its own Effect, cut down to what it uses: loading the whole would take most of a second.
const pty = join(root, "packages", "pty")
for (const [name, input] of Object.entries(SELF_CONTAINED)) {
  await build({
    cwd: pty,
    input,
    platform: "node",
    external: ["koffi", "node-pty", "re2js", "ws", "@xterm/headless", "@xterm/addon-serialize"],
    resolve: { conditionNames: ["unified-exec-source", "import", "node", "default"] },
    output: {
      dir: "dist",
      chunkFileNames: `internal/${name}-[name].js`,
      comments: false,
      postFooter: notices.join("\n")
    }
  })
}
chmodSync(join(pty, "dist", "bin.js"), 0o755)
