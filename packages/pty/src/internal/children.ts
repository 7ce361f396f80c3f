import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type { SpawnFailed } from "@unified-exec/core/Errors"
import { type ChildProcess, spawn, type SpawnOptions } from "node:child_process"
import { closeSync, openSync } from "node:fs"
import { requireDescriptors, spawnFailure } from "./os.ts"

/**
 * The open terminals' master descriptors, of every service in this process. node-pty leaves them without
 * close-on-exec, so any child would inherit them, and could read and type into other sessions.
 */
export const terminalMasters = new Set<number>()

type Descriptor = number | "pipe" | "ignore" | "ipc"

export interface ChildOptions extends SpawnOptions {
  readonly stdio: Array<Descriptor>
}

export interface Child {
  readonly child: ChildProcess
  readonly pid: number
}

/** `child_process.spawn`, with `/dev/null` over the terminals' masters. A failure to start is thrown or emitted. */
const spawnMasked = (file: string, args: ReadonlyArray<string>, options: ChildOptions): ChildProcess => {
  // When descriptors run out in the middle of a spawn, Node leaks the sockets that it has made for it.
  const sockets = options.stdio.filter((stream) => stream === "pipe" || stream === "ipc").length
  if (sockets > 0) requireDescriptors(2 * sockets + 3)
  if (terminalMasters.size === 0) return spawn(file, args, options)
  const nothing = openSync("/dev/null", "r")
  const stdio = Array.from(
    { length: Math.max(options.stdio.length, Math.max(...terminalMasters) + 1) },
    (_, fd) => options.stdio[fd] ?? (terminalMasters.has(fd) ? nothing : "ignore")
  )
  try {
    return spawn(file, args, { ...options, stdio })
  } finally {
    closeSync(nothing)
  }
}

/** `listen` runs before the event loop can turn, so it misses none of the child's events. */
export const startChild = <A>(
  file: string,
  args: ReadonlyArray<string>,
  options: ChildOptions,
  listen: (started: Child) => A
): Effect.Effect<A, SpawnFailed> =>
  Effect.callback((resume) => {
    let child: ChildProcess
    try {
      child = spawnMasked(file, args, options)
    } catch (error) {
      return resume(Effect.fail(spawnFailure(error)))
    }
    child.on("error", (error) => resume(Effect.fail(spawnFailure(error))))
    if (child.pid !== undefined) resume(Effect.succeed(listen({ child, pid: child.pid })))
  })

export const isRunning = (child: ChildProcess): boolean => child.exitCode === null && child.signalCode === null

/** Kills one of the backend's own helpers, and waits until it is gone. */
export const stop = (child: ChildProcess): Effect.Effect<void> =>
  Effect.callback((resume) => {
    const release = (): void => {
      for (const stream of child.stdio) stream?.destroy()
      resume(Effect.void)
    }
    if (!isRunning(child)) return release()
    child.ref()
    child.once("exit", release).kill("SIGKILL")
  })

/** For the small programs that the backend runs for itself. */
export const helperEnvironment = (): Readonly<Record<string, string>> => ({
  PATH: `/usr/bin:/bin:${process.env["PATH"] ?? ""}`,
  LC_ALL: "C"
})

/** Runs such a program to its end. */
export const runChild = (
  file: string,
  args: ReadonlyArray<string>,
  stdio: ChildOptions["stdio"],
  listen: (child: ChildProcess) => void
): Effect.Effect<void, SpawnFailed> =>
  Effect.suspend(() =>
    startChild(file, args, { stdio, env: helperEnvironment(), cwd: "/" }, ({ child }) => {
      const closed = Deferred.makeUnsafe<void>()
      listen(child.on("close", () => Deferred.doneUnsafe(closed, Effect.void)))
      return closed
    })
  ).pipe(Effect.flatMap(Deferred.await))
