/** Asks the kernel whether a terminal's foreground program is waiting for input. Prompts are never guessed at. */
import type { InputWait } from "@unified-exec/core/ProcessBackend"
import { fstatSync, readdirSync, type Stats, statSync } from "node:fs"
import { attempt } from "../os.ts"
import { readProc, readStat, type Stat } from "./proc.ts"
import { type Blocked, readBlocked, SYSCALLS } from "./syscall.ts"

/** The device number of `/dev/tty`. */
const CONTROLLING_TERMINAL = 5 << 8

/** A timer that is further off than this is housekeeping, not work about to happen: vim has one at 4 s, and V8 at 8 s. */
const horizon = ({ epoll }: Watching): number => (epoll ? 5200 : 3500)

/** Two timers that are due within this many milliseconds of each other are taken for the same. */
const SAME_TIMER = 150

/** Milliseconds for which a wait must last: with nothing else to wake for; with more; and beyond its own timeout. */
const SETTLE_ALONE = 1
const SETTLE_LISTENING = 20
const SETTLE_POLLING = 100

export interface InputProbe {
  readonly look: () => InputWait | undefined
  /** Called before a write. The wait that the program is in then no longer counts. */
  readonly expectInput: () => void
}

type Watching = Extract<Blocked, { readonly _tag: "Watching" }>

interface Thread {
  readonly pid: number
  readonly tid: number
  readonly stat: Stat
  readonly blocked: Blocked
}

interface Waiting extends InputWait {
  /** Changes whenever a reading thread wakes. */
  readonly turn: string
}

export const makeInputProbe = (leader: number, slave: number): InputProbe => {
  const terminal = fstatSync(slave)
  // A timer that was housekeeping stays so as it draws near. Node's REPL has one for its first sixteen seconds.
  let housekeeping = { timeout: NaN, due: NaN }
  const isHousekeeping = (wait: Watching): boolean => {
    const { timeout } = wait
    const due = performance.now() + timeout
    // The kernel shows the timeout that a wait began with, so only the first sight of it tells when it is due.
    if (timeout > horizon(wait) && timeout < Infinity && timeout !== housekeeping.timeout)
      housekeeping = { timeout, due }
    return timeout > horizon(wait) || Math.abs(due - housekeeping.due) < SAME_TIMER
  }
  // A process that is unreadable, or went away meanwhile, leaves the question open.
  const inspect = (): Waiting | undefined => attempt(() => findWait(leader, terminal, isHousekeeping))
  let stale: string | undefined
  return {
    expectInput: () => void (stale = inspect()?.turn),
    look: () => {
      const waiting = inspect()
      return waiting?.turn === stale ? undefined : waiting
    }
  }
}

const findWait = (
  leader: number,
  terminal: Stats,
  isHousekeeping: (wait: Watching) => boolean
): Waiting | undefined => {
  const isTerminal = (pid: number, fd: number): boolean => {
    const file = statSync(`/proc/${pid}/fd/${fd}`, { throwIfNoEntry: false })
    return file?.rdev === CONTROLLING_TERMINAL || (file?.rdev === terminal.rdev && file.dev === terminal.dev)
  }
  const readers: Array<Thread> = []
  let listening = false
  let polling: number | undefined
  let cpuTicks = 0

  for (const thread of threadsUnder(leader, (stat, root) => stat.group === root.foreground)) {
    const { pid, tid, stat, blocked } = thread
    if (blocked._tag === "Working") return undefined
    if (blocked._tag === "Parked" && blocked.timed && tid === pid) return undefined
    if (tid === pid) cpuTicks += stat.cpuTicks
    if (blocked._tag !== "Watching") continue
    const reads = blocked.fds.some((fd) => isTerminal(pid, fd))
    const alone = reads && blocked.fds.length === 1 && stat.threads === 1
    if (reads) readers.push(thread)
    if (reads && !alone) listening = true
    if (reads ? isHousekeeping(blocked) : blocked.timeout > horizon(blocked)) continue
    // A timer in an event loop is work to come. One on a bare read is how some prompts wait, such as Python 3.13's.
    if (!alone) return undefined
    polling = blocked.timeout
  }

  // A relay such as `script` or `sudo` listens while the real work goes on in a session of its own.
  // A debugger's child that is stopped does no work.
  for (const { pid } of listening ? readers : []) {
    for (const { blocked } of threadsUnder(pid, (stat, root) => stat.group !== root.group && !/t/i.test(stat.state)))
      if (blocked._tag === "Working") return undefined
  }

  const turns = readers.map(({ pid, tid }) => sleepCount(pid, tid))
  if (readers.length === 0 || turns.includes(undefined)) return undefined
  const turn = turns.join()
  if (polling !== undefined) return { turn, stamp: `${readers[0]?.tid} ${cpuTicks}`, settle: polling + SETTLE_POLLING }
  return { turn, stamp: `${turn} ${cpuTicks}`, settle: listening ? SETTLE_LISTENING : SETTLE_ALONE }
}

function* threadsUnder(leader: number, wanted: (stat: Stat, root: Stat) => boolean): Generator<Thread> {
  const table = SYSCALLS[process.arch]
  let root: Stat | undefined
  const pids = [leader]
  for (const pid of pids) {
    const stat = readStat(pid)
    root ??= stat
    if (table === undefined || (stat.state === "Z" && stat.threads === 1)) continue
    for (const tid of stat.threads === 1 ? [pid] : readdirSync(`/proc/${pid}/task`).map(Number)) {
      if (wanted(stat, root)) yield { pid, tid, stat, blocked: readBlocked(pid, tid, table) }
      pids.push(...(readProc(`${pid}/task/${tid}/children`).match(/\d+/g) ?? []).map(Number))
    }
  }
}

/** Which sleep of its life a thread is in. One that is stopped, or stuck short of the input, is in none. */
const sleepCount = (pid: number, tid: number): string | undefined => {
  const status = readProc(`${pid}/task/${tid}/status`)
  return /^State:\s+S/m.test(status) ? `${tid}:${/^voluntary_ctxt_switches:\s+(\d+)/m.exec(status)?.[1]}` : undefined
}
