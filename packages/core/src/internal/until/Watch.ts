import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { PauseClock } from "../../Pause.ts"
import type { InputWait } from "../../ProcessBackend.ts"
import type { WaitEnd } from "../../Reply.ts"
import type { Flow } from "../output/Flow.ts"
import type { Output } from "../output/Output.ts"
import type { Cleaner } from "../text/Cleaner.ts"

/** How far a watch has got with the output. */
export interface ReadResult {
  /** It has read the bytes before this offset. */
  readonly offset: number
  /** Its condition holds, whatever comes next. */
  readonly reason?: WaitEnd | undefined
  /** New output may wait this many milliseconds to be read. */
  readonly nextReadAfter?: number
}

/** A condition that the collector checks for the length of one call. */
export interface Watch {
  /** Reads on towards `end`. It may stop short, to give the host a turn. */
  readonly read: (end: number) => Effect.Effect<ReadResult>
  /** Completes if the condition comes to hold with no more output than has been read. */
  readonly inSilence: Effect.Effect<WaitEnd>
}

/** What a watch may look at. */
export interface Watched {
  readonly output: Output
  /** Where the output that no reply has returned begins, and the cleaner as the last reply left it. */
  readonly unread: { readonly offset: number; readonly cleaner: Cleaner }
  readonly flow: Flow
  readonly clock: PauseClock
  /** `undefined` on a pipe. */
  readonly prompt:
    | {
        readonly probe: Effect.Effect<InputWait | undefined>
        /** A reply has told of the wait for input, and nothing has been printed or typed since. */
        readonly isReported: () => boolean
      }
    | undefined
}

/** Gives `undefined` where the condition can never hold. */
export type StartWatch = (watched: Watched) => Effect.Effect<Watch | undefined, never, Scope.Scope>
