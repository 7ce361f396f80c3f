import type * as Cause from "effect/Cause"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Queue from "effect/Queue"
import { type Frame, Framer } from "../output/Framer.ts"
import { type Excerpt, HeadTail } from "../output/HeadTail.ts"
import type { Engine, Session } from "./Session.ts"

/** A command's output as its observers get it, whatever the calls have drained. */
export interface Transcript {
  readonly append: (chunk: Uint8Array) => void
  /** The output fiber. It publishes deltas until the output is drained, and gives the whole transcript. */
  readonly stream: (session: Session) => Effect.Effect<Excerpt>
}

export const makeTranscript = Effect.fnUntraced(function* ({ limits, events }: Engine): Effect.fn.Return<Transcript> {
  // Bounded all the same, by the budget of deltas.
  const frames = yield* Queue.unbounded<Frame, Cause.Done>()
  const framer = new Framer(limits.deltaBytes, limits.deltaCount)
  let buffer = new HeadTail(limits.transcriptBytes)
  let sealed = false

  const append = (chunk: Uint8Array): void => {
    if (sealed) return
    buffer.append(chunk)
    if (events.hasSubscribers()) Queue.offerAllUnsafe(frames, framer.frames(chunk))
    else framer.skip(chunk)
  }

  const seal = (): Excerpt => {
    const excerpt = buffer.excerpt()
    sealed = true
    buffer = new HeadTail(limits.transcriptBytes)
    Queue.offerAllUnsafe(frames, framer.flush())
    Queue.endUnsafe(frames)
    return excerpt
  }

  const stream = Effect.fnUntraced(function* ({ begin: { id, callId }, process, drained }: Session) {
    const publishing = yield* Queue.take(frames).pipe(
      Effect.flatMap((frame) => events.publish({ _tag: "Delta", id, callId, ...frame })),
      Effect.forever({ disableYield: true }),
      Effect.ignore,
      Effect.forkChild({ startImmediately: true })
    )
    yield* Effect.ignore(Deferred.await(process.exited))
    yield* Effect.timeoutOption(Deferred.await(process.closed), limits.drainGrace)
    const excerpt = seal()
    yield* Fiber.join(publishing)
    yield* Deferred.succeed(drained, undefined)
    return excerpt
  })

  return { append, stream }
})
