import { attempt } from "../os.ts"
import type { Row } from "./Tracking.ts"

/** One reading of the process table, indexed for all the trees to look themselves up in. */
export class Census {
  readonly byPid: ReadonlyMap<number, Row>
  readonly byParent: ReadonlyMap<number, ReadonlyArray<Row>>
  readonly byGroup: ReadonlyMap<number, ReadonlyArray<Row>>
  readonly byTree: ReadonlyMap<number | undefined, ReadonlyArray<Row>>

  constructor(rows: ReadonlyArray<Row>) {
    this.byPid = new Map(rows.map((row) => [row.pid, row]))
    this.byParent = Map.groupBy(rows, (row) => row.parent)
    this.byGroup = Map.groupBy(rows, (row) => row.group)
    this.byTree = Map.groupBy(rows, (row) => row.tree)
  }
}

/**
 * A command and its descendants. The command leads a session of its own, so every process group that holds one of
 * them holds nothing else, and can be signalled whole: unlike a list of ids, that also gets a child forked just now.
 */
export class Tree {
  readonly id: number
  /** The command's id, from its start until it is reaped. Until then no other process can have it. */
  leader: number | undefined
  /** The command's group, for as long as it is known to be ours. Only followed where processes carry no mark. */
  group: number | undefined
  /** As of the last census. */
  members: ReadonlyArray<Row> = []
  /** Nothing is left, so nothing more can appear. */
  isEmpty = false
  #hasStarted = false
  #hostGroup: number | undefined

  constructor(id: number) {
    this.id = id
  }

  started(pid: number, isMarked: boolean): void {
    this.#hasStarted = true
    this.leader = pid
    if (!isMarked) this.group = pid
  }

  reaped(): void {
    const { group } = this
    this.leader = undefined
    if (group !== undefined && attempt(() => process.kill(-group, 0)) === undefined) this.group = undefined
  }

  update(census: Census): void {
    if (this.isEmpty || !this.#hasStarted) return
    const { leader, group } = this
    // A group's number is only reused once it is empty, and then by a process of that id.
    if (leader === undefined && group !== undefined && (census.byPid.has(group) || !census.byGroup.has(group))) {
      this.group = undefined
    }
    const members = new Set([
      ...(census.byTree.get(this.id) ?? []),
      ...(census.byGroup.get(this.group ?? NaN) ?? []),
      ...[census.byPid.get(leader ?? NaN)].filter((row) => row !== undefined),
      ...this.members.flatMap(({ pid, started }) =>
        [census.byPid.get(pid)].filter((row): row is Row => row?.started === started)
      )
    ])
    for (const { pid } of members) for (const child of census.byParent.get(pid) ?? []) members.add(child)
    this.members = [...members]
    this.isEmpty = leader === undefined && members.size === 0
    this.#hostGroup = census.byPid.get(process.pid)?.group
  }

  /** With no census to go by, only the leader and its group are certain to be ours. */
  lose(): void {
    this.members = []
  }

  /** A shell passes a hang-up on to its jobs, which would cut their shutdown short. So it gets one when they are gone. */
  hangUpIdleShells(): void {
    const parents = new Set(this.members.map(({ parent }) => parent))
    for (const { pid, isInteractiveShell } of this.members) {
      if (isInteractiveShell === true && !parents.has(pid)) attempt(() => process.kill(pid, "SIGHUP"))
    }
  }

  signal(signal: NodeJS.Signals): void {
    // Right after the fork a command is still in the host's group.
    const targets = new Set(
      this.members.map(({ pid, group }) => (group === this.#hostGroup || group <= 1 ? pid : -group))
    )
    if (targets.size === 0 && this.leader !== undefined) targets.add(-this.leader)
    for (const target of targets) attempt(() => process.kill(target, signal))
  }
}
