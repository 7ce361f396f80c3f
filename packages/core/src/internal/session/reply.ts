import * as Deferred from "effect/Deferred"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import { CommandFailed } from "../../Errors.ts"
import type { Note, Reply, WaitEnd } from "../../Reply.ts"
import { render, totalBytes } from "../output/HeadTail.ts"
import { now } from "../time.ts"
import type { Session } from "./Session.ts"
import type { Wait } from "./waits.ts"

/** Takes the output that a wait collected. A reply that reports an exit first waits for the outcome that `End` has. */
export const takeReply = Effect.fnUntraced(function* (
  session: Session,
  ended: WaitEnd,
  wait: Wait,
  calledAt: number
): Effect.fn.Return<Reply, CommandFailed> {
  const { begin, unread, narrator, emulator, log, dialogue } = session
  const outcome = ended === "exit" || dialogue.toldOfExit ? yield* Deferred.await(session.outcome) : undefined
  if (outcome !== undefined && session.input?.isIdle() === false) yield* session.input.discard
  const chunkId = (yield* Random.nextIntBetween(0, 0xffffff)).toString(16).padStart(6, "0")
  const wallTime = Duration.millis((yield* now) - calledAt)

  // Nothing below yields, so an interruption cannot fall between taking the output and returning it.
  const excerpt = unread.take(ended === "exit")
  const narration = narrator.narrate(excerpt, ended === "exit", emulator)
  if (ended === "input") dialogue.promptAt = unread.total
  if (ended === "exit") dialogue.toldOfExit = true
  const reply: Reply = {
    id: begin.id,
    chunkId,
    wallTime,
    status:
      outcome === undefined
        ? { _tag: "Running" }
        : outcome._tag === "Exited"
          ? outcome
          : { _tag: "Exited", code: outcome.code },
    ended,
    ...narration,
    output: render(excerpt),
    omitted: excerpt.omitted,
    tokens: Math.ceil(totalBytes(excerpt) / 4),
    log: log === undefined ? "off" : log.segments.dropReason === undefined ? "complete" : "incomplete",
    notes: [...notesOn(session, ended, wait), ...narration.notes]
  }
  return outcome?._tag === "Failed" ? yield* new CommandFailed({ message: outcome.message, reply }) : reply
})

function* notesOn({ input, process, dialogue }: Session, ended: WaitEnd, { requested, used }: Wait): Generator<Note> {
  const queued = input?.queued() ?? 0
  const dropped = input?.takeDropped() ?? 0
  if (ended === "deadline" && requested !== used) {
    yield { _tag: "WaitClamped", requested: Duration.millis(requested), used: Duration.millis(used) }
  }
  if (queued > 0) yield { _tag: "InputQueued", bytes: queued }
  if (dropped > 0) yield { _tag: "InputDropped", bytes: dropped }
  if (dialogue.toldOfExit && !Deferred.isDoneUnsafe(process.closed)) yield { _tag: "OutputHeld" }
}
