import * as Arr from "effect/Array"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type { PlatformError } from "effect/PlatformError"
import * as Queue from "effect/Queue"
import * as Stream from "effect/Stream"
import { Socket } from "node:net"
import { enlargePipe } from "../os/descriptors.ts"
import type { Bytes } from "./slots.ts"

/** The process blocks once this much is unread. It is more than Effect's own spawner holds. */
const MAX_UNREAD = 1024 * 1024

/** Output is read straight into the memory that its reader gets. A flood is given that in larger pieces. */
const SLAB = { first: 64 * 1024, later: 1024 * 1024, leastUseful: 16 * 1024 }

/** What a process writes to one descriptor. */
export interface Outflow {
  readonly stream: Bytes
  /** What has not been read is dropped, and readers fail. */
  readonly close: () => void
}

/** Reads that follow each other in a slab are one chunk, so that a reader who takes just one gets all that was waiting. */
const joined = (reads: Arr.NonEmptyReadonlyArray<Uint8Array>): Uint8Array =>
  Buffer.from(
    reads[0].buffer,
    reads[0].byteOffset,
    reads.reduce((sum, { length }) => sum + length, 0)
  )

/** Takes over the descriptor. */
export const makeOutflow = Effect.fnUntraced(function* (
  takeFd: () => number,
  fail: (cause: unknown) => PlatformError
): Effect.fn.Return<Outflow> {
  const chunks = yield* Queue.unbounded<Uint8Array, PlatformError | Cause.Done>()
  const fd = takeFd()
  let room = Buffer.allocUnsafeSlow(SLAB.first)
  let unread = 0
  let isClosed = false

  const onRead = (length: number): boolean => {
    const chunk = room.subarray(0, length)
    room = room.subarray(length)
    if (room.length < SLAB.leastUseful) {
      if (room.buffer.byteLength === SLAB.first) enlargePipe(fd, SLAB.later)
      room = Buffer.allocUnsafeSlow(SLAB.later)
    }
    unread += length
    Queue.offerUnsafe(chunks, chunk)
    return unread < MAX_UNREAD
  }
  const socket = new Socket({ fd, writable: false, onread: { buffer: () => room, callback: onRead } })
    .on("end", () => Queue.endUnsafe(chunks))
    .on("error", (error) => Queue.failCauseUnsafe(chunks, Cause.fail(fail(error))))
  socket.read(0)

  const closed = (): PlatformError => fail(new Error("The command's scope closed before its output was read"))
  const take = Effect.map(Queue.takeAll(chunks), (taken) => {
    if (unread >= MAX_UNREAD) socket.resume()
    for (const { length } of taken) unread -= length
    return Arr.map(
      Arr.groupWith(taken, (a, b) => a.buffer === b.buffer),
      joined
    )
  })
  return {
    stream: Stream.fromPull(Effect.succeed(Effect.suspend(() => (isClosed ? Exit.fail(closed()) : take)))),
    close: () => {
      isClosed = true
      socket.destroy()
      if (chunks.state._tag === "Open") Queue.failCauseUnsafe(chunks, Cause.fail(closed()))
    }
  }
})
