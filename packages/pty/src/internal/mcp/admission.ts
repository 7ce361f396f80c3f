/** Bounds what a client can cost by sending calls and not reading the answers. */
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Ref from "effect/Ref"
import * as Semaphore from "effect/Semaphore"

/** More calls than this wait for a turn. */
const MAX_RUNNING = 128

/** A client that has sent this many calls, and reads no answer, is taken for gone. */
const MAX_WAITING = 4096

/** Answers that are ready when stdin ends get this long to be read. */
const LAST_ANSWERS = "1 second"

export interface Admission {
  /** Starts a call only while the client keeps up with the answers. */
  readonly admit: <A, R>(call: Effect.Effect<A, never, R>) => Effect.Effect<A, never, R>
  /** Completes when the client has gone, though answers may be left that it will never read. */
  readonly clientGone: Effect.Effect<void>
}

export const makeAdmission: Effect.Effect<Admission> = Effect.gen(function* () {
  const { stdin, stdout } = process
  const running = yield* Semaphore.make(MAX_RUNNING)
  const oneListener = yield* Semaphore.make(1)
  const calls = yield* Ref.make(0)
  const overrun = yield* Deferred.make<void>()

  const drained = Effect.suspend(() => (stdout.writableNeedDrain ? once(stdout, "drain") : Effect.void))
  const arrive = Effect.gen(function* () {
    const count = yield* Ref.updateAndGet(calls, (before) => before + 1)
    if (count <= MAX_WAITING || !stdout.writableNeedDrain) return
    if (yield* Deferred.succeed(overrun, undefined)) yield* Effect.logError("The client does not read its answers.")
  })

  return {
    admit: (call) =>
      Effect.acquireUseRelease(
        arrive,
        () => running.withPermit(Effect.andThen(oneListener.withPermit(drained), call)),
        () => Ref.update(calls, (count) => count - 1)
      ),
    clientGone: Effect.raceAll([
      Effect.andThen(once(stdin, "end"), Effect.sleep(LAST_ANSWERS)),
      Deferred.await(overrun)
    ])
  }
})

const once = (emitter: NodeJS.EventEmitter, event: string): Effect.Effect<void> =>
  Effect.callback((resume) => {
    const listener = (): void => resume(Effect.void)
    emitter.once(event, listener)
    return Effect.sync(() => emitter.off(event, listener))
  })
