/** The mounts that take away from the sandbox's view. They are worked out for each command, as files come and go. */
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { existsSync, mkdirSync, readdirSync, realpathSync, rmdirSync, statSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import { attempt } from "../os.ts"

const CREDENTIALS = `
  .ssh .gnupg .aws .azure .kube .docker .oci .password-store .terraform.d .codex .claude .claude.json
  .config/gcloud .config/gh .config/glab-cli .config/op .config/git/credentials .local/share/keyrings
  .netrc .git-credentials .npmrc .pypirc .pgpass .vault-token .cargo/credentials.toml`
  .trim()
  .split(/\s+/)

/** `root` is the sandbox's file system, as the host reaches it. */
export const hideCredentials = (root: string): Array<string> =>
  CREDENTIALS.flatMap((name) => {
    const path = join(homedir(), name)
    const real = existsSync(path) ? realpathSync.native(path) : undefined
    if (real === undefined || !existsSync(root + real)) return []
    return statSync(real).isDirectory() ? ["--tmpfs", real, "--remount-ro", real] : ["--ro-bind", "/dev/null", real]
  })

/** Git runs what these name, and it would do so outside the sandbox when the user next calls it. */
export const protectGit = (workspace: string): Array<string> => {
  const git = join(workspace, ".git")
  if (!existsSync(git)) return []
  // In a linked work tree it is a file that says where the repository is.
  if (!statSync(git).isDirectory()) return bind("--ro-bind", git)
  const modules = existsSync(join(git, "modules")) ? submodulesIn(join(git, "modules")) : []
  // A directory that is a mount point cannot be renamed, and so cannot be swapped for another.
  return [git, ...modules].flatMap((directory) => [
    ...bind("--bind", directory),
    ...["hooks", "config", "config.worktree"].flatMap((name) => bind("--ro-bind-try", join(directory, name)))
  ])
}

/** Bubblewrap's words for mounting a path on itself. */
export const bind = (how: "--bind" | "--ro-bind" | "--ro-bind-try" | "--dev-bind", path: string): Array<string> => [
  how,
  path,
  path
]

const submodulesIn = (directory: string): Array<string> =>
  existsSync(join(directory, "HEAD"))
    ? [directory, ...submodulesIn(join(directory, "modules"))]
    : (attempt(() => readdirSync(directory, { withFileTypes: true })) ?? []).flatMap((entry) =>
        entry.isDirectory() ? submodulesIn(join(directory, entry.name)) : []
      )

/** Only what exists can be made read-only, so a repository without a hooks directory has an empty one for the time. */
export const reserveHooks = (workspace: string): Effect.Effect<unknown, never, Scope.Scope> => {
  const hooks = join(workspace, ".git", "hooks")
  return Effect.acquireRelease(
    Effect.sync(() => attempt(() => (mkdirSync(hooks), true))),
    (created) => Effect.sync(() => created && attempt(() => rmdirSync(hooks)))
  )
}
