import type * as Effect from "effect/Effect"

/** A living process. */
export interface Row {
  readonly pid: number
  readonly parent: number
  readonly group: number
  readonly session: number
  /** With the id, tells this process from a later one that reuses it. */
  readonly started: string
  /** The foreground group of its terminal. */
  readonly foreground?: number
  /** The signals that it ignores, and those that it has a handler for, as masks. */
  readonly ignoredSignals?: number
  readonly caughtSignals?: number
  /** It may be left out for a shell that ignores no signal and leads no terminal. */
  readonly isShell?: boolean
  /** Its command line, where the table has that at no cost. */
  readonly command?: string
  /** The tree whose mark it carries. */
  readonly tree?: number | undefined
}

export interface Listing {
  readonly rows: ReadonlyArray<Row>
  /** Processes kept starting as fast as they were read, so the newest may be missing. */
  readonly isPartial: boolean
}

/** How a platform lists its processes. */
export interface ProcessTable {
  /** Lets the event loop turn as it goes. Gives `undefined` if the table cannot be read. */
  readonly read: Effect.Effect<Listing | undefined>
  /** Tells cheaply that no process that started after this one lives. `false` if only the table can tell. */
  readonly hasNoneAfter: (pid: number) => boolean
  /**
   * The same as shell code, for the watchdog. `list_processes` prints a word `pid,parent,group,session` for each living
   * process, and `list_marked` the ids of those that carry a mark that is not in the variable `spared`.
   * `outlives_term PID` succeeds for a shell that SIGTERM would not end.
   */
  readonly shellFunctions: string
}
