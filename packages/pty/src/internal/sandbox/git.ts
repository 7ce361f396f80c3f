/** Git runs what its hooks and config name, and would do so outside the sandbox when the user next calls it. */
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  symlinkSync
} from "node:fs"
import { dirname, join, resolve } from "node:path"
import { attempt } from "../os/errors.ts"

export interface Mount {
  readonly how: "--bind" | "--ro-bind"
  readonly path: string
}

export interface GitGuard {
  /** Worked out for each command, because git replaces its config whenever it changes it, and a mount goes with that. */
  readonly mounts: () => ReadonlyArray<Mount>
  /** Undoes what no mount can prevent, and names the file if there was any such thing. */
  readonly repair: () => string | undefined
}

export const guardGit = Effect.fnUntraced(function* (
  writable: ReadonlyArray<string>
): Effect.fn.Return<GitGuard, never, Scope.Scope> {
  const repositories = (): Array<string> =>
    writable
      .flatMap((root) => [join(root, ".git"), root])
      .filter(isRepository)
      .flatMap(withSubmodules)
  const isWritable = (path: string): boolean => writable.some((root) => `${path}/`.startsWith(join(root, "/")))
  const readOnly = (path: string): Array<Mount> => {
    const real = attempt(() => realpathSync(path))
    return real !== undefined && isWritable(real) ? [{ how: "--ro-bind", path: real }] : []
  }

  const atStart = repositories()
  // Only what exists can be made read-only, so a repository without a hooks directory has an empty one for the time.
  const madeHooks = atStart.map((git) => join(git, "hooks")).filter((hooks) => attempt(() => (mkdirSync(hooks), true)))
  // A new `commondir` would send git elsewhere for both, and so would a link that is replaced.
  const absent = atStart.map((git) => join(git, "commondir")).filter((path) => !existsSync(path))
  const links = atStart
    .flatMap((git) => ["hooks", "config"].map((name) => join(git, name)))
    .flatMap((path) => {
      const target = attempt(() => readlinkSync(path))
      return target === undefined ? [] : [{ path, target }]
    })

  const repair = (): string | undefined => {
    const planted = absent.filter((path) => existsSync(path))
    const replaced = links.filter(({ path, target }) => attempt(() => readlinkSync(path)) !== target)
    for (const path of planted) attempt(() => rmSync(path, { recursive: true }))
    for (const { path, target } of replaced) {
      attempt(() => renameSync(path, `${path}.refused`))
      attempt(() => symlinkSync(target, path))
    }
    return planted[0] ?? replaced[0]?.path
  }
  yield* Effect.addFinalizer(() =>
    Effect.sync(() => {
      repair()
      for (const hooks of madeHooks) attempt(() => rmdirSync(hooks))
    })
  )

  const mounts = (): Array<Mount> => [
    // In a linked work tree `.git` is a file that says where the repository is.
    ...writable
      .map((root) => join(root, ".git"))
      .filter((git) => attempt(() => statSync(git).isFile()))
      .flatMap(readOnly),
    // A directory that is a mount point cannot be renamed, and so cannot be swapped for another.
    ...repositories()
      .map((git) => realpathSync(git))
      .filter(isWritable)
      .flatMap((git): Array<Mount> => [{ how: "--bind", path: git }, ...sensitiveIn(git).flatMap(readOnly)])
  ]
  return { mounts, repair }
})

const isRepository = (path: string): boolean => existsSync(join(path, "HEAD")) && existsSync(join(path, "objects"))

const directoriesIn = (path: string): Array<string> =>
  (attempt(() => readdirSync(path, { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(path, name))

const withSubmodules = (path: string): Array<string> =>
  isRepository(path) ? [path, ...withSubmodules(join(path, "modules"))] : directoriesIn(path).flatMap(withSubmodules)

const sensitiveIn = (git: string): Array<string> => {
  const hooksPath = /^\s*hookspath\s*=\s*"?([^"\n]+?)"?\s*$/im.exec(
    attempt(() => readFileSync(join(git, "config"), "utf8")) ?? ""
  )?.[1]
  return [
    ...["hooks", "config", "config.worktree"].map((name) => join(git, name)),
    ...directoriesIn(join(git, "worktrees")).flatMap((tree) => [
      join(tree, "commondir"),
      join(tree, "config.worktree")
    ]),
    ...(hooksPath === undefined ? [] : [resolve(dirname(git), hooksPath)])
  ]
}
