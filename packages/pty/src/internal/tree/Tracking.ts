/** A living process. */
export interface Row {
  readonly pid: number
  readonly parent: number
  readonly group: number
  /** With the id, tells this process from a later one that reuses it. */
  readonly started: string
  /** It ignores SIGTERM and the signals of job control, as interactive shells do. Absent where that cannot be seen. */
  readonly isInteractiveShell?: boolean
  /** The tree whose mark it carries. */
  readonly tree: number | undefined
}

/** How a platform finds the descendants of commands. */
export interface Tracking {
  /** Shell code that marks a process, and all that descends from it, as part of a tree. Absent if that is impossible. */
  readonly mark: ((tree: number) => string) | undefined
  /** Lists processes. It throws if it cannot see them all. */
  readonly table: () => ReadonlyArray<Row>
  /** Shell code for the watchdog: a function `find_groups` that updates `$groups` to the groups still to be killed. */
  readonly findGroups: string
}
