import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { SpawnFailed } from "@unified-exec/core/Errors"
import type { InputWait, Size } from "@unified-exec/core/ProcessBackend"
import { closeSync, constants, openSync, readSync } from "node:fs"
import { ReadStream } from "node:tty"
import { terminalMasters } from "../children.ts"
import type { Launch } from "../launch/Launch.ts"
import type { InputProbe } from "../linux/inputProbe.ts"
import { attempt, errorCode, outOf, requireDescriptors, spawnFailure } from "../os.ts"
import { readOutput } from "../OutputReader.ts"
import { deathBy } from "../signals.ts"
import type { Lifecycle, Started } from "../Started.ts"
import { loadNative, type Native } from "./native.ts"
import { makeKeyboard } from "./keyboard.ts"

/** More than a terminal can hold, if every byte is a line. */
const MAX_UNREAD_LINES = 128 * 1024

/** Runs a command on a new terminal. `makeProbe` is absent where the kernel cannot tell who waits for input. */
export const startOnTerminal = Effect.fnUntraced(function* (
  launch: Launch,
  size: Size,
  makeProbe: ((leader: number, slave: number) => InputProbe) | undefined,
  lifecycle: Lifecycle
): Effect.fn.Return<Started, SpawnFailed, Scope.Scope> {
  const native = yield* loadNative
  const { started, release } = yield* Effect.try({
    try: () => open(native, launch, size, makeProbe, lifecycle),
    // node-pty does not say why `forkpty` failed.
    catch: (error) => (errorCode(error) === undefined ? outOf("terminals or processes") : spawnFailure(error))
  })
  yield* Effect.addFinalizer(() => Effect.sync(release))
  return started
})

const open = (
  native: Native,
  launch: Launch,
  size: Size,
  makeProbe: ((leader: number, slave: number) => InputProbe) | undefined,
  lifecycle: Lifecycle
): { readonly started: Started; readonly release: () => void } => {
  requireDescriptors(3)
  const {
    pid,
    fd: master,
    pty: path
  } = native.fork(launch, size, (code, signal) => {
    lifecycle.onReaped()
    reader.drain()
    closeSlave()
    reader.drain()
    lifecycle.onExit(signal === 0 ? { code } : deathBy(signal))
  })
  lifecycle.onStart(pid)
  terminalMasters.add(master)

  // While we hold the slave, a program that closes its own stdio is not hung up, and no output is cut off.
  let slave = attempt(() => openSync(path, constants.O_RDWR | constants.O_NOCTTY | constants.O_NONBLOCK))
  const closeSlave = (): void => {
    if (slave !== undefined) closeSync(slave)
    slave = undefined
  }
  const reader = readOutput(
    { fd: master, open: (onread) => new ReadStream(master, { onread }), onClose: () => terminalMasters.delete(master) },
    lifecycle.onOutput
  )
  // Once the master is closed, its number may belong to any other file.
  const isOpen = (): boolean => slave !== undefined && reader.isOpen()
  const probe = slave === undefined ? undefined : makeProbe?.(pid, slave)

  const discardUnread = (): void => {
    const scrap = new Uint8Array(4096)
    const fd = slave
    // An EOF in the queue reads as nothing, so only a bound or EAGAIN can end this.
    for (let reads = 0; fd !== undefined && reads < MAX_UNREAD_LINES; reads++) {
      if (attempt(() => readSync(fd, scrap)) === undefined) return
    }
  }

  const keyboard = makeKeyboard({ master, path, isOpen, discardUnread, beforeWrite: () => probe?.expectInput() })

  const started: Started = {
    pid,
    closed: reader.closed,
    holdOutput: reader.hold,
    input: keyboard,
    interrupt: keyboard.interrupt,
    terminal: {
      resize: (to) => Effect.sync(() => void (isOpen() && native.resize(master, to))),
      probe: Effect.sync((): InputWait | undefined => {
        const reading = isOpen() ? probe?.look() : undefined
        if (reading === undefined) return undefined
        keyboard.allRead()
        reader.drain()
        return reading
      })
    }
  }
  return {
    started,
    release: () => {
      closeSlave()
      reader.close()
    }
  }
}
