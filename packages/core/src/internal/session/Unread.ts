import * as Effect from "effect/Effect"
import * as Ref from "effect/Ref"
import type * as Scope from "effect/Scope"
import type { Size } from "../../ProcessBackend.ts"
import type { Screen } from "../../Screen.ts"
import { Priority } from "../output/Claim.ts"
import { type Excerpt, excerptClaim, type Range, readExcerpt } from "../output/Excerpt.ts"
import type { Output } from "../output/Output.ts"
import { Notifier } from "../runtime/Notifier.ts"
import type { Cleaner } from "../text/Cleaner.ts"
import { sessionCleaner, type TextNote } from "../text/cleanExcerpt.ts"
import type { ReportedPrompt } from "../until/Watch.ts"

/** What callers have been told. */
export interface Reported {
  /** The bytes before this have been returned or counted. */
  readonly offset: number
  /** As it was at that offset. It is never written to again: the next reply works on a clone. */
  readonly cleaner: Cleaner
  readonly exit: boolean
  readonly prompt: ReportedPrompt | undefined
  readonly quiet: ReportedPrompt | undefined
  /** Those on which the command listens. */
  readonly sockets: ReadonlyArray<string>
  /** How many of a shell's commands, and its directory. */
  readonly commands: number
  readonly cwd: string
  /** The screen, if the last reply with any text showed that. */
  readonly screen: Screen | undefined
  readonly notes: ReadonlyArray<TextNote>
  /** Where the first long reply to the running command began. */
  readonly longFrom: number | undefined
  readonly droppedInput: number
  readonly remarks: number
}

/** The replies' cursor. Reading leaves it where it is, so a reply that never arrives can be read again. */
export interface Unread {
  readonly reported: () => Reported
  readonly exitReported: Effect.Effect<void>
  readonly size: () => number
  /** Fixes the range of a reply, and keeps what it and the next reply need. Half a character waits, unless `isLast`. */
  readonly select: (isLast: boolean) => Effect.Effect<Range, never, Scope.Scope>
  readonly read: (range: Range) => Effect.Effect<Excerpt>
  /** Moves on from `before`. It does nothing if another reply has done so meanwhile. */
  readonly commit: (before: Reported, next: Reported) => Effect.Effect<void>
}

export const makeUnread = Effect.fnUntraced(function* (
  output: Output,
  capacity: number,
  { size, cwd }: { readonly size: Size | undefined; readonly cwd: string }
): Effect.fn.Return<Unread> {
  const claimFrom = (from: number) => excerptClaim({ from }, capacity, Priority.Required)
  const cursor = output.claim(claimFrom(0))
  const state = yield* Ref.make<Reported>({
    offset: 0,
    cleaner: sessionCleaner(size),
    exit: false,
    prompt: undefined,
    quiet: undefined,
    sockets: [],
    commands: 0,
    cwd,
    screen: undefined,
    notes: [],
    longFrom: undefined,
    droppedInput: 0,
    remarks: 0
  })
  const committed = new Notifier()
  const reported = (): Reported => Ref.getUnsafe(state)

  const select: Unread["select"] = (isLast) =>
    Effect.acquireRelease(
      Effect.sync(() => {
        const from = reported().offset
        const range = { from, to: Math.max(from, isLast ? output.end : output.wholeEnd) }
        const claims = [excerptClaim(range, capacity, Priority.Required), claimFrom(range.to)]
        return { ...range, leases: claims.map((claim) => output.claim(claim)) }
      }),
      ({ leases }) => Effect.sync(() => leases.forEach((lease) => lease.release()))
    )

  const commit: Unread["commit"] = (before, next) =>
    Effect.map(
      Ref.updateAndGet(state, (current) => (current === before ? next : current)),
      ({ offset }) => {
        cursor.move(claimFrom(offset))
        committed.notify()
      }
    )

  return {
    reported,
    exitReported: committed.until(() => reported().exit),
    size: () => output.end - reported().offset,
    select,
    read: (range) => readExcerpt(output, range, capacity),
    commit
  }
})
