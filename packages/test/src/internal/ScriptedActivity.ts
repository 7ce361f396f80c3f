import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Ref from "effect/Ref"
import type { Activity } from "@unified-exec/core/ProcessBackend"
import type { ScriptedProcess } from "../Script.ts"

interface ScriptedActivity extends Pick<ScriptedProcess, "idle" | "openPort"> {
  readonly read: Effect.Effect<Omit<Activity, "readsStdin">>
}

/** A script uses the processor all the time that it is not idle. */
export const makeActivity: Effect.Effect<ScriptedActivity> = Effect.gen(function* () {
  const ports = yield* Ref.make<ReadonlyArray<number>>([])
  const usage = yield* Ref.make({ cpuTime: 0, since: yield* Clock.currentTimeMillis, idlers: 0 })
  const account = (change: number) =>
    Effect.flatMap(Clock.currentTimeMillis, (now) =>
      Ref.updateAndGet(usage, ({ cpuTime, since, idlers }) => ({
        cpuTime: idlers > 0 ? cpuTime : cpuTime + now - since,
        since: now,
        idlers: idlers + change
      }))
    )
  return {
    idle: (rest) =>
      Effect.acquireUseRelease(
        account(1),
        () => rest,
        () => account(-1)
      ),
    openPort: (port) => Ref.update(ports, (open) => [...open, port]),
    read: Effect.zipWith(account(0), Ref.get(ports), ({ cpuTime }, open) => ({
      cpuTime,
      bytesWritten: 0,
      isSleeping: false,
      listening: open.map((port, index) => ({ socket: String(index), host: "127.0.0.1", port }))
    }))
  }
})
