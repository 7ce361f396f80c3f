/** This host as a runner of Effect Cluster, which keeps the list of those that live. Its port answers pings and no more. */
import * as NodeClusterSocket from "@effect/platform-node-shared/NodeClusterSocket"
import * as NodeSocketServer from "@effect/platform-node-shared/NodeSocketServer"
import * as MessageStorage from "effect/cluster/MessageStorage"
import { RunnerAddress } from "effect/cluster/RunnerAddress"
import * as RunnerHealth from "effect/cluster/RunnerHealth"
import * as Runners from "effect/cluster/Runners"
import { RunnerStorage } from "effect/cluster/RunnerStorage"
import * as ShardingConfig from "effect/cluster/ShardingConfig"
import * as SocketRunner from "effect/cluster/SocketRunner"
import * as SqlRunnerStorage from "effect/cluster/SqlRunnerStorage"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as References from "effect/References"
import * as RpcSerialization from "effect/rpc/RpcSerialization"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import { SocketServer } from "effect/socket/SocketServer"
import type { SqlClient } from "effect/sql/SqlClient"
import type { SqlError } from "effect/sql/SqlError"
import { InvalidInput } from "@unified-exec/core/Errors"
import { DatabaseDown, explain, type Identity } from "./Store.ts"
import { PREFIX } from "./tables.ts"

const MAX_FRAME_BYTES = 4096
const PING_TIME = "900 millis"
const LIST_TIME = "1 second"

type Peer = Pick<Identity, "runnerHost" | "runnerPort">

export interface Runner {
  /** Gives a test of whether the cluster counts a runner as alive and well. */
  readonly listed: Effect.Effect<(peer: Peer) => boolean, DatabaseDown>
  /** Tells within a second whether it answers. */
  readonly ping: (peer: Peer) => Effect.Effect<boolean>
}

export interface RunnerOptions {
  readonly listen: { readonly host: string; readonly port: number }
  /** By which the others reach this machine. */
  readonly hostName: string
}

export const makeRunner = Effect.fnUntraced(
  function* ({
    listen,
    hostName
  }: RunnerOptions): Effect.fn.Return<Runner & Peer, DatabaseDown | InvalidInput | SqlError, SqlClient | Scope.Scope> {
    const server = yield* Effect.mapError(
      NodeSocketServer.make(listen),
      (error) => new InvalidInput({ message: `The runner cannot listen: ${explain(error)}` })
    )
    const self = { runnerHost: hostName, runnerPort: "port" in server.address ? server.address.port : listen.port }

    const context = yield* SocketRunner.layer.pipe(
      Layer.provide(Layer.provide(RunnerHealth.layerPing, Runners.layerRpc)),
      Layer.provide([NodeClusterSocket.layerClientProtocol, MessageStorage.layerNoop]),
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
            ([{ address }, isWell]) => isWell && address.host === peer.runnerHost && address.port === peer.runnerPort
          )
      })
    )
    const ping: Runner["ping"] = (peer) =>
      Effect.isSuccess(Effect.timeout(Context.get(context, Runners.Runners).ping(addressOf(peer)), PING_TIME))
    // It registers in the background, and gets no tenant until then.
    yield* Effect.repeat(listed, { until: (isListed) => isListed(self), schedule: Schedule.spaced("20 millis") })
    return { ...self, listed, ping }
  },
  // In an outage it would log a trace every two seconds. The membership says once what matters.
  Effect.provideService(References.MinimumLogLevel, "None")
)

const addressOf = ({ runnerHost: host, runnerPort: port }: Peer): RunnerAddress => RunnerAddress.make({ host, port })
