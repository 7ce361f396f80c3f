import type * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { closeSync, openSync } from "node:fs"
import { libc } from "./libc.ts"

const OPERATIONS = { shared: 1, exclusive: 2 }
const WITHOUT_WAITING = 4

/** Tells whether it got the lock. The kernel releases it when the file is closed or the process dies, however it does. */
export const tryFlock = (fd: number, kind: keyof typeof OPERATIONS): boolean =>
  libc().flock(fd, OPERATIONS[kind] | WITHOUT_WAITING) === 0

/** The same for a lock file, until the scope closes. */
export const tryLock = (path: string): Effect.Effect<boolean, Cause.UnknownError, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.try(() => openSync(path, "a", 0o600)),
    (fd) => Effect.sync(() => closeSync(fd))
  ).pipe(Effect.map((fd) => tryFlock(fd, "exclusive")))
