import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { SpawnFailed } from "@unified-exec/core/Errors"
import type { ProcessInput } from "@unified-exec/core/ProcessBackend"
import type { ChildProcess } from "node:child_process"
import { closeSync } from "node:fs"
import { Socket } from "node:net"
import type { Writable } from "node:stream"
import { isRunning, startChild } from "../children.ts"
import { afterScript, type Launch } from "../launch/Launch.ts"
import type { Pipe, PipePool } from "../linux/PipePool.ts"
import { attempt } from "../os.ts"
import { readOutput, type Source } from "../OutputReader.ts"
import { deathBy } from "../signals.ts"
import type { Lifecycle, Started } from "../Started.ts"

/** Input is reported as taken in pieces of this size. */
const PIECE = 16 * 1024

/** Runs a command with one stream for stdout and stderr. Without a pool, that is a socket of Node's. */
export const startOnPipe = Effect.fnUntraced(function* (
  launch: Launch,
  withStdin: boolean,
  pool: PipePool | undefined,
  lifecycle: Lifecycle
): Effect.fn.Return<Started, SpawnFailed, Scope.Scope> {
  // The ends that no stream has taken over. They close once the child has its copies, or if it fails to start.
  const loose = new Set<number>()
  const closeLoose = (): void => loose.forEach((fd) => loose.delete(fd) && closeSync(fd))
  yield* Effect.addFinalizer(() => Effect.sync(closeLoose))
  const takePipe =
    pool && Effect.tap(pool.take, ({ reader, writer }) => Effect.sync(() => loose.add(reader).add(writer)))
  const adopt = (fd: number): number => (loose.delete(fd), fd)

  const output = takePipe && (yield* takePipe)
  const input = takePipe && withStdin ? yield* takePipe : undefined
  const {
    argv: [file = "", ...args],
    env,
    cwd
  } = output ? launch : afterScript("exec 2>&1", launch)
  const stdio = [
    input?.reader ?? (withStdin ? "pipe" : "ignore"),
    output?.writer ?? "pipe",
    output?.writer ?? "ignore"
  ] as const

  const { started, release } = yield* startChild(
    file,
    args,
    { env, cwd, stdio: [...stdio], detached: true },
    ({ child, pid }) => {
      lifecycle.onStart(pid)
      const reader = readOutput(
        output ? pipeSource(adopt(output.reader), pool) : socketSource(child),
        lifecycle.onOutput
      )
      const stdin = input ? new Socket({ fd: adopt(input.writer), readable: false }) : child.stdin
      stdin?.on("error", () => {})
      closeLoose()

      child.on("exit", (code, signal) => {
        lifecycle.onReaped()
        stdin?.destroy()
        reader.drain()
        lifecycle.onExit(signal === null ? { code: code ?? 0 } : deathBy(signal))
      })

      const own: Started = {
        pid,
        closed: reader.closed,
        holdOutput: reader.hold,
        input: stdin ? streamInput(stdin) : undefined,
        terminal: undefined,
        interrupt: Effect.sync(() => void (isRunning(child) && attempt(() => process.kill(-pid, "SIGINT"))))
      }
      return {
        started: own,
        release: (): void => {
          reader.close()
          stdin?.destroy()
          // One that could not be killed must not keep the host alive.
          child.unref()
        }
      }
    }
  )
  yield* Effect.addFinalizer(() => Effect.sync(release))
  return started
})

const pipeSource = (fd: Pipe["reader"], pool: PipePool | undefined): Source => ({
  fd,
  open: (onread) => new Socket({ fd, writable: false, onread }),
  onClose: (reachedEnd) => reachedEnd && pool?.recycle(fd)
})

const socketSource = ({ stdout }: ChildProcess): Source => ({
  fd: undefined,
  open: (onread) => (stdout ?? new Socket()).on("data", (chunk: Buffer) => onread.callback(chunk.length, chunk))
})

const streamInput = (stdin: Writable): ProcessInput => ({
  write: Effect.fnUntraced(function* (bytes, onTaken) {
    for (let start = 0; start < bytes.length; start += PIECE) {
      const piece = bytes.subarray(start, start + PIECE)
      const failed = yield* Effect.callback<boolean>((resume) => {
        stdin.write(piece, (error) => resume(Effect.succeed(Boolean(error) || stdin.destroyed)))
      })
      if (failed) return
      onTaken(piece.length)
    }
  }),
  end: Effect.sync(() => void stdin.destroy())
})
