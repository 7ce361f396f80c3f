/** Asks the kernel whether a terminal's foreground program is waiting for input. Prompts are never guessed at. */
import type { InputWait } from "@unified-exec/core/ProcessBackend"
import { fstatSync } from "node:fs"
import { attempt } from "../os/errors.ts"
import { type Activity, activityOf } from "./activity.ts"
import { sleepCount, type Thread, threadsUnder } from "./threads.ts"
import { makeHousekeepingTest } from "./timers.ts"

/** Milliseconds for which a wait must last: with nothing else to wake for; with more; and beyond its own timeout. */
const SETTLE_ALONE = 1
const SETTLE_LISTENING = 20
const SETTLE_POLLING = 100

export interface InputProbe {
  readonly look: () => InputWait | undefined
  /** The same question, whenever the wait began. */
  readonly hasReader: () => boolean
  /** Called before a write. The wait that the program is in then no longer counts. */
  readonly expectInput: () => void
}

interface Waiting extends InputWait {
  /** Changes whenever a reading thread wakes. */
  readonly turn: string
}

interface Observed extends Thread {
  readonly activity: Activity
}

export const makeInputProbe = (leader: number, slave: number): InputProbe => {
  const terminal = fstatSync(slave)
  const isHousekeeping = makeHousekeepingTest()
  const observe = (thread: Thread): Observed => ({ ...thread, activity: activityOf(thread, terminal, isHousekeeping) })
  // A process that is unreadable, or went away meanwhile, leaves the question open.
  const inspect = (): Waiting | undefined => attempt(() => findWait(leader, observe))
  let stale: string | undefined
  return {
    expectInput: () => void (stale = inspect()?.turn),
    hasReader: () => inspect() !== undefined,
    look: () => {
      const waiting = inspect()
      return waiting?.turn === stale ? undefined : waiting
    }
  }
}

const findWait = (leader: number, observe: (thread: Thread) => Observed): Waiting | undefined => {
  const foreground: Array<Observed> = []
  for (const thread of threadsUnder(leader, (stat, root) => stat.group === root.foreground)) {
    const observed = observe(thread)
    if (observed.activity._tag === "Working") return undefined
    foreground.push(observed)
  }
  const readers = foreground.filter(({ activity }) => activity._tag !== "Idle")
  if (readers.length === 0 || (readers.some(isListening) && readers.some(relaysWork))) return undefined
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

const describeWait = (readers: ReadonlyArray<Observed>, cpuTicks: number): Waiting | undefined => {
  const turns = readers.map(sleepCount)
  if (turns.includes(undefined)) return undefined
  const turn = turns.join()
  for (const { tid, activity } of readers) {
    // It wakes by itself, so its turns say nothing.
    if (activity._tag === "Polling")
      return { turn, stamp: `${tid} ${cpuTicks}`, settle: activity.interval + SETTLE_POLLING }
  }
  return { turn, stamp: `${turn} ${cpuTicks}`, settle: readers.some(isListening) ? SETTLE_LISTENING : SETTLE_ALONE }
}
