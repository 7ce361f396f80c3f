import { randomInt } from "node:crypto"
import { readdirSync } from "node:fs"
import { constants } from "node:os"
import { attempt } from "../os.ts"
import type { Row, Tracking } from "../tree/Tracking.ts"
import { isOutOfSight, readProc, readStat } from "./proc.ts"

const TREE_DIGITS = 8

const IGNORED_BY_SHELLS = (1 << (constants.signals.SIGTERM - 1)) | (1 << (constants.signals.SIGTTOU - 1))

/** A process that forks and exits can slip between two reads, so `/proc` is listed again until nothing is new. */
const MAX_LISTINGS = 8

/**
 * Tracking by a number in the limit on file locks. Linux does not enforce that limit, every descendant inherits it
 * through `setsid` and `env -i`, and anyone can read it. The number is the service's random prefix and the tree.
 *
 * The outermost service sets the hard limit too. One that runs inside a session takes a lower number for the soft limit
 * alone, so its processes belong to both. Gives `undefined` without `/proc`, or if the hard limit is too low for that.
 */
export const byMarks = (): Tracking | undefined => {
  const hard = attempt(() => lockLimits("self")[1])
  const isOutermost = hard === "unlimited"
  if (!isOutermost && !/^[89]\d{18}$/.test(hard ?? "")) return undefined
  const prefix = `${isOutermost ? 8 : 7}${randomInt(1e9, 1e10)}`
  const which = isOutermost ? "" : "-S "
  const hostStart = readStat(process.pid).startTicks

  const readRow = (pid: number): Row | undefined => {
    const { state, threads, parent, group, startTicks, ignoredSignals } = readStat(pid)
    if (startTicks < hostStart || (state === "Z" && threads === 1)) return undefined
    const mark = lockLimits(pid).find(
      (limit) => limit.length === prefix.length + TREE_DIGITS && limit.startsWith(prefix)
    )
    return {
      pid,
      parent,
      group,
      started: String(startTicks),
      isInteractiveShell: (ignoredSignals & IGNORED_BY_SHELLS) === IGNORED_BY_SHELLS,
      tree: mark ? Number(mark.slice(prefix.length)) : undefined
    }
  }

  return {
    mark: (tree) => {
      const number = prefix + String(tree).padStart(TREE_DIGITS, "0")
      // dash calls the limit -w; bash and BusyBox call it -x.
      return `{ ulimit ${which}-w ${number} || ulimit ${which}-x ${number}; } 2>/dev/null`
    },
    table: () => listProcesses(readRow),
    findGroups: `find_groups() {
  groups=
  for limits in $(grep -slE '^Max file locks .* ${prefix}[0-9]{${TREE_DIGITS}} ' /proc/[0-9]*/limits); do
    stat=
    while IFS= read -r line; do stat=$line; done <"\${limits%limits}stat"
    set -- \${stat##*) }
    [ -z "$3" ] || [ "$1 \${18}" = "Z 1" ] || case "$groups " in *" $3 "*) ;; *) groups="$groups $3" ;; esac
  done
}`
  }
}

const lockLimits = (pid: number | "self"): ReadonlyArray<string> =>
  /^Max file locks +(\S+) +(\S+)/m.exec(readProc(`${pid}/limits`))?.slice(1) ?? []

const listProcesses = (readRow: (pid: number) => Row | undefined): ReadonlyArray<Row> => {
  const rows = new Map<number, Row | undefined>()
  for (let listing = 0, known = -1; listing < MAX_LISTINGS && rows.size > known; listing++) {
    known = rows.size
    for (const pid of readdirSync("/proc").map(Number)) {
      if (Number.isNaN(pid) || rows.has(pid)) continue
      try {
        rows.set(pid, readRow(pid))
      } catch (error) {
        if (!isOutOfSight(error)) throw error
        rows.set(pid, undefined)
      }
    }
  }
  return [...rows.values()].filter((row) => row !== undefined)
}
