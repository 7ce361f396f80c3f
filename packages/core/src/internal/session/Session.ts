import type * as Deferred from "effect/Deferred"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type * as Semaphore from "effect/Semaphore"
import type { Begin, End } from "../../Event.ts"
import type { Limits } from "../../Limits.ts"
import type { Measurements } from "../../Measurements.ts"
import type { Monitor } from "../../Monitor.ts"
import type { Pause } from "../../Pause.ts"
import type { Process, ProcessBackend } from "../../ProcessBackend.ts"
import type { Outcome } from "../../Reply.ts"
import type { EventBus } from "../EventBus.ts"
import type { SessionLog } from "../log/SessionLog.ts"
import type { Unread } from "../output/Unread.ts"
import type { Emulator } from "../terminal/Emulator.ts"
import type { Narrator } from "../text/Narrator.ts"
import type { InputQueue } from "./InputQueue.ts"

/** What all the sessions of a service share. */
export interface Engine {
  readonly backend: ProcessBackend["Service"]
  readonly limits: Limits
  readonly pause: Pause["Service"]
  readonly events: EventBus
  readonly monitors: ReadonlyArray<Monitor>
  readonly measurements: Measurements
  readonly openLog: Effect.Effect<SessionLog | undefined, never, Scope.Scope>
}

export interface Session {
  readonly engine: Engine
  readonly begin: Begin
  readonly env: Readonly<Record<string, string>>
  readonly startedAt: number
  readonly process: Process
  /** Calls take turns, and `End` comes after them. */
  readonly lock: Semaphore.Semaphore
  readonly unread: Unread
  readonly narrator: Narrator
  readonly log: SessionLog | undefined
  readonly emulator: Emulator | undefined
  readonly input: InputQueue | undefined
  /** Done once the transcript is whole. */
  readonly drained: Deferred.Deferred<void>
  /** Done once the process has exited and its monitors have had their say. */
  readonly outcome: Deferred.Deferred<Outcome>
  readonly end: Deferred.Deferred<End>
  /** What callers have done and been told. It changes only under the lock. */
  readonly dialogue: {
    /** `unread.total` when a reply last said that the program waits for input, unless it has had input since. */
    promptAt: number | undefined
    inputEnded: boolean
    toldOfExit: boolean
  }
}
