import * as Effect from "effect/Effect"
import type { InvalidInput } from "../../Errors.ts"
import type { WaitEnd } from "../../Reply.ts"
import type { Condition, Until } from "../../Until.ts"
import type { Session } from "../session/Session.ts"
import { compilePattern } from "../text/Pattern.ts"
import { millis } from "../time.ts"
import { awaitIdle } from "./idle.ts"
import { awaitPrompt } from "./input.ts"
import { awaitMatch } from "./pattern.ts"

/** Runs beside the collector for the length of a call, and completes when its condition holds. */
export type Watch = (session: Session) => Effect.Effect<WaitEnd>

/** Done ahead of the call, so that a bad pattern starts and writes nothing. */
export const compileUntil = (until: Until = []): Effect.Effect<ReadonlyArray<Watch>, InvalidInput> =>
  Effect.forEach(until, compile)

const compile = (condition: Condition): Effect.Effect<Watch, InvalidInput> => {
  switch (condition._tag) {
    case "Input":
      return Effect.succeed((session) => Effect.as(awaitPrompt(session), "input"))
    case "Idle":
      return Effect.succeed((session) => Effect.as(awaitIdle(session, millis(condition.time)), "idle"))
    case "Pattern":
      return Effect.map(
        compilePattern(condition.source),
        (pattern) => (session) => Effect.as(awaitMatch(session, pattern), "pattern")
      )
  }
}
