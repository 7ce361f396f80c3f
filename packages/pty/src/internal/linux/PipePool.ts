import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type * as Scope from "effect/Scope"
import type { SpawnFailed } from "@unified-exec/core/Errors"
import { closeSync, constants, openSync } from "node:fs"
import { runChild } from "../children.ts"
import { attempt, outOf, spawnFailure } from "../os.ts"

const MAX_SPARE = 8

/** Prints the id of a process whose descriptor 4 is a pipe that no one writes to, and waits to be dismissed. */
const LEND_A_PIPE = "exec 3<&0; : | { exec 4<&0; read -r _; read -r pid _ </proc/self/stat; echo $pid; read -r _ <&3; }"

export interface Pipe {
  readonly reader: number
  readonly writer: number
}

/**
 * Real pipes. Node's are sockets, on which `> /dev/stdout` and `cat /dev/stdin` fail, and it has no `pipe(2)`.
 * But `/proc` can open any process's pipe anew, so a shell makes one, and it serves command after command.
 */
export interface PipePool {
  /** Both descriptors are the caller's to close. */
  readonly take: Effect.Effect<Pipe, SpawnFailed>
  /** Keeps the pipe behind `reader`, which must have been read to its end. */
  readonly recycle: (reader: number) => void
}

export const makePipePool: Effect.Effect<PipePool, never, Scope.Scope> = Effect.gen(function* () {
  const spare: Array<number> = []
  yield* Effect.addFinalizer(() => Effect.sync(() => spare.splice(0).forEach((fd) => closeSync(fd))))

  const withWriter = (reader: number): Effect.Effect<Pipe, SpawnFailed> =>
    Effect.try({
      try: () => ({ reader, writer: openSync(`/proc/self/fd/${reader}`, constants.O_WRONLY) }),
      catch: (error) => {
        closeSync(reader)
        return spawnFailure(error)
      }
    })

  return {
    take: Effect.suspend(() => {
      const reader = spare.pop()
      return reader === undefined ? Effect.flatMap(borrowPipe, withWriter) : withWriter(reader)
    }),
    recycle: (reader) => {
      const kept = spare.length < MAX_SPARE ? attempt(() => openReader(`/proc/self/fd/${reader}`)) : undefined
      if (kept !== undefined) spare.push(kept)
    }
  }
})

const openReader = (path: string): number => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)

const borrowPipe: Effect.Effect<number, SpawnFailed> = Effect.gen(function* () {
  let borrowed: Result.Result<number, SpawnFailed> = Result.fail(outOf("processes"))
  yield* runChild("/bin/sh", ["-c", LEND_A_PIPE], ["pipe", "pipe", "ignore"], ({ stdin, stdout }) =>
    stdout?.once("data", (pid: Buffer) => {
      borrowed = Result.try({ try: () => openReader(`/proc/${Number(pid.toString())}/fd/4`), catch: spawnFailure })
      stdin?.destroy()
    })
  )
  return yield* Effect.fromResult(borrowed)
})
