/** Tells a timer that means work to come from one that is housekeeping. */
import type { Watching } from "./syscall.ts"

/** A timer that is further off than this is housekeeping: vim has one at 4 s, and V8 at 8 s. */
const horizon = ({ epoll }: Watching): number => (epoll ? 5200 : 3500)

/** Two timers that are due within this many milliseconds of each other are taken for the same. */
const SAME_TIMER = 150

export const isFarOff = (wait: Watching): boolean => wait.timeout > horizon(wait)

/** A timer that was far off stays housekeeping as it draws near. Node's REPL has one for its first sixteen seconds. */
export const makeHousekeepingTest = (): ((wait: Watching) => boolean) => {
  let known = { timeout: NaN, due: NaN }
  return (wait) => {
    const { timeout } = wait
    const due = performance.now() + timeout
    // The kernel shows the timeout that a wait began with, so only the first sight of it tells when it is due.
    if (isFarOff(wait) && timeout < Infinity && timeout !== known.timeout) known = { timeout, due }
    return isFarOff(wait) || Math.abs(due - known.due) < SAME_TIMER
  }
}
