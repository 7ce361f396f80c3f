import * as Spawner from "@unified-exec/pty/Spawner"
import { ManagedRuntime } from "effect"
import { withEffectSpawner } from "../peers/libraries.ts"
import { atLeast, type Job } from "../support/Job.ts"
import { intoCat, reads } from "../support/reads.ts"
import { FILE_BYTES, floodIn } from "../support/setting.ts"
import { batch } from "../support/stats.ts"

const bothSpawners = (cleanup: AsyncDisposableStack, cmd: string, bytes: number, count: number) => {
  const ours = cleanup.adopt(ManagedRuntime.make(Spawner.layer()), (runtime) => runtime.dispose())
  const timed = (run: () => Promise<number>) => batch(count, reads(run, bytes))
  return {
    "Spawner.layer": timed(() => withEffectSpawner(cmd, ours)),
    "Effect's own": timed(() => withEffectSpawner(cmd))
  }
}

const speed = (limit: number) => [
  atLeast(limit, "Speed over Effect's", (of) => of("Effect's own") / of("Spawner.layer"))
]

export const spawnerShort: Job = {
  name: "spawner",
  title: "A `ChildProcessSpawner` on `bash -c /bin/echo`",
  unit: "ms",
  rounds: 41,
  prepare: async (cleanup) => bothSpawners(cleanup, "/bin/echo", 1, 10),
  targets: speed(1)
}

export const spawnerFlood: Job = {
  name: "spawner-flood",
  title: "A `ChildProcessSpawner` on 1 GiB",
  unit: "ms",
  rounds: 7,
  prepare: async (cleanup) => {
    const cmd = floodIn(cleanup)(16)
    return { ...bothSpawners(cleanup, cmd, 16 * FILE_BYTES, 1), "into cat": intoCat(cmd) }
  },
  targets: speed(1.5)
}
