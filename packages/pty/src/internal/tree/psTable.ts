import * as Effect from "effect/Effect"
import { libc } from "../os/libc.ts"
import type { Starter } from "../os/Starter.ts"
import { helperLaunch, runHelper } from "../process/helper.ts"
import type { ProcessTable, Row } from "./ProcessTable.ts"

/** The portable table. `ps` has no portable column for the session, so the watchdog takes the group for it. */
export const psTable = (start: Starter): ProcessTable => ({
  read: Effect.suspend(() => runHelper(start, helperLaunch(["ps", "-A", "-o", "pid=,ppid=,pgid=,stat=,lstart="]))).pipe(
    Effect.map((text) =>
      text === undefined ? undefined : { rows: text.split("\n").flatMap(parseRow), isPartial: false }
    ),
    Effect.orElseSucceed(() => undefined)
  ),
  hasNoneAfter: () => false,
  shellFunctions: `list_marked() { :; }
list_processes() { ps -A -o pid=,ppid=,pgid=,stat= | awk '$4 !~ /^Z/ { print $1 "," $2 "," $3 "," $3 }'; }`
})

const parseRow = (line: string): Array<Row> => {
  const [, pid, parent, group, state, started = ""] = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S)\S*\s+(.*)/.exec(line) ?? []
  if (state === undefined || state === "Z") return []
  // One that has just gone may have left a child in its group, so it stays in the table.
  const session = libc().getsid(Number(pid))
  return [
    {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      session: session === -1 ? Number(group) : session,
      started
    }
  ]
}
