import * as Duration from "effect/Duration"
import type { Notice } from "../../Notice.ts"
import { resultOf } from "../runtime/fibers.ts"
import type { Session } from "../session/Session.ts"
import type { Seen } from "../session/Told.ts"

/** A session, and what is known of the processes that outlive its command. */
export interface Subject {
  readonly session: Session
  /** It is unknown until someone has looked after the exit. */
  readonly background: boolean | undefined
  /** When they were found to be gone, if there were any. */
  readonly backgroundEndedAt?: number | undefined
}

/** A notice, when it happened, and what its reader then knows. */
export interface Finding {
  readonly notice: Notice
  readonly time: number
  readonly seen: Partial<Seen>
}

export const originAt = (
  { begin, startedAt }: Pick<Session, "begin" | "startedAt">,
  time: number
): Pick<Notice, "id" | "after"> => ({ id: begin.id, after: Duration.millis(time - startedAt) })

/** The ends that are not in `seen`. They are read off the session, so no one need have been watching. */
export const endsOf = ({ session, backgroundEndedAt }: Subject, seen: Seen): Array<Finding> => {
  const findings: Array<Finding> = []
  for (const { number, code, cwd, offset } of session.display?.shell.finished ?? []) {
    if (number <= seen.commands) continue
    const { time } = session.output.arrivalOf(offset - 1)
    const notice: Notice = { _tag: "CommandFinished", ...originAt(session, time), code, cwd }
    findings.push({ notice, time, seen: { commands: number } })
  }
  const [outcome, exit] = [resultOf(session.outcome), resultOf(session.exit)]
  if (outcome === undefined || exit === undefined) return findings
  if (!seen.exit) {
    const time = session.startedAt + Duration.toMillis(exit.duration)
    findings.push({ notice: { _tag: "Exited", ...originAt(session, time), outcome }, time, seen: { exit: true } })
  }
  if (backgroundEndedAt !== undefined && !seen.backgroundEnd) {
    const notice: Notice = { _tag: "BackgroundEnded", ...originAt(session, backgroundEndedAt) }
    findings.push({ notice, time: backgroundEndedAt, seen: { backgroundEnd: true } })
  }
  return findings
}

export const inOrder = <A extends Pick<Finding, "time">>(findings: ReadonlyArray<A>): Array<A> =>
  findings.toSorted((a, b) => a.time - b.time)
