import * as Effect from "effect/Effect"
import type { Cluster, Home, Load } from "../../Cluster.ts"
import { HostUnavailable } from "../../Errors.ts"

/** A host that is in no cluster. */
export const alone = (load: Effect.Effect<Load>): Effect.Effect<Cluster> =>
  Effect.sync(() => {
    const home: Home = {
      hostId: crypto.randomUUID(),
      whenCertain: Effect.void,
      confirm: Effect.void,
      lost: Effect.never
    }
    return {
      hosts: Effect.succeed([]),
      locate: () => Effect.void,
      claim: () =>
        Effect.flatMap(load, ({ state }) =>
          state === "draining"
            ? new HostUnavailable({ reason: "refused", message: "The host is draining, and takes no new tenant." })
            : Effect.succeed(home)
        )
    }
  })
