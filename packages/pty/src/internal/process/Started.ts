import type { Process } from "@unified-exec/core/ProcessBackend"
import type { ExitListener } from "../os/Starter.ts"

/** A process's own side, which a pipe and a terminal each provide. The backend adds its tree. */
export interface Started extends Omit<Process, "tree" | "terminate" | "monitor" | "exited"> {
  readonly device?: TerminalDevice
  /** The pipe that is its stdin, as `/proc` names it. */
  readonly stdinPipe?: string | undefined
}

export interface TerminalDevice {
  readonly path: string
  readonly foregroundGroup: () => number | undefined
  /** Drops what was typed ahead, and takes no more. */
  readonly stopInput: () => void
}

/** What a pipe or a terminal tells the backend, at the very moment that it happens. */
export interface Lifecycle {
  readonly onStart: (pid: number) => void
  /** The process has been reaped, so its id is free for reuse. */
  readonly onReaped: () => void
  /** Follows the output that the process itself wrote. */
  readonly onExit: ExitListener
  readonly onOutput: (chunk: Uint8Array) => void
  /** Takes a pipe's stderr apart from `onOutput`. */
  readonly onStderr?: ((chunk: Uint8Array) => void) | undefined
}
