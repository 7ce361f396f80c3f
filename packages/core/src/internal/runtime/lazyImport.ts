import * as Effect from "effect/Effect"

/** Loads a module on first use. Later uses do not suspend, so they cost no turn and no `TestClock` runs past them. */
export const lazyImport = <A>(load: () => Promise<A>): Effect.Effect<A> => {
  let loaded: A | undefined
  return Effect.suspend(() =>
    loaded === undefined ? Effect.promise(async () => (loaded = await load())) : Effect.succeed(loaded)
  )
}
