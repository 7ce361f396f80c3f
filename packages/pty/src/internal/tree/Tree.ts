import { sendSignal } from "../os/signals.ts"
import type { Census } from "./Census.ts"
import type { Row } from "./ProcessTable.ts"

/** An id that was not seen in use for this many milliseconds, as when the host was stopped, may be another's by now. */
const MAX_UNSEEN = 10_000

/** In this many milliseconds, no machine goes once through all process ids. */
const BEFORE_IDS_WRAP = 100

/**
 * A command and its descendants. The command leads a session of its own, so every session and group that holds one of
 * them holds nothing else. A group is signalled whole: unlike a list of ids, that also gets a child forked just now.
 */
export class Tree {
  readonly id: number
  #pid: number | undefined
  #startedAt = -Infinity
  #reapedAt = Infinity
  /** When a census last began, and when its groups were last seen to exist. */
  #countedAt = -Infinity
  #seenAt = Infinity
  #members: ReadonlyArray<Row> = []
  #groups: ReadonlySet<number> = new Set()
  #sessions: ReadonlySet<number> = new Set()

  constructor(id: number) {
    this.id = id
  }

  /** The command's id, from its start until it is reaped. Until then no other process can have it. */
  get leader(): number | undefined {
    return this.#reapedAt === Infinity ? this.#pid : undefined
  }

  get isEmpty(): boolean {
    return this.#pid !== undefined && this.#groups.size === 0
  }

  /** As of the last census. */
  get members(): ReadonlyArray<Row> {
    return this.#members
  }

  /** The ids of its groups and sessions. */
  get ids(): ReadonlySet<number> {
    return this.#groups.union(this.#sessions)
  }

  /** Its groups besides that of the running command. They can end unseen, and their ids then go to others. */
  get #looseGroups(): Array<number> {
    return [...this.#groups].filter((group) => group !== this.leader)
  }

  get hasLooseGroups(): boolean {
    return this.#looseGroups.length > 0
  }

  get #isStale(): boolean {
    return performance.now() - this.#seenAt > MAX_UNSEEN
  }

  /** The ids of its processes, or of its groups where nothing more is known. */
  get survivors(): Array<number> {
    const pids = new Set([this.leader, ...this.#members.map(({ pid }) => pid)].filter((pid) => pid !== undefined))
    return [...(pids.size > 0 ? pids : this.#groups)]
  }

  started(pid: number): void {
    this.#pid = pid
    this.#startedAt = performance.now()
    this.#groups = this.#sessions = new Set([pid])
  }

  /** A short command that is seen to have left nothing needs no census. */
  reaped(hasNoneAfter: (pid: number) => boolean): void {
    this.#reapedAt = this.#seenAt = performance.now()
    const isShort = this.#reapedAt - this.#startedAt <= BEFORE_IDS_WRAP
    if (this.#pid === undefined || !isShort || !hasNoneAfter(this.#pid) || sendSignal(-this.#pid, 0)) return
    this.#members = []
    this.#groups = this.#sessions = new Set()
  }

  /** Asks the kernel about its loose groups, which is cheap. Gives `false` if only a census can tell what it holds. */
  checkGroups(): boolean {
    const loose = this.#looseGroups
    if (loose.length === 0) return true
    const isCounted = this.leader !== undefined || this.#countedAt > this.#reapedAt
    if (this.#isStale || !loose.every((group) => sendSignal(-group, 0))) return false
    this.#seenAt = performance.now()
    return isCounted
  }

  update(census: Census): void {
    if (this.#pid === undefined || this.isEmpty) return
    const own = this.#reapedAt >= census.beganAt ? [this.#pid] : []
    const known = this.#members.flatMap(({ pid, started }) => {
      const row = census.byPid.get(pid)
      return row?.started === started ? [row] : []
    })
    const knownPids = new Set([...own, ...known.map(({ pid }) => pid)])
    // The id of a session or a group can only go to a new process of that id.
    const isOurs = (id: number): boolean => knownPids.has(id) || (!census.byPid.has(id) && !this.#isStale)
    const sessions = [...this.#sessions].filter(isOurs)
    const missed = census.isPartial ? [...this.#groups].filter((id) => isOurs(id) && sendSignal(-id, 0)) : []
    this.#members = census.withRelatives([
      ...known,
      ...(census.byTree.get(this.id) ?? []),
      ...sessions.flatMap((id) => census.bySession.get(id) ?? [])
    ])
    this.#groups = new Set([...own, ...missed, ...this.#members.map(({ group }) => group)])
    this.#sessions = new Set([...own, ...missed, ...this.#members.map(({ session }) => session)])
    this.#countedAt = this.#seenAt = census.beganAt
  }

  /** With no census to go by, the kernel still tells which of the known groups exist. */
  updateGroups(): void {
    this.#groups = new Set([...this.#groups].filter((group) => group === this.leader || sendSignal(-group, 0)))
    this.#countedAt = this.#seenAt = performance.now()
    this.#members = this.#members.filter(({ pid, group }) => this.#groups.has(group) && sendSignal(pid, 0))
    this.#sessions = this.#groups.intersection(this.#sessions).union(new Set(this.#members.map((row) => row.session)))
  }

  /**
   * Parents come before their children, so that none sees its child end before it has the signal itself. `spares` is
   * asked about each member of a group just before that group is signalled.
   */
  signal(signal: NodeJS.Signals, spares: (member: Row) => boolean = () => false): void {
    const byGroup = Map.groupBy(parentsFirst(this.#members), ({ group }) => group)
    for (const group of new Set([this.leader, ...byGroup.keys(), ...this.#groups])) {
      if (group === undefined || !this.#groups.has(group)) continue
      const members = byGroup.get(group) ?? []
      const targets = members.filter((member) => !spares(member))
      if (targets.length < members.length) for (const { pid } of targets) sendSignal(pid, signal)
      // Right after the fork, a command has no group of its own yet.
      else if (!sendSignal(-group, signal) && group === this.leader) sendSignal(group, signal)
    }
  }
}

export const parentsFirst = (rows: ReadonlyArray<Row>): ReadonlySet<Row> => {
  const pids = new Set(rows.map(({ pid }) => pid))
  const children = Map.groupBy(rows, ({ parent }) => parent)
  const ordered = new Set(rows.filter(({ parent }) => !pids.has(parent)))
  for (const { pid } of ordered) for (const child of children.get(pid) ?? []) ordered.add(child)
  return ordered
}
