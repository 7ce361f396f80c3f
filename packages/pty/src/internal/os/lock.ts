import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { closeSync, openSync } from "node:fs"
import { libc } from "./libc.ts"

const EXCLUSIVE_WITHOUT_WAITING = 2 | 4

/** Tells whether it got the lock. The kernel releases it when the scope closes or the process dies, however it does. */
export const tryLock = (path: string): Effect.Effect<boolean, never, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.sync(() => openSync(path, "a", 0o600)),
    (fd) => Effect.sync(() => closeSync(fd))
  ).pipe(Effect.map((fd) => libc().flock(fd, EXCLUSIVE_WITHOUT_WAITING) === 0))
