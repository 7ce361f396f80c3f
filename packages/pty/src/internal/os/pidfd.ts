/** Learns a child's exit from a descriptor that becomes readable when it happens. Linux has those since 5.3. */
import * as Exit from "effect/Exit"
import { type ProcessExit, ProcessFault } from "@unified-exec/core/ProcessBackend"
import { libc, systemError } from "./libc.ts"
import { deathBy } from "./signals.ts"
import type { Child, ExitListener } from "./Starter.ts"

/** The same number on every processor that Node runs on. */
const PIDFD_OPEN = 434
const WNOHANG = 1

/** A debugger keeps the exit from us until it has seen it. We ask again after this many milliseconds. */
const RETRY_DELAY = 10

const openPidfd = (pid: number): number => libc().syscall?.(PIDFD_OPEN, pid, 0) ?? -1

export const hasPidfd = (): boolean => {
  const fd = process.platform === "linux" ? openPidfd(process.pid) : -1
  return fd !== -1 && libc().close(fd) === 0
}

/** A watch would end with its handle, if that were collected. */
const watches = new Set<object>()

/** Takes on a child that has just started. If it cannot be watched, it is killed. */
export const watchChild = (pid: number): Child => {
  const { close, waitpid, watch } = libc()
  const status = new Int32Array(1)
  const fd = openPidfd(pid)
  if (fd === -1) {
    const error = systemError("pidfd_open")
    process.kill(-pid, "SIGKILL")
    waitpid(pid, status, 0)
    throw error
  }

  let listener: ExitListener | undefined
  const reap = (): void => {
    const reaped = waitpid(pid, status, WNOHANG)
    if (reaped === 0) {
      handle.stop()
      setTimeout(() => handle.start({ readable: true }, reap), RETRY_DELAY)
      return
    }
    watches.delete(handle)
    handle.close()
    close(fd)
    // This gives Node a callback of its own, after which it runs what the listener leaves to promises.
    setImmediate(() => {})
    listener?.(reaped === pid ? Exit.succeed(decodeStatus(status[0] ?? 0)) : Exit.fail(takenByOther()))
  }
  const handle = watch(fd, reap)
  watches.add(handle)

  return {
    pid,
    onExit: (given) => void (listener = given),
    keepHostAlive: (keep) => {
      if (watches.has(handle)) handle[keep ? "ref" : "unref"]()
    }
  }
}

const decodeStatus = (status: number): ProcessExit => {
  const signal = status & 0x7f
  return signal === 0 ? { code: (status >> 8) & 0xff } : deathBy(signal)
}

const takenByOther = (): ProcessFault =>
  new ProcessFault({ message: "The command's exit status is lost: other code in the host has reaped it." })
