import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { closeSync, existsSync, openSync, readdirSync } from "node:fs"
import { attempt } from "../os/errors.ts"
import { readLockLimits } from "../os/lockLimit.ts"
import { executableOf, isOutOfSight, readProc, readStat } from "../os/proc.ts"
import { signalMask } from "../os/signals.ts"
import { TIME_SLICE } from "../os/time.ts"
import type { Marks } from "./marks.ts"
import type { Listing, ProcessTable, Row } from "./ProcessTable.ts"
import { leadsTerminal, SHELL_PROGRAM } from "./suspendShells.ts"

const IGNORED_BY_SHELLS = signalMask("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGTTOU")

/** A script goes by its own name, so only the executable shows that it is a shell. */
const runsShell = (pid: number): boolean => SHELL_PROGRAM.test(executableOf(pid))

/** A process that forks and exits can slip between two reads, so `/proc` is listed again until nothing is new. */
const MAX_LISTINGS = 8

const MAX_IDS_PROBED = 32

/** Linux's table. It leaves out processes that are older than the host. */
export const makeProcTable = Effect.fnUntraced(function* (
  marks: Marks | undefined
): Effect.fn.Return<ProcessTable, never, Scope.Scope> {
  const hostStart = attempt(() => readStat(process.pid).startTicks) ?? 0
  const withReserve = yield* reserveDescriptor

  const readRow = (pid: number): Row | undefined => {
    try {
      const stat = readStat(pid)
      if (stat.startTicks < hostStart || (stat.state === "Z" && stat.threads === 1)) return undefined
      const isShell =
        ((stat.ignoredSignals & IGNORED_BY_SHELLS) !== 0 || leadsTerminal({ ...stat, pid })) && runsShell(pid)
      return { ...stat, pid, started: String(stat.startTicks), isShell, tree: marks?.treeOf(readLockLimits(pid)) }
    } catch (error) {
      if (isOutOfSight(error)) return undefined
      throw error
    }
  }

  /** Pauses after each process. */
  function* scan(): Generator<void, Listing> {
    const rows = new Map<number, Row | undefined>()
    const listUnread = (): Array<number> =>
      readdirSync("/proc")
        .map(Number)
        .filter((pid) => pid > 0 && !rows.has(pid))
    let unread = listUnread()
    for (let listing = 1; listing <= MAX_LISTINGS && unread.length > 0; listing++) {
      // The newest come first, since they are the likeliest to be gone soon.
      for (const pid of unread.toReversed()) {
        rows.set(pid, readRow(pid))
        yield
      }
      unread = listUnread()
    }
    return { rows: [...rows.values()].filter((row) => row !== undefined), isPartial: unread.length > 0 }
  }

  const read = Effect.gen(function* () {
    const steps = scan()
    const runSlice = (): Listing | undefined => {
      const until = performance.now() + TIME_SLICE
      let step = steps.next()
      while (!step.done && performance.now() < until) step = steps.next()
      return step.done ? step.value : undefined
    }
    while (true) {
      const listing = yield* withReserve(runSlice)
      if (listing !== undefined) return listing
      yield* Effect.yieldNow
    }
  })

  return {
    read: Effect.orElseSucceed(read, () => undefined),
    hasNoneAfter,
    // A name may hold anything, even a line feed. So the id comes from the path, and the rest from a run of numbers
    // that is longer than any name.
    shellFunctions: String.raw`list_marked() { ${marks ? `grep -sHE '${marks.pattern}' /proc/[0-9]*/limits | grep -vE "($spared) " | cut -d/ -f3` : ":"}; }
list_processes() {
  grep -saH '' /proc/[0-9]*/stat | grep -avE '\) Z ([^ )]+ ){16}1 [^)]*$' |
    sed -nE 's|^/proc/([0-9]+)/.*\) . ([0-9]+) ([0-9]+) ([0-9]+) [-0-9 ]{40,}$|\1,\2,\3,\4|p'
}
outlives_term() {
  ignored=$(sed -nE 's/^SigIgn:.*(.{8})$/0x\1/p' "/proc/$1/status")
  [ $((ignored & ${signalMask("SIGTERM", "SIGTTOU")})) != 0 ] && readlink "/proc/$1/exe" | grep -qE '${SHELL_PROGRAM.source}'
}`
  }
})

/** Ids are given out in order, and the kernel tells the last. It is read again, in case one forked and exited meanwhile. */
const hasNoneAfter = (pid: number): boolean => {
  const readLast = (): number => Number(attempt(() => readProc("loadavg").split(" ")[4]))
  const last = readLast()
  if (!(last >= pid && last <= pid + MAX_IDS_PROBED)) return false
  for (let later = pid + 1; later <= last; later++) if (existsSync(`/proc/${later}`)) return false
  return last === pid || readLast() === last
}

/** Killing is the way out of a shortage of descriptors, so one is kept back, and freed while `/proc` is read. */
const reserveDescriptor = Effect.gen(function* () {
  const take = (): number | undefined => attempt(() => openSync("/dev/null", "r"))
  let reserve = take()
  const free = (): void => {
    if (reserve !== undefined) closeSync(reserve)
    reserve = undefined
  }
  yield* Effect.addFinalizer(() => Effect.sync(free))
  return <A>(use: () => A) =>
    Effect.try(() => {
      free()
      try {
        return use()
      } finally {
        reserve = take()
      }
    })
})
