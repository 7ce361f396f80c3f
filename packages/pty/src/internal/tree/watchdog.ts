import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import type { SpawnFailed } from "@unified-exec/core/Errors"
import type { ChildProcess } from "node:child_process"
import { Socket } from "node:net"
import { helperEnvironment, startChild, stop } from "../children.ts"
import { realSleep } from "../os.ts"

const RESTART_DELAY = 20

/**
 * Its stdin is a socket from the host, which ends when the host does, however that happens. The first looks do not end
 * the sweep, since a command that was starting just then may not be marked yet.
 */
const script = (findGroups: string): string => `trap '' HUP INT TERM
${findGroups}
signal_groups() { for group in $groups; do [ "$group" -gt 1 ] && kill -s "$1" -- "-$group"; done; }
groups=
while read -r line; do groups=$line; done
find_groups; signal_groups TERM; signal_groups CONT
for look in 1 2 3 4 5 6 7; do
  sleep 0.1; find_groups
  [ -z "$groups" ] && [ "$look" -ge 3 ] && break
done
looks=0
while [ -n "$groups" ] && [ "$((looks += 1))" -le 50 ]; do signal_groups KILL; sleep 0.02; find_groups; done
rm -rf -- "$1"*`

export interface Watchdog {
  /** Starts it unless it is running. From then on it is replaced if it dies. */
  readonly ensure: Effect.Effect<void, SpawnFailed>
  readonly tellGroups: () => void
}

/** A shell outside the host's session that ends all commands and removes `temporaryPrefix*` if the host dies. */
export const makeWatchdog = Effect.fnUntraced(function* (
  findGroups: string,
  temporaryPrefix: string,
  groups: () => ReadonlyArray<number>
): Effect.fn.Return<Watchdog, never, Scope.Scope> {
  const starting = Semaphore.makeUnsafe(1)
  const died = Latch.makeUnsafe()
  let current: ChildProcess | undefined

  const tellGroups = (): void => void current?.stdin?.write(`${groups().join(" ")}\n`)

  const start = Effect.suspend(() =>
    startChild(
      "/bin/sh",
      ["-c", script(findGroups), "unified-exec-watchdog", temporaryPrefix],
      { stdio: ["pipe", "ignore", "ignore"], env: helperEnvironment(), cwd: "/", detached: true },
      ({ child }) => {
        current = child
        child.unref()
        child.stdin?.on("error", () => {})
        if (child.stdin instanceof Socket) child.stdin.unref()
        child.on("exit", () => {
          current = undefined
          died.openUnsafe()
        })
        tellGroups()
      }
    )
  )
  const unlessRunning = (effect: Effect.Effect<void, SpawnFailed>) =>
    Effect.suspend(() => (current ? Effect.void : effect))
  const ensure = unlessRunning(starting.withPermit(unlessRunning(start)))

  yield* Effect.addFinalizer(() => (current ? stop(current) : Effect.void))
  const replace = Effect.gen(function* () {
    yield* died.await
    if (yield* Effect.isSuccess(ensure)) died.closeUnsafe()
    yield* realSleep(RESTART_DELAY)
  })
  yield* Effect.forkScoped(Effect.forever(replace))

  return { ensure, tellGroups }
})
