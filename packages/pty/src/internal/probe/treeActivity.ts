/** What all the processes of a command are doing, from `/proc`. */
import * as Effect from "effect/Effect"
import type { Activity } from "@unified-exec/core/ProcessBackend"
import { readdirSync } from "node:fs"
import { attempt } from "../os/errors.ts"
import { readProc, readStat, type Stat } from "../os/proc.ts"
import { mapInSlices } from "../os/time.ts"
import { listeningSockets } from "./sockets.ts"
import { readBlocked } from "./syscall.ts"
import {
  awaitsEvents,
  childrenOf,
  fileOf,
  isBusy,
  readsTerminal,
  type Thread,
  threadIdsOf,
  watchedFiles
} from "./threads.ts"
import { isFarOff } from "./timers.ts"

const MILLIS_PER_TICK = 10

/** A server opens its listening sockets before its connections, so they have low numbers. */
const MAX_DESCRIPTORS = 256

export interface Inspected {
  readonly pid: number
  readonly stat: Stat
  /** Those of another user's process cannot be read. */
  readonly threads: ReadonlyArray<Thread>
  readonly sockets: ReadonlyArray<string>
  readonly bytesWritten: number
}

/** These processes, and the descendants that they have now. */
export const inspectTree = (roots: ReadonlyArray<number>): Effect.Effect<ReadonlyArray<Inspected>> =>
  Effect.suspend(() => {
    const pids = new Set(roots)
    const inspect = (pid: number): Inspected => {
      const stat = readStat(pid)
      const tids = threadIdsOf(pid, stat)
      for (const child of tids.flatMap((tid) => attempt(() => childrenOf(pid, tid)) ?? [])) pids.add(child)
      const descriptors = attempt(() => readdirSync(`/proc/${pid}/fd`).map(Number)) ?? []
      return {
        pid,
        stat,
        threads: tids.flatMap((tid) => attempt(() => ({ pid, tid, stat, blocked: readBlocked(pid, tid) })) ?? []),
        sockets: descriptors.flatMap((fd) =>
          fd < MAX_DESCRIPTORS ? (/^socket:\[(\d+)/.exec(fileOf(pid, fd))?.[1] ?? []) : []
        ),
        bytesWritten: Number(attempt(() => /^wchar: (\d+)/m.exec(readProc(`${pid}/io`))?.[1]) ?? 0)
      }
    }
    return Effect.map(
      mapInSlices(pids, (pid) => attempt(() => inspect(pid))),
      (all) => all.filter((inspected) => inspected !== undefined)
    )
  })

/** `stdin` is the pipe that the command reads, as `fileOf` names it. */
export const activityOf = Effect.fnUntraced(function* (
  processes: ReadonlyArray<Inspected>,
  stdin: string | undefined
): Effect.fn.Return<Activity> {
  const addresses = yield* listeningSockets(processes.flatMap(({ pid, sockets }) => (sockets.length > 0 ? pid : [])))
  const addressesOf = ({ sockets }: Inspected) => sockets.flatMap((inode) => addresses.get(inode) ?? [])
  const readsStdin = (thread: Thread): boolean => stdin !== undefined && watchedFiles(thread).includes(stdin)
  const sum = (of: (inspected: Inspected) => number): number => processes.reduce((total, each) => total + of(each), 0)
  return {
    cpuTime: sum(({ stat }) => stat.cpuTicks + stat.childCpuTicks) * MILLIS_PER_TICK,
    bytesWritten: sum(({ bytesWritten }) => bytesWritten),
    listening: processes.flatMap(addressesOf),
    // A server's own timers are housekeeping.
    isSleeping: processes.some((inspected) => addressesOf(inspected).length === 0 && isSleeping(inspected, readsStdin)),
    readsStdin: processes.some((inspected) => awaitsOnly(inspected, readsStdin))
  }
})

/** It has such a reader, no timer that is soon due, and no work in its main thread. */
const awaitsOnly = ({ pid, threads }: Inspected, isReader: (thread: Thread) => boolean): boolean =>
  threads.some((thread) => isReader(thread) && thread.blocked._tag === "Watching" && isFarOff(thread.blocked)) &&
  !threads.some((thread) => (thread.tid === pid && isBusy(thread)) || awaitsEvents(thread))

export const hasBusyThread = (processes: ReadonlyArray<Inspected>): boolean =>
  processes.some(({ threads }) => threads.some(isBusy))

/** Its main thread waits for a time, and there is nothing else for which the process could be waiting. */
const isSleeping = ({ pid, threads }: Inspected, readsStdin: (thread: Thread) => boolean): boolean => {
  const main = threads.find(({ tid }) => tid === pid)
  if (main === undefined) return false
  const { blocked } = main
  if (blocked._tag === "Sleeping") return true
  const hasTimeout = (blocked._tag === "Watching" || blocked._tag === "Parked") && blocked.timeout < Infinity
  const readsInput = readsStdin(main) || readsTerminal(main)
  return hasTimeout && !readsInput && !threads.some(awaitsEvents)
}
