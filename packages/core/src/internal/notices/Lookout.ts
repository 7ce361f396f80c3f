import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Notifier } from "../runtime/Notifier.ts"
import type { Session } from "../session/Session.ts"
import type { Seen } from "../session/Told.ts"
import type { Finding } from "./Finding.ts"

/** A fiber that looks for one condition in one session, for as long as that can come to hold. */
export interface Lookout {
  /** What it has found that has not been seen. */
  readonly findings: () => ReadonlyArray<Finding>
  /** Completes when it has looked at all the output that there is now. */
  readonly caughtUp: Effect.Effect<void>
}

export interface Post {
  readonly session: Session
  readonly seen: () => Seen
  /** Counts as seen what has no news in it, so that no one looks at it again. */
  readonly pass: (seen: Partial<Seen>) => void
  readonly onFound: () => void
  /** Among much else, tells of a change in `seen`. */
  readonly changed: Pick<Notifier, "until">
}

export type StartLookout = (post: Post) => Effect.Effect<Lookout, never, Scope.Scope>
