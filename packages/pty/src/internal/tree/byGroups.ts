import { execFileSync } from "node:child_process"
import { helperEnvironment } from "../children.ts"
import type { Row, Tracking } from "./Tracking.ts"

/** Portable tracking, through `ps`: a command's process group, and what can be reached from it by parent. */
export const byGroups: Tracking = {
  mark: undefined,
  table: () =>
    execFileSync("ps", ["-A", "-o", "pid=,ppid=,pgid=,stat=,lstart="], {
      env: helperEnvironment(),
      cwd: "/",
      encoding: "utf8",
      maxBuffer: Infinity,
      stdio: ["ignore", "pipe", "ignore"]
    })
      .split("\n")
      .flatMap((line): Array<Row> => {
        const [pid, parent, group, state, ...started] = line.trim().split(/\s+/)
        if (state === undefined || state.startsWith("Z")) return []
        return [
          {
            pid: Number(pid),
            parent: Number(parent),
            group: Number(group),
            started: started.join(" "),
            tree: undefined
          }
        ]
      }),
  findGroups: `find_groups() {
  groups=$(ps -A -o pid=,ppid=,pgid=,stat= | awk -v known="$groups" '
    $4 !~ /^Z/ { parent[$1] = $2; group[$1] = $3 }
    END {
      for (n = split(known, list, " "); n > 0; n--) ours[list[n]]
      do {
        grew = 0
        for (pid in parent) if (!(pid in member) && (group[pid] in ours || parent[pid] in member)) {
          member[pid]; ours[group[pid]]; alive[group[pid]]; grew = 1
        }
      } while (grew)
      for (id in alive) printf "%s ", id
    }')
}`
}
