import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { serviceFlags, serviceLayer } from "./serviceFlags.ts"
import { askingPolicy } from "../mcp/approval.ts"
import { serve } from "../mcp/server.ts"

const config = {
  approve: Flag.Literals("approve", ["allow", "ask"]).pipe(
    Flag.withDescription("With ask, the client's user must approve each command and each input"),
    Flag.withDefault("allow")
  ),
  service: serviceFlags
}

export const mcp = (version: string) =>
  Command.make("mcp", config, ({ approve, service }) =>
    Effect.provide(serve(version), Layer.provide(serviceLayer(service), approve === "ask" ? askingPolicy : Layer.empty))
  ).pipe(Command.withDescription("Serve the shell tools to an MCP client over stdio"))
