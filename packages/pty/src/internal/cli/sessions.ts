/** The commands by which a person looks at a host's sessions, joins one and kills one. */
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { existsSync } from "node:fs"
import { localHostSocket, privateSocketPath } from "../remote/socketPath.ts"
import { attachTo, DETACH_KEY } from "./attachTo.ts"
import { addressOf, type ConnectFlags, connectFlags, loadRemote } from "./connectFlags.ts"
import { flagError, toggle, userError } from "./serviceFlags.ts"
import { sessionTable } from "./sessionTable.ts"

const id = Argument.Int("ID").pipe(Argument.withDescription("A session, as `list` shows it"))

const tenantsOf = Effect.fnUntraced(function* (flags: ConnectFlags) {
  const named = addressOf(flags)
  // Looking starts no host.
  if (named === undefined && !existsSync(localHostSocket())) return []
  const transport = yield* (yield* loadRemote).transportTo(
    named ?? { socket: yield* privateSocketPath(localHostSocket()) }
  )
  const { overview } = yield* Effect.promise(() => import("@unified-exec/core/RemoteShell"))
  const tenants = (yield* overview(transport)).filter(({ name }) => (flags.tenant ?? name) === name)
  if (flags.tenant === undefined || tenants.length > 0) return tenants
  return yield* Effect.fail({ message: `The host has no tenant ${JSON.stringify(flags.tenant)}.` })
}, Effect.mapError(flagError))

const join = Effect.fnUntraced(function* (flags: ConnectFlags, wanted: number) {
  const [found, other] = (yield* tenantsOf(flags)).flatMap(({ name, sessions }) =>
    sessions.filter((session) => session.id === wanted).map((session) => ({ name, session }))
  )
  if (found === undefined) return yield* userError(`The host has no session ${wanted}. See \`unified-exec list\`.`)
  if (other !== undefined) return yield* userError(`Several tenants have a session ${wanted}. Name one with --tenant.`)
  const address = addressOf(flags) ?? { socket: localHostSocket() }
  const { shell } = yield* Effect.mapError(
    (yield* loadRemote).make({ ...address, tenant: found.name, join: true }),
    flagError
  )
  return { shell, session: found.session }
})

export const list = Command.make(
  "list",
  { all: toggle("all", "Also show finished sessions that have nothing unread", false), host: connectFlags },
  (flags) => Effect.flatMap(tenantsOf(flags.host), (tenants) => Console.log(sessionTable(tenants, flags.all)))
).pipe(Command.withDescription("Show a host's sessions"))

export const kill = Command.make("kill", { id, host: connectFlags }, (flags) =>
  Effect.gen(function* () {
    const { shell } = yield* join(flags.host, flags.id)
    const { code } = yield* Effect.mapError(shell.kill(flags.id, { private: true }), flagError)
    yield* Console.log(`Session ${flags.id} has ended, with code ${code}.`)
  }).pipe(Effect.scoped)
).pipe(Command.withDescription("End a session and every process that it started"))

export const attach = Command.make(
  "attach",
  { id, readOnly: toggle("read-only", "Watch, and send no key", false).pipe(Flag.withAlias("r")), host: connectFlags },
  (flags) =>
    Effect.gen(function* () {
      const { shell, session } = yield* join(flags.host, flags.id)
      yield* Console.error(yield* Effect.mapError(attachTo(shell, session, flags), flagError))
    }).pipe(Effect.scoped)
).pipe(Command.withDescription(`Show a session on this terminal, and type into it. ${DETACH_KEY} detaches`))
