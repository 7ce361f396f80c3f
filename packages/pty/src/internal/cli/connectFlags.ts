/** The flags that say which host to use. */
import type * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import type { Address } from "../../NodeRemoteShell.ts"
import { optionalText } from "./serviceFlags.ts"

export const connectFlags = {
  connect: optionalText("connect", "PATH|URL", "The socket or the ws:// or wss:// URL of a host"),
  command: optionalText(
    "connect-command",
    "LINE",
    "A shell line that has `unified-exec host --stdio` at its other end"
  ),
  tokenFile: optionalText("token-file", "FILE", "With a URL: a file whose first line is the token"),
  tenant: optionalText("tenant", "NAME", "The tenant on that host")
}

export type ConnectFlags = Command.Command.Config.Infer<typeof connectFlags>

/** `undefined` if the flags name no host. */
export const addressOf = ({ connect, command, tokenFile }: ConnectFlags): Address | undefined => {
  if (connect === undefined && command === undefined) return undefined
  return { command, tokenFile, ...(connect?.includes("://") ? { url: connect } : { socket: connect }) }
}

/** Only the commands that use a host load RPC. */
export const loadRemote = Effect.promise(() => import("../../NodeRemoteShell.ts"))
