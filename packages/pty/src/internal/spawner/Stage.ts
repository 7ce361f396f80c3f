/** One process of a pipeline, with all that it starts. */
import * as Deferred from "effect/Deferred"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type { PlatformError } from "effect/PlatformError"
import type * as ChildProcess from "effect/process/ChildProcess"
import * as Ref from "effect/Ref"
import type * as Scope from "effect/Scope"
import type { ProcessExit } from "@unified-exec/core/ProcessBackend"
import { startByNodeWith } from "../os/childProcess.ts"
import { isSignalName } from "../os/signals.ts"
import type { Starter } from "../os/Starter.ts"
import type { Confinement } from "../process/Confinement.ts"
import { makeSentSignals } from "../process/SentSignals.ts"
import type { Supervisor } from "../tree/Supervisor.ts"
import { type Channel, prepareChannel } from "./Channel.ts"
import { failuresOf } from "./errors.ts"
import { planStage, type Surroundings } from "./launch.ts"
import type { Slot } from "./slots.ts"

/** Without `forceKillAfter`, what is left once the command itself has exited gets this many milliseconds. */
const DESCENDANTS_GRACE = 1000

export interface Place extends Supervisor, Omit<Surroundings, "root"> {
  readonly start: Starter
  readonly confinement: Confinement
}

export interface Stage {
  readonly pid: number
  readonly channels: ReadonlyArray<Channel>
  readonly exited: Deferred.Deferred<ProcessExit, PlatformError>
  /** Completes after the exit, or fails if the sandbox objects. Absent without one. */
  readonly verdict: Effect.Effect<unknown, PlatformError> | undefined
  readonly kill: (options?: ChildProcess.KillOptions) => Effect.Effect<void, PlatformError>
  /** One that is not referenced outlives its scope and the host, unless it is in a sandbox. */
  readonly setReferenced: (isReferenced: boolean) => Effect.Effect<void>
}

export const startStage = Effect.fnUntraced(function* (
  place: Place,
  command: ChildProcess.StandardCommand,
  slots: ReadonlyArray<Slot>
): Effect.fn.Return<Stage, PlatformError, Scope.Scope> {
  const { root, hidesSignals, sandbox, confine } = place.confinement
  const { options } = command
  const fail = failuresOf(command)
  const toStart = Effect.mapError((error: { readonly message: string }) => fail("spawn", error))

  const planned = yield* planStage(command, { ...place, root })
  const [mark, tree] = yield* toStart(Effect.all([place.marker, place.trees.track]))
  const confining = { env: {}, stdio: { _tag: "Pipe", stdin: true }, descriptors: slots.length } as const
  const { launch: confined, monitor, breach } = yield* toStart(confine(planned, confining))
  const { launch, afterStart } = mark(confined, tree.id)
  const prepared = yield* Effect.forEach(slots, (slot, fd) => prepareChannel(slot, fd, fail))

  // Node knows how to pass on any descriptor, and how to share the host's terminal, which no sandbox may.
  const detached = options.detached !== false || sandbox !== undefined
  const isPlain = detached && slots.length === 3 && slots.every(({ inherits }) => inherits === undefined)
  const start = isPlain ? place.start : startByNodeWith({ detached })

  const exited = yield* Deferred.make<ProcessExit, PlatformError>()
  const sent = makeSentSignals()
  const child = yield* toStart(
    start(
      launch,
      prepared.map(({ fd }) => fd),
      (started) => {
        afterStart?.(started.pid)
        tree.onStart(started.pid)
        started.onExit((exit) => {
          tree.onReaped()
          const explained = hidesSignals ? Exit.map(exit, sent.explain) : exit
          Deferred.doneUnsafe(
            exited,
            Exit.mapError(explained, (error) => fail("exitCode", error))
          )
        })
        return started
      }
    )
  )
  const channels = yield* Effect.forEach(prepared, ({ connect }) => connect)

  const kill: Stage["kill"] = Effect.fnUntraced(function* ({ killSignal = "SIGTERM", forceKillAfter } = {}) {
    if (!isSignalName(killSignal)) {
      return yield* fail("kill", new Error(`This system has no signal ${killSignal}`))
    }
    yield* sent.record(killSignal, "SIGKILL")
    const survivors = yield* forceKillAfter === undefined
      ? tree.terminate(killSignal, DESCENDANTS_GRACE, Effect.ignore(Deferred.await(exited)))
      : tree.terminate(killSignal, Duration.toMillis(forceKillAfter))
    if (survivors.length > 0)
      return yield* fail("kill", new Error(`The processes ${survivors.join(", ")} outlived SIGKILL`))
  })

  const isReferenced = yield* Ref.make(true)
  const ifReferenced = (effect: Effect.Effect<unknown>) => Effect.when(effect, Ref.get(isReferenced))
  const end = Effect.ignore(kill(options))
  const release = Effect.sync(() => channels.forEach(({ closeInput }) => closeInput())).pipe(
    Effect.andThen(end),
    Effect.map(() => channels.forEach(({ close }) => close()))
  )
  yield* Effect.addFinalizer(() => ifReferenced(release))

  // What a failed command leaves behind must not keep its output open.
  const afterExit = Effect.flatMap(Deferred.await(exited), ({ code, signal }) => {
    channels[0]?.closeInput()
    return code !== 0 && signal === undefined ? ifReferenced(end) : Effect.void
  })
  yield* Effect.forkScoped(Effect.ignore(afterExit), { startImmediately: true, uninterruptible: false })

  const drained = Effect.ignore(Deferred.await(exited))
  const objection = monitor?.({ drained, hasInput: Effect.succeed(false), remark: () => Effect.void })
  const breached = Effect.flatMap(breach?.wait ?? Effect.never, (message) => Effect.fail({ message }))
  const refuse = ({ message }: { readonly message: string }): Effect.Effect<never, PlatformError> =>
    Effect.andThen(tree.terminate("SIGKILL", 0), fail("exitCode", new Error(message), "PermissionDenied"))

  return {
    pid: child.pid,
    channels,
    exited,
    verdict: objection && Effect.catch(Effect.raceFirst(objection, breached), refuse),
    kill,
    setReferenced: (is) =>
      Effect.map(Ref.set(isReferenced, is || sandbox !== undefined), () => {
        child.keepHostAlive(is)
        if (sandbox === undefined) tree.spare(!is)
      })
  }
}, Effect.uninterruptible)
