import { existsSync, realpathSync, statSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import { isInside } from "../os/paths.ts"
import { ancestorsOf, bind } from "./mounts.ts"

const CREDENTIALS = `
  .ssh .gnupg .aws .azure .kube .docker .oci .password-store .terraform.d .codex .claude .claude.json
  .config/gcloud .config/gh .config/glab-cli .config/op .config/git/credentials .local/share/keyrings
  .netrc .git-credentials .npmrc .pypirc .pgpass .vault-token .cargo/credentials.toml`
  .trim()
  .split(/\s+/)

/** The credentials that exist now. `root` is the sandbox's file system, as the host reaches it. */
export const findCredentials = (root: string, others: ReadonlyArray<string>): Array<string> => {
  const paths = [...CREDENTIALS.map((name) => join(homedir(), name)), ...others].filter((path) => existsSync(path))
  return [...new Set(paths.map((path) => realpathSync.native(path)))].filter((real) => existsSync(root + real))
}

export const hide = (path: string): Array<string> =>
  statSync(path).isDirectory() ? ["--tmpfs", path, "--remount-ro", path] : ["--ro-bind", "/dev/null", path]

/** A mount point cannot be renamed, so no command can move a credential to where the next one would not have it hidden. */
export const pinDirectories = (credentials: ReadonlyArray<string>, writable: ReadonlyArray<string>): Array<string> =>
  [...new Set(credentials.flatMap(ancestorsOf))]
    .filter((directory) => writable.some((root) => directory !== root && isInside(directory, root)))
    .flatMap((directory) => bind("--bind", directory))
