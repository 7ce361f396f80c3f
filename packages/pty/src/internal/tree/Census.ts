import type { Listing, Row } from "./ProcessTable.ts"

/** One reading of the process table, indexed for all the trees to look themselves up in. */
export class Census {
  /** By `performance.now()`. What happened later may be missing. */
  readonly beganAt: number
  readonly isPartial: boolean
  readonly byPid: ReadonlyMap<number, Row>
  readonly byTree: ReadonlyMap<number | undefined, ReadonlyArray<Row>>
  readonly bySession: ReadonlyMap<number, ReadonlyArray<Row>>
  readonly #byParent: ReadonlyMap<number, ReadonlyArray<Row>>

  constructor({ rows, isPartial }: Listing, beganAt: number) {
    this.isPartial = isPartial
    this.beganAt = beganAt
    this.byPid = new Map(rows.map((row) => [row.pid, row]))
    this.byTree = Map.groupBy(rows, (row) => row.tree)
    this.bySession = Map.groupBy(rows, (row) => row.session)
    this.#byParent = Map.groupBy(rows, (row) => row.parent)
  }

  /** The rows with their descendants, and with all that share a session with any of those. */
  withRelatives(rows: Iterable<Row>): Array<Row> {
    const found = new Set(rows)
    const sessions = new Set<number>()
    for (const { pid, session } of found) {
      for (const child of this.#byParent.get(pid) ?? []) found.add(child)
      if (sessions.has(session)) continue
      sessions.add(session)
      for (const mate of this.bySession.get(session) ?? []) found.add(mate)
    }
    return [...found]
  }
}
