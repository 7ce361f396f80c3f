import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Ref from "effect/Ref"
import * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import type { SpawnFailed } from "@unified-exec/core/Errors"
import type { Starter } from "../os/Starter.ts"
import { temporaryPrefix } from "../os/temporary.ts"
import { realSleep } from "../os/time.ts"
import { type Helper, helperLaunch, startHelper } from "../process/helper.ts"
import { watchdogScript } from "./watchdogScript.ts"

const RESTART_DELAY = 20

export interface Watchdog {
  /** Starts it unless it is running. From then on it is replaced if it dies. */
  readonly ensure: Effect.Effect<void, SpawnFailed>
  /** These take the ids of groups and sessions. */
  readonly follow: (ids: Iterable<number>) => void
  readonly forget: (ids: Iterable<number>) => void
  /** Whether processes with this mark may outlive the host. */
  readonly spare: (mark: string, isSpared: boolean) => void
}

/** A shell outside the host's session that ends all commands and removes temporary files if the host dies. */
export const makeWatchdog = Effect.fnUntraced(function* (
  start: Starter,
  tableFunctions: string,
  hostSession: number
): Effect.fn.Return<Watchdog, never, Scope.Scope> {
  const lives = yield* Scope.fork(yield* Effect.scope)
  const current = yield* Ref.make<{ readonly helper: Helper; readonly life: Scope.Closeable } | undefined>(undefined)
  const starting = yield* Semaphore.make(1)
  const firstStarted = yield* Deferred.make<void>()
  const followed = new Set<number>()
  const spared = new Set(["none"])
  const script = watchdogScript(tableFunctions)
  const argv = ["/bin/sh", "-c", script, "unified-exec-watchdog", String(hostSession), temporaryPrefix()]

  const running = (): Helper | undefined => {
    const helper = Ref.getUnsafe(current)?.helper
    return helper && !Deferred.isDoneUnsafe(helper.exited) ? helper : undefined
  }

  const tell = (change: "follow" | "forget" | "spare", ids: ReadonlyArray<number | string>): void => {
    if (ids.length > 0) running()?.stdin?.write(`${change} ${ids.join(" ")}\n`)
  }

  const replace = Effect.gen(function* () {
    const previous = yield* Ref.get(current)
    if (previous) yield* Scope.close(previous.life, Exit.void)
    const life = yield* Scope.fork(lives)
    const helper = yield* startHelper(start, helperLaunch(argv)).pipe(
      Scope.provide(life),
      Effect.onError(() => Scope.close(life, Exit.void))
    )
    helper.child.keepHostAlive(false)
    helper.stdin?.unref()
    yield* Ref.set(current, { helper, life })
    tell("follow", [...followed])
    tell("spare", [[...spared].join("|")])
    yield* Deferred.succeed(firstStarted, undefined)
  }).pipe(Effect.uninterruptible)

  const unlessRunning = (effect: Effect.Effect<void, SpawnFailed>): Effect.Effect<void, SpawnFailed> =>
    Effect.suspend(() => (running() ? Effect.void : effect))
  const ensure = unlessRunning(starting.withPermit(unlessRunning(replace)))

  const replaceWhenDead = Effect.gen(function* () {
    const helper = running()
    if (helper) yield* Deferred.await(helper.exited)
    yield* Effect.ignore(ensure)
    yield* realSleep(RESTART_DELAY, { keepsHostAlive: false })
  })
  yield* Effect.forkScoped(Effect.andThen(Deferred.await(firstStarted), Effect.forever(replaceWhenDead)))

  return {
    ensure,
    follow: (ids) => {
      for (const id of ids) followed.add(id)
      tell("follow", [...ids])
    },
    forget: (ids) => {
      for (const id of ids) followed.delete(id)
      tell("forget", [...ids])
    },
    spare: (mark, isSpared) => {
      if (isSpared) spared.add(mark)
      else spared.delete(mark)
      tell("spare", [[...spared].join("|")])
    }
  }
})
