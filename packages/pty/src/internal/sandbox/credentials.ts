import { existsSync, realpathSync, statSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"

const CREDENTIALS = `
  .ssh .gnupg .aws .azure .kube .docker .oci .password-store .terraform.d .codex .claude .claude.json
  .config/gcloud .config/gh .config/glab-cli .config/op .config/git/credentials .local/share/keyrings
  .netrc .git-credentials .npmrc .pypirc .pgpass .vault-token .cargo/credentials.toml`
  .trim()
  .split(/\s+/)

/** Mounts over the credentials that exist now. `root` is the sandbox's file system, as the host reaches it. */
export const hideCredentials = (root: string, others: ReadonlyArray<string>): Array<string> =>
  [...CREDENTIALS.map((name) => join(homedir(), name)), ...others].flatMap((path) => {
    const real = existsSync(path) ? realpathSync.native(path) : undefined
    if (real === undefined || !existsSync(root + real)) return []
    return statSync(real).isDirectory() ? ["--tmpfs", real, "--remount-ro", real] : ["--ro-bind", "/dev/null", real]
  })
