/** Bundles the executable or the plugin. Each carries its own Effect, cut down to what it uses, which starts far sooner. */
import { readFileSync } from "node:fs"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { build } from "rolldown"

const root = dirname(import.meta.dirname)

// npm and pnpm put a dependency in different places.
const require = createRequire(join(root, "packages", "core", "package.json"))
export const installed = (name: string, file: string): string =>
  join(dirname(require.resolve(`${name}/package.json`)), file)

export const SELF_CONTAINED = ["bin", "opencode"]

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

export const bundle = (name: string, dir: string): Promise<unknown> =>
  build({
    cwd: join(root, "packages", "pty"),
    input: `src/${name}.ts`,
    platform: "node",
    external: ["koffi", "node-pty", "re2js", "ws", "@xterm/headless", "@xterm/addon-serialize"],
    resolve: { conditionNames: ["unified-exec-source", "import", "node", "default"] },
    output: { dir, chunkFileNames: `internal/${name}-[name].js`, comments: false, postFooter: notices.join("\n") }
  })
