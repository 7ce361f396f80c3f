/** Bubblewrap's words for mounting a path on itself. */
export const bind = (how: "--bind" | "--ro-bind" | "--ro-bind-try" | "--dev-bind", path: string): Array<string> => [
  how,
  path,
  path
]
