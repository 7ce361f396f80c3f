import { closeSync, openSync, readdirSync } from "node:fs"
import { attempt } from "./errors.ts"
import { libc, systemError } from "./libc.ts"

/** Where they cannot be listed, as on a Linux without `/proc`, this many are tried. */
const UNLISTED_DESCRIPTORS = 16_384

const F_SETFD = 2
const FD_CLOEXEC = 1
export const LINUX_O_CLOEXEC = 0o2000000

export const setCloseOnExec = (fd: number): void => void libc().fcntl(fd, F_SETFD, "int", FD_CLOEXEC)

/**
 * For a way of starting a child that cannot close the host's descriptors itself. Node does the same once, when it
 * starts, and passes a descriptor on to a child all the same if it is asked to.
 */
export const setCloseOnExecOnAll = (): void => {
  const open = attempt(() => readdirSync("/dev/fd").map(Number)) ?? Array(UNLISTED_DESCRIPTORS).keys()
  for (const fd of open) if (fd > 2) setCloseOnExec(fd)
}

/** Throws EMFILE now, ahead of a call that would not recover from it half-way. */
export const requireDescriptors = (count: number): void => {
  const opened: Array<number> = []
  try {
    while (opened.length < count) opened.push(openSync("/dev/null", "r"))
  } finally {
    for (const fd of opened) closeSync(fd)
  }
}

/** One end of a pipe. It is not closed through `fs`, which in a worker thread keeps a list of what it has opened. */
export class PipeEnd {
  readonly fd: number
  #isOwned = true

  constructor(fd: number) {
    this.fd = fd
  }

  /** Gives the descriptor to a new owner, who is to close it. */
  handOver(): number {
    this.#isOwned = false
    return this.fd
  }

  close(): void {
    if (this.#isOwned) libc().close(this.handOver())
  }
}

export interface Pipe {
  readonly reader: PipeEnd
  readonly writer: PipeEnd
}

/** A real pipe. Node's are sockets, on which `> /dev/stdout` and `cat /dev/stdin` fail. */
export const openPipe = (): Pipe => {
  const { pipe, pipe2 } = libc()
  const ends = new Int32Array(2)
  // Only `pipe2` leaves no moment in which another thread's child could inherit the ends.
  const isAtomic = process.platform === "linux" && pipe2 !== undefined
  if ((isAtomic ? pipe2(ends, LINUX_O_CLOEXEC) : pipe(ends)) === -1) throw systemError("pipe")
  if (!isAtomic) ends.forEach(setCloseOnExec)
  const [reader = -1, writer = -1] = ends
  return { reader: new PipeEnd(reader), writer: new PipeEnd(writer) }
}
