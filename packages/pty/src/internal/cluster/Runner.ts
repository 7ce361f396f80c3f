/** This host as a runner of Effect Cluster, which keeps the list of those that live. Its port tells only who lives. */
import * as NodeClusterSocket from "@effect/platform-node-shared/NodeClusterSocket"
import * as NodeSocketServer from "@effect/platform-node-shared/NodeSocketServer"
import * as MessageStorage from "effect/cluster/MessageStorage"
import { RunnerAddress } from "effect/cluster/RunnerAddress"
import * as RunnerHealth from "effect/cluster/RunnerHealth"
import * as Runners from "effect/cluster/Runners"
import * as RunnerServer from "effect/cluster/RunnerServer"
import { RunnerStorage } from "effect/cluster/RunnerStorage"
import * as Sharding from "effect/cluster/Sharding"
import * as ShardingConfig from "effect/cluster/ShardingConfig"
import * as SqlRunnerStorage from "effect/cluster/SqlRunnerStorage"
import * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as References from "effect/References"
import * as Rpc from "effect/rpc/Rpc"
import * as RpcClient from "effect/rpc/RpcClient"
import * as RpcGroup from "effect/rpc/RpcGroup"
import * as RpcSerialization from "effect/rpc/RpcSerialization"
import * as RpcServer from "effect/rpc/RpcServer"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import { SocketServer } from "effect/socket/SocketServer"
import type { SqlClient } from "effect/sql/SqlClient"
import type { SqlError } from "effect/sql/SqlError"
import { InvalidInput } from "@unified-exec/core/Errors"
import { DatabaseDown, explain, type Identity } from "./Store.ts"
import { PREFIX } from "./tables.ts"

const MAX_FRAME_BYTES = 256 * 1024
const PLEA_TIME = "900 millis"
const LIST_TIME = "1 second"

type Peer = Pick<Identity, "runnerHost" | "runnerPort">

export const isSameRunner = (a: Peer, b: Peer): boolean =>
  a.runnerHost === b.runnerHost && a.runnerPort === b.runnerPort

/** A host without the database asks a judge to vouch for it, and names all the judges that it asks. */
const Plea = Schema.Struct({ host: Schema.String, judge: Schema.String, asked: Schema.Array(Schema.String) })
export type Plea = typeof Plea.Type

const PleaRpcs = RpcGroup.make(Rpc.make("Plead", { payload: Plea, success: Schema.Boolean }))

export interface Runner {
  /** Gives a test of whether the cluster counts a runner as alive and well. */
  readonly listed: Effect.Effect<(peer: Peer) => boolean, DatabaseDown>
  /** `undefined` if there is no answer within a second. */
  readonly plead: (peer: Peer, plea: Plea) => Effect.Effect<boolean | undefined>
  readonly answerPleas: (answer: (plea: Plea) => Effect.Effect<boolean>) => Effect.Effect<unknown>
}

export interface RunnerOptions {
  readonly listen: { readonly host: string; readonly port: number }
  /** By which the others reach this machine. */
  readonly hostName: string
}

/** In an outage Effect would log a trace every two seconds. The membership says once what matters. */
const quietly = Effect.provideService(References.MinimumLogLevel, "None")

export const makeRunner = Effect.fnUntraced(function* ({
  listen,
  hostName
}: RunnerOptions): Effect.fn.Return<Runner & Peer, DatabaseDown | InvalidInput | SqlError, SqlClient | Scope.Scope> {
  const server = yield* Effect.mapError(
    NodeSocketServer.make(listen),
    (error) => new InvalidInput({ message: `The runner cannot listen: ${explain(error)}` })
  )
  const self = { runnerHost: hostName, runnerPort: "port" in server.address ? server.address.port : listen.port }

  const answer = yield* Deferred.make<(plea: Plea) => Effect.Effect<boolean>>()
  const pleas = PleaRpcs.toLayer({ Plead: (plea) => Effect.flatMap(Deferred.await(answer), (to) => to(plea)) })

  const context = yield* RpcServer.layer(Runners.Rpcs.merge(PleaRpcs), {
    disableTracing: true,
    disableFatalDefects: true
  }).pipe(
    Layer.provide([RunnerServer.layerHandlers, pleas]),
    Layer.provide([Sharding.layer, RpcServer.layerProtocolSocketServer]),
    Layer.provide(Layer.provideMerge(RunnerHealth.layerPing, Runners.layerRpc)),
    Layer.provideMerge([NodeClusterSocket.layerClientProtocol, MessageStorage.layerNoop]),
    Layer.provideMerge(SqlRunnerStorage.layerWith({ prefix: PREFIX })),
    Layer.provide([
      Layer.succeed(SocketServer, server),
      RpcSerialization.layerSchemaBinary({ maxFrameSize: MAX_FRAME_BYTES }),
      ShardingConfig.layer({
        runnerAddress: Option.some(addressOf(self)),
        shardLockExpiration: "6 seconds",
        refreshAssignmentsInterval: "1 second",
        runnerHealthCheckInterval: "10 seconds",
        // There is no entity, so one shard serves for the health checks, and a call to any entity fails at once.
        shardsPerGroup: 1,
        entityRegistrationTimeout: 0,
        shardLockDisableAdvisory: true
      })
    ]),
    Layer.build
  )

  const listed: Runner["listed"] = Context.get(context, RunnerStorage).getRunners.pipe(
    Effect.timeout(LIST_TIME),
    Effect.mapBoth({
      onFailure: (error) => new DatabaseDown({ message: explain(error) }),
      onSuccess: (runners) => (peer) =>
        runners.some(
          ([{ address }, isWell]) =>
            isWell && isSameRunner(peer, { runnerHost: address.host, runnerPort: address.port })
        )
    })
  )
  const plead: Runner["plead"] = (peer, plea) =>
    RpcClient.make(PleaRpcs, { disableTracing: true }).pipe(
      Effect.provideServiceEffect(
        RpcClient.Protocol,
        Context.get(context, Runners.RpcClientProtocol).make(addressOf(peer))
      ),
      Effect.flatMap((client) => client.Plead(plea)),
      Effect.scoped,
      Effect.timeout(PLEA_TIME),
      Effect.catchCause(() => Effect.undefined),
      quietly
    )
  // It registers in the background, and gets no tenant until then.
  yield* Effect.repeat(listed, { until: (isListed) => isListed(self), schedule: Schedule.spaced("20 millis") })
  return { ...self, listed, plead, answerPleas: (to) => Deferred.succeed(answer, to) }
}, quietly)

const addressOf = ({ runnerHost: host, runnerPort: port }: Peer): RunnerAddress => RunnerAddress.make({ host, port })
