import * as Effect from "effect/Effect"
import * as Ref from "effect/Ref"
import { forkNow } from "../runtime/fibers.ts"
import { compilePattern } from "../text/Pattern.ts"
import type { Lookout, StartLookout } from "./Lookout.ts"
import { matchLookout } from "./matchLookout.ts"

/** Goes on looking for the patterns that a wait did not get, until one is told. `others` are looked for already. */
export const awaitedLookout = (others: ReadonlyArray<string>): StartLookout =>
  Effect.fnUntraced(function* (post) {
    const current = yield* Ref.make<ReadonlyArray<Lookout>>([])
    const start = (source: string) =>
      Effect.flatMap(Effect.orDie(compilePattern(source)), (pattern) => matchLookout(pattern, source)(post))

    const followLatest = Effect.gen(function* () {
      const { awaited } = post.seen()
      yield* Ref.set(
        current,
        yield* Effect.forEach(
          awaited.filter((source) => !others.includes(source)),
          start
        )
      )
      if (awaited.length > 0) post.onFound()
      yield* post.changed.until(() => post.seen().awaited !== awaited)
    })
    yield* forkNow(Effect.raceFirst(Effect.forever(Effect.scoped(followLatest)), post.session.forgotten))

    return {
      findings: () =>
        post.seen().awaited.length === 0
          ? []
          : Ref.getUnsafe(current)
              .flatMap((lookout) => lookout.findings())
              .map((finding) => ({ ...finding, seen: { ...finding.seen, awaited: [] } })),
      caughtUp: Effect.flatMap(
        Ref.get(current),
        Effect.forEach(({ caughtUp }) => caughtUp, { discard: true })
      )
    }
  })
