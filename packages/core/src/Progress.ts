import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"

/**
 * Told the latest lines of output once a second while a call waits, without consuming them.
 *
 * ```ts
 * shell.exec({ cmd: "make" }).pipe(Effect.provideService(Progress, Console.log))
 * ```
 */
export const Progress = Context.Reference<((latest: string) => Effect.Effect<void>) | undefined>(
  "@unified-exec/core/Progress",
  { defaultValue: () => undefined }
)
