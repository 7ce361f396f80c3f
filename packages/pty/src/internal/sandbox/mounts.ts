import { ancestorsOf, isInside } from "../os/paths.ts"

/** Bubblewrap's words for mounting a path on itself. */
export const bind = (how: "--bind" | "--ro-bind" | "--ro-bind-try" | "--dev-bind", path: string): Array<string> => [
  how,
  path,
  path
]

/**
 * A mount point cannot be renamed. So with these, no command can move one of `paths` to where the next command would
 * not have it covered, or put another in its place.
 */
export const pinAncestors = (paths: ReadonlyArray<string>, writable: ReadonlyArray<string>): Array<string> =>
  [...new Set(paths.flatMap(ancestorsOf))]
    .filter((directory) => writable.some((root) => directory !== root && isInside(directory, root)))
    .flatMap((directory) => bind("--bind", directory))
