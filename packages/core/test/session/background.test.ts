import { assert, it } from "@effect/vitest"
import { ProcessBackend, UnifiedExec } from "@unified-exec/core"
import { ScriptedBackend, TestShell } from "@unified-exec/test"
import { Effect, Layer } from "effect"
import { cmd, now, tagsOf } from "../support.ts"

/** Each command exits at once, and leaves a job that has let go of the output. */
const leavingJob = (lasts: number, startsJobs: boolean) =>
  Layer.effect(
    ProcessBackend,
    ProcessBackend.useSync((backend) => ({
      ...backend,
      spawn: (request) =>
        Effect.map(backend.spawn(request), (process) => ({ ...process, mayHaveJobs: () => startsJobs }))
    }))
  ).pipe(Layer.provide(ScriptedBackend.layer((self) => Effect.all([self.exit(0), self.close, Effect.sleep(lasts)]))))

it.effect.each([
  ["that lives on is named, and its end is told", 5000, true, [150, ["Background"], ["BackgroundEnded"]]],
  ["that is just ending is not", 25, true, [30, [], []]],
  ["that the backend does not expect delays nothing", 5000, false, [0, [], []]]
] as const)("a job %s", ([, lasts, startsJobs, expected]) =>
  Effect.gen(function* () {
    const shell = yield* UnifiedExec
    const [reply, time] = [yield* shell.exec({ cmd }), yield* now]
    const { notices } = yield* Effect.delay(shell.waitAny(), 10_000)
    assert.deepStrictEqual<unknown>([time, tagsOf(reply), notices.map(({ _tag }) => _tag)], expected)
  }).pipe(Effect.provide(Layer.provide(UnifiedExec.layer(), leavingJob(lasts, startsJobs))), TestShell.run)
)
