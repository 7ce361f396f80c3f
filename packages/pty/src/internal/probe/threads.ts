import { readdirSync } from "node:fs"
import { readProc, readStat, type Stat } from "../os/proc.ts"
import { type Blocked, readBlocked, SYSCALLS } from "./syscall.ts"

export interface Thread {
  readonly pid: number
  readonly tid: number
  /** That of its process. */
  readonly stat: Stat
  readonly blocked: Blocked
}

export const SEES_SYSCALLS: boolean = SYSCALLS[process.arch] !== undefined

/** The threads of those processes that are `wanted`, among `root` and its descendants. */
export function* threadsUnder(root: number, wanted: (stat: Stat, root: Stat) => boolean): Generator<Thread, undefined> {
  const table = SYSCALLS[process.arch]
  let rootStat: Stat | undefined
  const pids = [root]
  for (const pid of pids) {
    const stat = readStat(pid)
    rootStat ??= stat
    if (table === undefined || (stat.state === "Z" && stat.threads === 1)) continue
    for (const tid of stat.threads === 1 ? [pid] : readdirSync(`/proc/${pid}/task`).map(Number)) {
      if (wanted(stat, rootStat)) yield { pid, tid, stat, blocked: readBlocked(pid, tid, table) }
      pids.push(...(readProc(`${pid}/task/${tid}/children`).match(/\d+/g) ?? []).map(Number))
    }
  }
}

/** Which sleep of its life a thread is in. One that is stopped, or stuck short of the input, is in none. */
export const sleepCount = ({ pid, tid }: Thread): string | undefined => {
  const status = readProc(`${pid}/task/${tid}/status`)
  return /^State:\s+S/m.test(status) ? `${tid}:${/^voluntary_ctxt_switches:\s+(\d+)/m.exec(status)?.[1]}` : undefined
}
