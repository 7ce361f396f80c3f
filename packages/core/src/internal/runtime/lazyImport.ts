import * as Effect from "effect/Effect"

const all: Array<Effect.Effect<unknown>> = []

/** Loads a module on first use. Later uses do not suspend, so they cost no turn and no `TestClock` runs past them. */
export const lazyImport = <A>(load: () => Promise<A>): Effect.Effect<A> => {
  let loaded: A | undefined
  const get = Effect.suspend(() =>
    loaded === undefined ? Effect.promise(async () => (loaded = await load())) : Effect.succeed(loaded)
  )
  all.push(get)
  return get
}

/** Loads now all that the engine would load on first use. A host that runs for long may outlive its own install. */
export const preload: Effect.Effect<void> = Effect.suspend(() => Effect.all(all, { discard: true }))
