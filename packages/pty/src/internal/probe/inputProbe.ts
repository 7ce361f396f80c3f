/** Asks the kernel whether a terminal's foreground program is waiting for input. */
import type { InputWait } from "@unified-exec/core/ProcessBackend"
import { fstatSync } from "node:fs"
import { attempt } from "../os/errors.ts"
import { hasUnreadInput } from "../os/termios.ts"
import { type Activity, activityOf } from "./activity.ts"
import { sleepCount, SEES_SYSCALLS, type Thread, threadsUnder } from "./threads.ts"
import { makeHousekeepingTest } from "./timers.ts"

/** Milliseconds for which a wait must last: beside other threads; with more to wake for; and beyond its own timeout. */
const SETTLE_READING = 1
const SETTLE_LISTENING = 20
const SETTLE_POLLING = 100

type Finding = InputWait | "working" | undefined

export interface InputProbe {
  readonly look: () => Finding
  /** Whether a program is blocked on the terminal. */
  readonly hasReader: () => boolean
}

interface Observed extends Thread {
  readonly activity: Activity
}

export const makeInputProbe = (leader: number, slave: number): InputProbe => {
  const terminal = fstatSync(slave)
  const isHousekeeping = makeHousekeepingTest()
  const observe = (thread: Thread): Observed => ({ ...thread, activity: activityOf(thread, terminal, isHousekeeping) })
  const look = (): Finding => {
    if (!SEES_SYSCALLS) return undefined
    // Asked first. Once all input has been taken, any wait that is seen began after that.
    if (hasUnreadInput(slave)) return "working"
    // A process that is unreadable, or went away meanwhile, leaves the question open.
    return attempt(() =>
      findWait(
        threadsUnder(leader, (stat, root) => stat.group === root.foreground)
          .map(observe)
          .toArray()
      )
    )
  }
  return { look, hasReader: () => typeof look() === "object" }
}

const findWait = (foreground: ReadonlyArray<Observed>): Finding => {
  const readers = foreground.filter(({ activity }) => activity._tag !== "Idle" && activity._tag !== "Working")
  if (readers.length === 0 || (readers.some(isListening) && readers.some(relaysWork))) return "working"
  if (foreground.some(({ activity }) => activity._tag === "Working" || activity._tag === "Timed")) return undefined
  // With one thread, nothing can have moved between the looks at it.
  const isCertain = foreground.length === 1 && readers[0]?.activity._tag === "Reading" && readers[0].stat.state === "S"
  if (isCertain) return { stamp: "", settle: 0 }
  const cpuTicks = foreground.reduce((sum, { pid, tid, stat }) => sum + (tid === pid ? stat.cpuTicks : 0), 0)
  return describeWait(readers, cpuTicks)
}

const isListening = ({ activity }: Observed): boolean => activity._tag === "Listening"

/**
 * A relay such as `script` or `sudo` listens while the real work goes on in a session of its own. A debugger's child
 * that is stopped does no work.
 */
const relaysWork = ({ pid }: Thread): boolean =>
  threadsUnder(pid, (stat, root) => stat.group !== root.group && !/t/i.test(stat.state)).some(
    ({ blocked }) => blocked._tag === "Working"
  )

const describeWait = (readers: ReadonlyArray<Observed>, cpuTicks: number): Finding => {
  for (const { tid, activity } of readers) {
    // It wakes by itself, so the count of its sleeps says nothing.
    if (activity._tag === "Polling") return { stamp: `${tid} ${cpuTicks}`, settle: activity.interval + SETTLE_POLLING }
  }
  const sleeps = readers.map(sleepCount)
  if (sleeps.includes(undefined)) return undefined
  return {
    stamp: `${sleeps.join()} ${cpuTicks}`,
    settle: readers.some(isListening) ? SETTLE_LISTENING : SETTLE_READING
  }
}
