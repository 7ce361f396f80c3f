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
import { isInside } from "../os/paths.ts"
import { ancestorsOf } from "./mounts.ts"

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
  const isWritable = (path: string): boolean => writable.some((root) => isInside(path, root))
  /** A workspace may lie in a repository's hooks, or hold them. */
  const enclosing = (): Array<string> =>
    [...new Set(writable.flatMap(ancestorsOf))]
      .flatMap((directory) => [join(directory, ".git"), directory])
      .filter(isRepository)
      .flatMap(withSubmodules)
  const readOnly = (path: string): Array<Mount> => {
    const real = attempt(() => realpathSync(path))
    return real !== undefined && (isWritable(real) || writable.some((root) => isInside(root, real)))
      ? [{ how: "--ro-bind", path: real }]
      : []
  }

  /** Each repository as it was when a command first found it. */
  const known = new Map<string, Repository>()
  const learn = (): void => {
    for (const git of known.keys()) if (!existsSync(git)) known.delete(git)
    for (const git of repositories()) if (!known.has(git)) known.set(git, guardRepository(git))
  }
  const repair = (): string | undefined => [...known.values()].flatMap((repository) => repository.repair())[0]
  yield* Effect.acquireRelease(Effect.sync(learn), () =>
    Effect.sync(() => {
      repair()
      for (const repository of known.values()) repository.release()
    })
  )

  const mounts = (): Array<Mount> => {
    learn()
    const gits = [...new Set([...known.keys(), ...enclosing()].map((git) => realpathSync(git)))]
    return [
      // In a linked work tree or a submodule, `.git` is a file that says where the repository is.
      ...[...writable, ...gits.flatMap((git) => configuredPath(git, "worktree", git))]
        .map((root) => join(root, ".git"))
        .filter((git) => attempt(() => statSync(git).isFile()))
        .flatMap(readOnly),
      // A directory that is a mount point cannot be renamed, and so cannot be swapped for another.
      ...gits.filter(isWritable).map((path): Mount => ({ how: "--bind", path })),
      ...gits.flatMap(sensitiveIn).flatMap(readOnly)
    ]
  }
  return { mounts, repair }
})

interface Repository {
  /** Gives the paths that it had to restore. */
  readonly repair: () => ReadonlyArray<string>
  readonly release: () => void
}

const guardRepository = (git: string): Repository => {
  // Only what exists can be made read-only, so a repository without a hooks directory has an empty one for the time.
  const hooks = join(git, "hooks")
  const madeHooks = attempt(() => mkdirSync(hooks, { recursive: true })) !== undefined
  // A new `commondir` would send git elsewhere for hooks and config, and so would a link that is replaced.
  const absent = [join(git, "commondir")].filter((path) => !existsSync(path))
  const links = [hooks, join(git, "config")].flatMap((path) => {
    const target = attempt(() => readlinkSync(path))
    return target === undefined ? [] : [{ path, target }]
  })
  return {
    repair: () => {
      const planted = absent.filter((path) => existsSync(path))
      const replaced = links.filter(({ path, target }) => attempt(() => readlinkSync(path)) !== target)
      for (const path of planted) attempt(() => rmSync(path, { recursive: true }))
      for (const { path, target } of replaced) {
        attempt(() => renameSync(path, `${path}.refused`))
        attempt(() => symlinkSync(target, path))
      }
      return [...planted, ...replaced.map(({ path }) => path)]
    },
    release: () => void (madeHooks && attempt(() => rmdirSync(hooks)))
  }
}

const isRepository = (path: string): boolean => existsSync(join(path, "HEAD")) && existsSync(join(path, "objects"))

const directoriesIn = (path: string): Array<string> =>
  (attempt(() => readdirSync(path, { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(path, name))

const withSubmodules = (path: string): Array<string> =>
  isRepository(path) ? [path, ...withSubmodules(join(path, "modules"))] : directoriesIn(path).flatMap(withSubmodules)

/** The path that a repository's config has under this key, if it has one. */
const configuredPath = (git: string, key: string, base: string): Array<string> => {
  const config = attempt(() => readFileSync(join(git, "config"), "utf8")) ?? ""
  const path = new RegExp(String.raw`^\s*${key}\s*=\s*"?([^"\n]+?)"?\s*$`, "im").exec(config)?.[1]
  return path === undefined ? [] : [resolve(base, path)]
}

const sensitiveIn = (git: string): Array<string> => [
  ...["hooks", "config", "config.worktree"].map((name) => join(git, name)),
  ...directoriesIn(join(git, "worktrees")).flatMap((tree) => [join(tree, "commondir"), join(tree, "config.worktree")]),
  ...configuredPath(git, "hookspath", dirname(git))
]
