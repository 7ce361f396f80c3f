import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { closeSync, openSync, readdirSync } from "node:fs"
import { constants } from "node:os"
import { attempt } from "../os/errors.ts"
import { readLockLimits } from "../os/lockLimit.ts"
import { isOutOfSight, readStat } from "../os/proc.ts"
import type { Marks } from "./marks.ts"
import type { ProcessTable, Row } from "./ProcessTable.ts"

const IGNORED_BY_SHELLS = (1 << (constants.signals.SIGTERM - 1)) | (1 << (constants.signals.SIGTTOU - 1))

/** A process that forks and exits can slip between two reads, so `/proc` is listed again until nothing is new. */
const MAX_LISTINGS = 8

/** After this many milliseconds of reading, the rest of the host gets a turn. */
const TIME_SLICE = 1

/** Linux's table. It leaves out processes that are older than the host. */
export const makeProcTable = Effect.fnUntraced(function* (
  marks: Marks | undefined
): Effect.fn.Return<ProcessTable, never, Scope.Scope> {
  const hostStart = attempt(() => readStat(process.pid).startTicks) ?? 0
  const withReserve = yield* reserveDescriptor

  const readRow = (pid: number): Row | undefined => {
    try {
      const { state, threads, parent, group, session, startTicks, ignoredSignals } = readStat(pid)
      if (startTicks < hostStart || (state === "Z" && threads === 1)) return undefined
      const isInteractiveShell = (ignoredSignals & IGNORED_BY_SHELLS) === IGNORED_BY_SHELLS
      const tree = marks?.treeOf(readLockLimits(pid))
      return { pid, parent, group, session, started: String(startTicks), isInteractiveShell, tree }
    } catch (error) {
      if (isOutOfSight(error)) return undefined
      throw error
    }
  }

  const read = Effect.gen(function* () {
    const rows = new Map<number, Row | undefined>()
    const listUnread = (): Array<number> =>
      readdirSync("/proc")
        .map(Number)
        .filter((pid) => pid > 0 && !rows.has(pid))
    const readSlice = (unread: Array<number>): void => {
      const until = performance.now() + TIME_SLICE
      // The newest come first, since they are the likeliest to be gone soon.
      for (let pid = unread.pop(); pid !== undefined; pid = performance.now() < until ? unread.pop() : undefined) {
        rows.set(pid, readRow(pid))
      }
    }
    for (let listing = 0; listing < MAX_LISTINGS; listing++) {
      const unread = yield* withReserve(listUnread)
      if (unread.length === 0) break
      while (unread.length > 0) {
        yield* Effect.yieldNow
        yield* withReserve(() => readSlice(unread))
      }
    }
    return [...rows.values()].filter((row) => row !== undefined)
  })

  return {
    read: Effect.orElseSucceed(read, () => undefined),
    // A name may hold anything, so the id comes from the path, and the rest from after the last parenthesis.
    shellFunctions: String.raw`list_marked() { ${marks ? `grep -slE '${marks.pattern}' /proc/[0-9]*/limits | tr -cs 0-9 ' '` : ":"}; }
list_processes() {
  grep -saH '' /proc/[0-9]*/stat | grep -avE '\) Z ([^ )]+ ){16}1 [^)]*$' |
    sed -nE 's|^/proc/([0-9]+)/.*\) . ([0-9]+) ([0-9]+) ([0-9]+) [^)]*$|\1,\2,\3,\4|p'
}`
  }
})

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
