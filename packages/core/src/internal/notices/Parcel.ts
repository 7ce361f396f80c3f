import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { Audience, Seen } from "../session/Told.ts"

/** Notices on their way to a caller who is elsewhere. They count as told only once that caller has them. */
export interface Parcel {
  readonly add: (audience: Audience, seen: Partial<Seen>) => void
  /** No one else is told of their sessions while `delivery` runs. */
  readonly during: <A, E, R>(delivery: Effect.Effect<A, E, R>) => Effect.Effect<A, E, R>
  readonly commit: Effect.Effect<void>
}

/** Without one, a notice counts as told as soon as it is taken. */
export const CurrentParcel = Context.Reference<Parcel | undefined>("@unified-exec/core/Parcel", {
  defaultValue: () => undefined
})

export const makeParcel = (): Parcel => {
  const contents: Array<{ readonly commit: () => void; readonly release: () => void }> = []
  const each = (step: "commit" | "release"): Effect.Effect<void> =>
    Effect.sync(() => {
      for (const item of contents) item[step]()
    })
  const parcel: Parcel = {
    add: (audience, seen) => contents.push({ commit: () => audience.add(seen), release: audience.reserve() }),
    during: (delivery) => Effect.ensuring(Effect.provideService(delivery, CurrentParcel, parcel), each("release")),
    commit: each("commit")
  }
  return parcel
}
