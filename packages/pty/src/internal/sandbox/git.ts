/** Git runs what its hooks and config name, and would do so outside the sandbox when the user next calls it. */
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { existsSync, readlinkSync, realpathSync, renameSync, statSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { attempt } from "../os/errors.ts"
import { ancestorsOf, isInside } from "../os/paths.ts"
import { remove } from "../os/PrivateDirectory.ts"
import { holdPlaceholder } from "./placeholder.ts"
import { configuredHooks, configuredPath, repositoriesIn, sensitiveIn } from "./repositories.ts"

export interface GitGuard {
  /** Worked out for each command, because git replaces its config whenever it changes it, and a mount goes with that. */
  readonly readOnlyPaths: () => ReadonlyArray<string>
  /** Undoes what no mount can prevent, and names the file if there was any such thing. */
  readonly repair: () => string | undefined
}

export const guardGit = Effect.fnUntraced(function* (
  writable: ReadonlyArray<string>
): Effect.fn.Return<GitGuard, never, Scope.Scope> {
  const isWritable = (path: string): boolean => writable.some((root) => isInside(path, root))
  const ifInReach = (path: string): Array<string> => {
    const real = attempt(() => realpathSync(path))
    return real !== undefined && (isWritable(real) || writable.some((root) => isInside(root, real))) ? [real] : []
  }

  /** Each repository as it was when a command first found it. */
  const known = new Map<string, Repository>()
  const learn = (): void => {
    for (const git of known.keys()) if (!existsSync(git)) known.delete(git)
    for (const git of writable.flatMap(repositoriesIn))
      if (!known.has(git)) known.set(git, guardRepository(git, isWritable))
  }
  const repair = (): string | undefined => [...known.values()].flatMap((repository) => repository.repair())[0]
  yield* Effect.addFinalizer(() =>
    Effect.sync(() => {
      repair()
      for (const repository of known.values()) repository.release()
    })
  )

  const readOnlyPaths = (): Array<string> => {
    learn()
    // A workspace may lie in a repository's hooks, or hold them.
    const enclosing = [...new Set(writable.flatMap(ancestorsOf))].flatMap(
      (path) => attempt(() => repositoriesIn(path)) ?? []
    )
    const gits = [...new Set([...known.keys(), ...enclosing].map((git) => realpathSync(git)))]
    // In a linked work tree or a submodule, `.git` is a file that says where the repository is.
    const gitFiles = [...writable, ...gits.flatMap((git) => configuredPath(git, "worktree", git))]
      .map((root) => join(root, ".git"))
      .filter((git) => attempt(() => statSync(git).isFile()))
    return [...gitFiles, ...gits.flatMap(sensitiveIn)].flatMap(ifInReach)
  }
  return { readOnlyPaths, repair }
})

interface Repository {
  /** Gives the paths that it had to restore. */
  readonly repair: () => ReadonlyArray<string>
  readonly release: () => void
}

const guardRepository = (git: string, isWritable: (path: string) => boolean): Repository => {
  const hooks = join(git, "hooks")
  const releases = [hooks, ...configuredHooks(git).filter(isWritable)].map(holdPlaceholder)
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
      planted.forEach(remove)
      for (const { path, target } of replaced) {
        attempt(() => renameSync(path, `${path}.refused`))
        attempt(() => symlinkSync(target, path))
      }
      return [...planted, ...replaced.map(({ path }) => path)]
    },
    release: () => releases.forEach((release) => release())
  }
}
