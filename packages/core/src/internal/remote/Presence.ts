import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Ref from "effect/Ref"
import { Notifier } from "../runtime/Notifier.ts"

/** "away": its connection is lost. "displaced": it has been away so long, or another has come, that it holds no one up. */
export type Whereabouts = "here" | "away" | "displaced"

/** Where a client is, as its host sees it. */
export interface Presence {
  readonly get: () => Whereabouts
  readonly set: (whereabouts: Whereabouts) => Effect.Effect<void>
  readonly is: (whereabouts: Whereabouts) => Effect.Effect<void>
  /** Interrupts `effect` while the client is not here, and starts it anew when it is back. */
  readonly whileHere: <A, E, R>(effect: Effect.Effect<A, E, R>) => Effect.Effect<A, E, R>
}

export const makePresence: Effect.Effect<Presence> = Effect.map(Ref.make<Whereabouts>("away"), (state) => {
  const changed = new Notifier()
  const get = (): Whereabouts => Ref.getUnsafe(state)
  const is: Presence["is"] = (whereabouts) => changed.until(() => get() === whereabouts)
  const left = Effect.as(
    changed.until(() => get() !== "here"),
    Option.none()
  )
  return {
    get,
    is,
    set: (whereabouts) => Effect.map(Ref.set(state, whereabouts), () => changed.notify()),
    whileHere: Effect.fnUntraced(function* (effect) {
      while (true) {
        yield* is("here")
        const result = yield* Effect.raceFirst(Effect.asSome(effect), left)
        if (Option.isSome(result)) return result.value
      }
    })
  }
})
