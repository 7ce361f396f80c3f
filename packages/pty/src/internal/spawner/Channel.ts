/** The host's side of one of a command's descriptors. */
import * as NodeSink from "@effect/platform-node-shared/NodeSink"
import * as Effect from "effect/Effect"
import type { PlatformError } from "effect/PlatformError"
import type * as Scope from "effect/Scope"
import * as Sink from "effect/Sink"
import * as Stream from "effect/Stream"
import { Socket } from "node:net"
import { duplicate, openPipe, openSocketPair, type PipeEnd } from "../os/descriptors.ts"
import type { Fail } from "./errors.ts"
import { makeOutflow } from "./Outflow.ts"
import type { Bytes, Slot } from "./slots.ts"

export type ByteSink = Sink.Sink<void, Uint8Array, never, PlatformError>

export interface Channel {
  readonly sink: ByteSink
  /** What the command writes, and the same through the sink that its options name. */
  readonly raw: Bytes
  readonly stream: Bytes
  readonly closeInput: () => void
  readonly close: () => void
}

export interface Prepared {
  /** For the child. */
  readonly fd: number | undefined
  /** To be run once it has started. */
  readonly connect: Effect.Effect<Channel>
}

export const NO_CHANNEL: Channel = {
  sink: Sink.drain,
  raw: Stream.empty,
  stream: Stream.empty,
  closeInput: () => {},
  close: () => {}
}

interface Ends {
  readonly child: PipeEnd
  readonly toChild?: PipeEnd
  readonly fromChild?: PipeEnd
}

/** Children that Node starts expect a socket beyond stderr. */
const openEnds = ({ input, output }: Slot, fd: number): Ends => {
  if (input === undefined || output === undefined) {
    const { reader, writer } = fd > 2 ? openSocketPair() : openPipe()
    return input ? { child: reader, toChild: writer } : { child: writer, fromChild: reader }
  }
  const { reader: fromChild, writer: child } = openSocketPair()
  try {
    return { child, fromChild, toChild: duplicate(fromChild.fd) }
  } catch (error) {
    for (const end of [child, fromChild]) end.close()
    throw error
  }
}

/** The scope closes the ends that are left if the command does not start. */
export const prepareChannel = Effect.fnUntraced(function* (
  slot: Slot,
  fd: number,
  fail: Fail
): Effect.fn.Return<Prepared, PlatformError, Scope.Scope> {
  const { input, output, inherits } = slot
  if (input === undefined && output === undefined) return { fd: inherits, connect: Effect.succeed(NO_CHANNEL) }
  const { child, toChild, fromChild } = yield* Effect.acquireRelease(
    Effect.try({ try: () => openEnds(slot, fd), catch: (error) => fail("spawn", error) }),
    (ends) => Effect.sync(() => [ends.child, ends.toChild, ends.fromChild].forEach((end) => end?.close()))
  )

  const connect = Effect.gen(function* (): Effect.fn.Return<Channel> {
    child.close()
    // A write that fails says so to its own sink.
    const writable = toChild && new Socket({ fd: toChild.handOver(), readable: false }).on("error", () => {})
    const outflow =
      fromChild &&
      (yield* makeOutflow(
        () => fromChild.handOver(),
        (error) => fail("read", error)
      ))
    const raw = outflow?.stream ?? Stream.empty
    return {
      sink: writable
        ? NodeSink.fromWritable({
            evaluate: () => writable,
            onError: (error) => fail("write", error),
            endOnDone: input?.endOnDone
          })
        : Sink.drain,
      raw,
      stream: output?.sink ? Stream.transduce(raw, output.sink) : raw,
      closeInput: () => void writable?.destroy(),
      close: () => {
        writable?.destroy()
        outflow?.close()
      }
    }
  })
  return { fd: child.fd, connect }
})
