import { dirname, join } from "node:path"

/** Bubblewrap's words for mounting a path on itself. */
export const bind = (how: "--bind" | "--ro-bind" | "--ro-bind-try" | "--dev-bind", path: string): Array<string> => [
  how,
  path,
  path
]

export const isInside = (path: string, root: string): boolean => `${path}/`.startsWith(join(root, "/"))

/** From the root down. */
export const ancestorsOf = (path: string): Array<string> =>
  dirname(path) === path ? [] : [...ancestorsOf(dirname(path)), dirname(path)]
