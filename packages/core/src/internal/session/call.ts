import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type { CommandFailed } from "../../Errors.ts"
import type { ProcessExit, ProcessFault } from "../../ProcessBackend.ts"
import { Progress } from "../../Progress.ts"
import type { Reply, WaitEnd } from "../../Reply.ts"
import { decode } from "../output/utf8.ts"
import { Cleaner } from "../text/Cleaner.ts"
import { now } from "../time.ts"
import type { Watch } from "../until/compile.ts"
import { collect } from "./collector.ts"
import { takeReply } from "./reply.ts"
import type { Session } from "./Session.ts"
import type { Wait } from "./waits.ts"

const PROGRESS_INTERVAL = "1 second"
const PROGRESS_BYTES = 2048
const PROGRESS_LINES = 5

/** One turn on a session: do `first`, wait, and reply. */
export const call = <E>(
  session: Session,
  wait: Wait,
  watches: ReadonlyArray<Watch>,
  first: Effect.Effect<void, E>
): Effect.Effect<Reply, E | CommandFailed> =>
  session.lock.withPermit(
    Effect.gen(function* () {
      const calledAt = yield* now
      yield* first
      return yield* takeReply(session, yield* waitWith(session, wait, watches), wait, calledAt)
    })
  )

const waitWith = Effect.fnUntraced(function* (session: Session, wait: Wait, watches: ReadonlyArray<Watch>) {
  const until = yield* Deferred.make<WaitEnd>()
  for (const watch of watches) {
    const watching = Effect.flatMap(watch(session), (reason) => Deferred.succeed(until, reason))
    yield* Effect.forkScoped(watching, { startImmediately: true })
  }
  const report = yield* Progress
  if (report !== undefined) {
    const tick = Effect.suspend(() => report(latestLines(session)))
    yield* tick.pipe(Effect.delay(PROGRESS_INTERVAL), Effect.forever, Effect.forkScoped)
  }
  const followsChildren = wait.awaitsResult && session.dialogue.toldOfExit
  return yield* collect(followsChildren ? yield* untilClose(session) : session, wait.used, until)
}, Effect.scoped)

/** For a caller who knows of the exit and waits for what its children print: the session ends when their output does. */
const untilClose = Effect.fnUntraced(function* (session: Session) {
  const { process } = session
  const exited = yield* Deferred.make<ProcessExit, ProcessFault>()
  const forward = Effect.andThen(
    Deferred.await(process.closed),
    Deferred.completeWith(exited, Deferred.await(process.exited))
  )
  yield* Effect.forkScoped(forward, { startImmediately: true })
  return { ...session, process: { ...process, exited } }
})

const latestLines = ({ unread }: Session): string => {
  const { head, omitted, tail } = unread.peek()
  const bytes = omitted === 0 ? head : tail
  const start = Math.max(0, bytes.length - PROGRESS_BYTES)
  const cleaner = new Cleaner()
  cleaner.write(decode(bytes.subarray(start)))
  const lines = cleaner.page.lines().filter((line) => line !== "")
  // The first line may have lost its start.
  return lines
    .slice(start > 0 && lines.length > 1 ? 1 : 0)
    .slice(-PROGRESS_LINES)
    .join("\n")
}
