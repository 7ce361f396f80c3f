import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as References from "effect/References"
import { type ServiceFlags, serviceFlags, serviceLayer } from "./serviceFlags.ts"
import { askingPolicy } from "../mcp/approval.ts"
import { serve } from "../mcp/server.ts"

const config = {
  approve: Flag.Literals("approve", ["allow", "ask"]).pipe(
    Flag.withDescription("With ask, the client's user must approve each command and each input"),
    Flag.withDefault("allow")
  ),
  service: serviceFlags
}

/** Clients give up on a call after 60 s. */
const MAX_POLL_WAIT = 55_000

const withinClientsPatience = (flags: ServiceFlags): ServiceFlags => {
  const { maxPollWait, minPollWait } = flags.limits
  const usual = Math.max(
    MAX_POLL_WAIT,
    Option.getOrElse(minPollWait, () => 0)
  )
  return { ...flags, limits: { ...flags.limits, maxPollWait: Option.orElseSome(maxPollWait, () => usual) } }
}

export const mcp = (version: string) =>
  Command.make("mcp", config, ({ approve, service }) =>
    serve(version).pipe(
      Effect.provide(
        Layer.provide(serviceLayer(withinClientsPatience(service)), approve === "ask" ? askingPolicy : Layer.empty)
      ),
      // Stdout belongs to the protocol.
      Effect.provideService(References.LogToStderr, true),
      // Answers that no one reads would keep the process alive.
      Effect.tap(() => Effect.sync(() => process.stdout.writableLength > 0 && process.exit()))
    )
  ).pipe(Command.withDescription("Serve the shell tools to an MCP client over stdio"))
