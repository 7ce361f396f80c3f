/** What one thread's system call says about whether its program waits for the terminal. */
import { type Stats, statSync } from "node:fs"
import type { Watching } from "./syscall.ts"
import type { Thread } from "./threads.ts"
import { isFarOff } from "./timers.ts"

/** The device number of `/dev/tty`. */
const CONTROLLING_TERMINAL = 5 << 8

export type ThreadState =
  /** It is running, or will go on by itself. */
  | { readonly _tag: "Working" }
  /** It waits for something else, such as a child, or there is no telling. */
  | { readonly _tag: "Idle" }
  /** It waits for the terminal, and nothing else can wake its process. */
  | { readonly _tag: "Reading" }
  /** The same, but it wakes every `interval` milliseconds to look again. */
  | { readonly _tag: "Polling"; readonly interval: number }
  /** It waits for the terminal among other things. */
  | { readonly _tag: "Listening" }
  /** The same, with a timer that is soon due. It may be at a prompt, or in the middle of its work. */
  | { readonly _tag: "Timed" }

export const stateOf = (
  { pid, tid, stat, blocked }: Thread,
  terminal: Stats,
  isHousekeeping: (wait: Watching) => boolean
): ThreadState => {
  if (blocked._tag === "Working" || blocked._tag === "Sleeping") return { _tag: "Working" }
  if (blocked._tag === "Unknown") return { _tag: "Idle" }
  if (blocked._tag === "Parked") return { _tag: blocked.timeout < Infinity && tid === pid ? "Working" : "Idle" }
  if (!blocked.fds.some((fd) => isTerminal(pid, fd, terminal))) return { _tag: isFarOff(blocked) ? "Idle" : "Working" }
  const isAlone = blocked.fds.length === 1 && stat.threads === 1
  if (isHousekeeping(blocked)) return { _tag: isAlone ? "Reading" : "Listening" }
  // A timer on a bare read is how some prompts wait, such as Python 3.13's.
  return isAlone ? { _tag: "Polling", interval: blocked.timeout } : { _tag: "Timed" }
}

const isTerminal = (pid: number, fd: number, terminal: Stats): boolean => {
  const file = statSync(`/proc/${pid}/fd/${fd}`, { throwIfNoEntry: false })
  return file?.rdev === CONTROLLING_TERMINAL || (file?.rdev === terminal.rdev && file.dev === terminal.dev)
}
