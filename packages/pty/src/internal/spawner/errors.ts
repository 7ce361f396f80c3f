import * as PlatformError from "effect/PlatformError"
import type * as ChildProcess from "effect/process/ChildProcess"
import * as CommandLine from "effect/process/CommandLine"
import { errorCode, errorMessage } from "../os/errors.ts"

const TAGS: ReadonlyMap<string | undefined, PlatformError.SystemErrorTag> = new Map([
  ["ENOENT", "NotFound"],
  ["EACCES", "PermissionDenied"],
  ["EPERM", "PermissionDenied"],
  ["ENOTDIR", "BadResource"],
  ["ELOOP", "BadResource"]
])

export type Fail = (method: string, cause: unknown, tag?: PlatformError.SystemErrorTag) => PlatformError.PlatformError

/** Errors name the command, without its redacted arguments. */
export const failuresOf =
  ({ command, args }: ChildProcess.StandardCommand): Fail =>
  (method, cause, tag = TAGS.get(errorCode(cause)) ?? "Unknown") =>
    PlatformError.systemError({
      _tag: tag,
      module: "ChildProcess",
      method,
      pathOrDescriptor: CommandLine.display([command, ...args]),
      description: errorMessage(cause),
      cause
    })

export const badArgument = (description: string): PlatformError.PlatformError =>
  PlatformError.badArgument({ module: "ChildProcess", method: "spawn", description })
