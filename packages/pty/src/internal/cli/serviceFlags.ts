/** The flags that configure the service, which both commands take. */
import * as CliError from "effect/cli/CliError"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Record from "effect/Record"
import * as Schema from "effect/Schema"
import * as String from "effect/String"
import { defaultLimits, LimitOptions } from "@unified-exec/core/Limits"
import type { Pause } from "@unified-exec/core/Pause"
import type { UnifiedExec } from "@unified-exec/core/UnifiedExec"
import * as NodeUnifiedExec from "../../NodeUnifiedExec.ts"
import * as Sandbox from "../../Sandbox.ts"

const repeated = (flag: Flag.Flag<string>, metavar: string, description: string): Flag.Flag<ReadonlyArray<string>> =>
  flag.pipe(Flag.withMetavar(metavar), Flag.withDescription(`${description} (repeatable)`), Flag.atLeast(0))

const toggle = (name: string, description: string, byDefault: boolean): Flag.Flag<boolean> =>
  Flag.Boolean(name).pipe(Flag.withDescription(description), Flag.withDefault(byDefault))

const flagName = (limit: string): string => String.camelToSnake(limit).replaceAll("_", "-")

const limits = Record.map(LimitOptions.fields, (schema, name) => {
  const unit = /Wait|Grace/.test(name) ? "MS" : name.endsWith("Bytes") ? "BYTES" : "COUNT"
  return Flag.Int(flagName(name)).pipe(
    Flag.withMetavar(unit),
    Flag.withDescription(
      `${Schema.resolveAnnotations(schema)?.description} (default ${defaultLimits[name]}${name === "maxPollWait" ? "; 55000 under mcp" : ""})`
    ),
    Flag.optional
  )
})

export const serviceFlags = {
  cwd: Flag.Directory("cwd", { mustExist: true }).pipe(
    Flag.withDescription("Where commands run, and the sandbox's workspace (default: here)"),
    Flag.optional
  ),
  passEnv: repeated(Flag.String("pass-env"), "NAME", "Let commands see a variable that looks like a credential"),
  profile: toggle("profile", "Give commands the environment of the user's login shell; --no-profile keeps ours", true),
  log: toggle("log", "Keep full logs for read_output; --no-log turns them off", true),
  sandbox: toggle("sandbox", "Confine commands with bubblewrap", false),
  allowHost: repeated(Flag.String("allow-host"), "HOST", "With --sandbox: a host, *.domain or host:port to reach"),
  allowWrite: repeated(
    Flag.Directory("allow-write", { mustExist: true }),
    "DIR",
    "With --sandbox: a directory to write"
  ),
  allowUnixSockets: toggle("allow-unix-sockets", "With --sandbox: let commands make Unix sockets", false),
  limits
}

export type ServiceFlags = Command.Command.Config.Infer<typeof serviceFlags>

export const userError = (message: string): CliError.UserError =>
  new CliError.UserError({ cause: message, userMessage: message })

export const serviceLayer = (flags: ServiceFlags): Layer.Layer<UnifiedExec | Pause, CliError.UserError> => {
  const { passEnv, profile, log, sandbox, allowHost, allowWrite, allowUnixSockets } = flags
  const fail = (message: string): Layer.Layer<UnifiedExec | Pause, CliError.UserError> =>
    Layer.effectContext(Effect.fail(userError(message)))
  const given = { host: allowHost.length > 0, write: allowWrite.length > 0, "unix-sockets": allowUnixSockets }
  const [allowed] = Object.entries(given).find(([, isGiven]) => isGiven) ?? []
  if (!sandbox && allowed) return fail(`--allow-${allowed} needs --sandbox. Without it nothing is confined.`)
  const options = {
    cwd: Option.getOrUndefined(flags.cwd),
    passEnv,
    profile,
    log,
    limits: Record.map(flags.limits, Option.getOrUndefined)
  }
  const layer = sandbox
    ? Sandbox.layer({ ...options, allowHost, allowWrite, allowUnixSockets })
    : NodeUnifiedExec.layer(options)
  return Layer.catch(layer, ({ message }) =>
    fail(
      message.replaceAll(/\[?"?\b([a-z]+[A-Z]\w+)\b"?\]?/g, (word, name: string) =>
        name in limits || name in serviceFlags ? `--${flagName(name)}` : word
      )
    )
  )
}
