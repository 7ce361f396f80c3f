import { dirname } from "node:path"

/** Bubblewrap's words for mounting a path on itself. */
export const bind = (how: "--bind" | "--ro-bind" | "--ro-bind-try" | "--dev-bind", path: string): Array<string> => [
  how,
  path,
  path
]

/** From the root down. */
export const ancestorsOf = (path: string): Array<string> =>
  dirname(path) === path ? [] : [...ancestorsOf(dirname(path)), dirname(path)]
