/** Asks the kernel whether a terminal's foreground program is waiting for input. */
import * as Effect from "effect/Effect"
import type { InputWait } from "@unified-exec/core/ProcessBackend"
import { fstatSync } from "node:fs"
import { attempt } from "../os/errors.ts"
import { hasUnreadInput, modeOf } from "../os/termios.ts"
import { awaitsEvents, isBusy, readsTerminal, sleepCount, type Thread, threadsUnder } from "./threads.ts"
import { stateOf, type ThreadState } from "./threadState.ts"
import { makeHousekeepingTest } from "./timers.ts"

/** Milliseconds for which a wait must last: beside other threads; with more to wake for; and beyond its own timeout. */
const SETTLE_READING = 1
const SETTLE_LISTENING = 20
const SETTLE_POLLING = 100
const SETTLE_INCIDENTAL = 250

/** With `undefined`, the engine goes by whether the terminal shows a prompt. */
type Finding = InputWait | "working" | undefined

export interface InputProbe {
  /** The slave must be open. */
  readonly look: Effect.Effect<Finding>
  /** Whether a program is blocked on the terminal. */
  readonly hasReader: () => boolean
}

interface Observed extends Thread {
  readonly state: ThreadState
}

export const makeInputProbe = (leader: number, slave: number, isTreeBusy: Effect.Effect<boolean>): InputProbe => {
  const terminal = fstatSync(slave)
  const isHousekeeping = makeHousekeepingTest()
  const observe = (thread: Thread): Observed => ({ ...thread, state: stateOf(thread, terminal, isHousekeeping) })
  // A process that is unreadable, or went away meanwhile, leaves the question open.
  const readForeground = (): ReadonlyArray<Observed> =>
    attempt(() =>
      threadsUnder(leader, (stat, root) => stat.group === root.foreground)
        .map(observe)
        .toArray()
    ) ?? []

  /** The client of tmux or of gpg's agent only waits on a socket, while another process has set up the terminal. */
  const mayHaveHandedOver = (foreground: ReadonlyArray<Observed>): boolean => {
    const { isRaw, echoes } = modeOf(slave)
    return (isRaw || !echoes) && !foreground.some(isBusy) && foreground.some(awaitsEvents)
  }
  const unlessTreeWorks = Effect.map(isTreeBusy, (busy): Finding => (busy ? "working" : undefined))

  const look = Effect.suspend((): Effect.Effect<Finding> => {
    // Asked first. Once all input has been taken, any wait that is seen began after that.
    if (hasUnreadInput(slave)) return Effect.succeed("working")
    const foreground = readForeground()
    if (foreground.some(isReader)) return Effect.succeed(attempt(() => findWait(foreground)))
    if (foreground.length === 0 || foreground.some(({ blocked }) => blocked._tag === "Unknown")) return Effect.undefined
    return mayHaveHandedOver(foreground) ? unlessTreeWorks : Effect.succeed("working")
  })
  return { look, hasReader: () => !hasUnreadInput(slave) && readForeground().some(isReader) }
}

const isReader = ({ state }: Observed): boolean => state._tag !== "Idle" && state._tag !== "Working"

const findWait = (foreground: ReadonlyArray<Observed>): Finding => {
  const readers = foreground.filter(isReader)
  const listeners = new Set(readers.filter(isListening).map(({ pid }) => pid))
  if (listeners.size > 0 && readers.some(relaysWork)) return "working"
  if (foreground.some(({ state }) => state._tag === "Working" || state._tag === "Timed")) return undefined
  // With one thread, nothing can have moved between the looks at it.
  const isCertain = foreground.length === 1 && readers[0]?.state._tag === "Reading" && readers[0].stat.state === "S"
  if (isCertain) return { stamp: "", settle: 0 }
  const cpuTicks = foreground.reduce((sum, { pid, tid, stat }) => sum + (tid === pid ? stat.cpuTicks : 0), 0)
  const wait = describeWait(readers, cpuTicks)
  // A dev server or ssh has a reader on the terminal all the time.
  const isIncidental = foreground.some((thread) => listeners.has(thread.pid) && awaitsEvents(thread))
  return wait && isIncidental && !readers.some(relaysPrompt)
    ? { ...wait, settle: SETTLE_INCIDENTAL, isIncidental }
    : wait
}

const isListening = ({ state }: Observed): boolean => state._tag === "Listening"

/**
 * A relay such as `script` or `sudo` listens while the real work goes on in a session of its own. A debugger's child
 * that is stopped does no work.
 */
const relayedBy = ({ pid }: Thread): Generator<Thread, undefined> =>
  threadsUnder(pid, (stat, root) => stat.group !== root.group && !/t/i.test(stat.state))

const relaysWork = (reader: Thread): boolean => relayedBy(reader).some(isBusy)

const relaysPrompt = (reader: Thread): boolean =>
  relayedBy(reader).some((thread) => readsTerminal(thread) && !awaitsEvents(thread))

const describeWait = (readers: ReadonlyArray<Observed>, cpuTicks: number): InputWait | undefined => {
  for (const { tid, state } of readers) {
    // It wakes by itself, so the count of its sleeps says nothing.
    if (state._tag === "Polling") return { stamp: `${tid} ${cpuTicks}`, settle: state.interval + SETTLE_POLLING }
  }
  const sleeps = readers.map(sleepCount)
  if (sleeps.includes(undefined)) return undefined
  return {
    stamp: `${sleeps.join()} ${cpuTicks}`,
    settle: readers.some(isListening) ? SETTLE_LISTENING : SETTLE_READING
  }
}
