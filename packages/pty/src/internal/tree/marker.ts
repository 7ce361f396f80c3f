/**
 * Puts a mark on a command. A program in between sets it and then becomes the command, because a mark that the host
 * set on itself would reach other threads' children, and one set after the start could come after the first fork.
 */
import * as Effect from "effect/Effect"
import type { SpawnFailed } from "@unified-exec/core/Errors"
import { type LockLimits, parseLockLimits, setLockLimits } from "../os/lockLimit.ts"
import { findProgram } from "../os/paths.ts"
import type { Launch, Starter } from "../os/Starter.ts"
import { helperEnvironment, helperLaunch, runHelper } from "../process/helper.ts"
import { isShell } from "../process/shells.ts"
import type { Marks } from "./marks.ts"

export interface Marked {
  readonly launch: Launch
  /** To be called as soon as the command has started. */
  readonly afterStart?: (pid: number) => void
}

export type Marker = (launch: Launch, tree: number) => Marked

export const NO_MARKER: Marker = (launch) => ({ launch })

/** The words to put before a command. */
type Wrapper = (limits: LockLimits) => ReadonlyArray<string>

const bySh: Wrapper = ({ soft, hard }) => {
  const which = soft === hard ? "" : "-S "
  // dash calls the limit -w; bash and BusyBox call it -x.
  return ["/bin/sh", "-c", `{ ulimit ${which}-w ${soft} || ulimit ${which}-x ${soft}; } 2>/dev/null\nexec "$@"`, "sh"]
}

const byPrlimit =
  (program: string): Wrapper =>
  ({ soft, hard }) => [program, `--locks=${soft}:${hard}`, "--"]

/** `sh` drops variables that it cannot name, such as `spring.profile`, and changes or obeys these. */
const survivesSh = (name: string): boolean =>
  /^[A-Za-z_]\w*$/.test(name) && !/^(IFS|OPTIND|PS[124]|SHELLOPTS|BASHOPTS)$/.test(name)

/** Tries each way of marking once, since some kernels refuse the limit or do not show it. */
export const proveMarker = Effect.fnUntraced(function* (
  start: Starter,
  marks: Marks
): Effect.fn.Return<Marker, SpawnFailed> {
  const ifItWorks = (wrapper: Wrapper): Effect.Effect<Wrapper | undefined, SpawnFailed> =>
    Effect.map(
      runHelper(start, helperLaunch([...wrapper(marks.limitsFor(0)), "cat", "/proc/self/limits"])),
      (limits = "") => (marks.treeOf(parseLockLimits(limits)) === 0 ? wrapper : undefined)
    )
  const sh = yield* ifItWorks(bySh)
  const program = findProgram("prlimit", helperEnvironment()["PATH"])
  const prlimit = program === undefined ? undefined : yield* ifItWorks(byPrlimit(program))
  if (sh === undefined && prlimit === undefined) return NO_MARKER

  return (launch, tree) => {
    const limits = marks.limitsFor(tree)
    const safeSh = Object.keys(launch.env).every(survivesSh) ? sh : undefined
    // `sh` is faster, but may add variables such as SHLVL. That is no matter to a command that is a shell itself.
    const wrapper = isShell(launch.argv[0] ?? "") ? (safeSh ?? prlimit) : (prlimit ?? safeSh)
    return wrapper === undefined
      ? { launch, afterStart: (pid) => setLockLimits(pid, limits) }
      : { launch: { ...launch, argv: [...wrapper(limits), ...launch.argv] } }
  }
})
