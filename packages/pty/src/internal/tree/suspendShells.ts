/**
 * A shell that outlives the signal takes the death of its child for the end of one command, and runs the next. So it is
 * stopped before that child is signalled. It cannot just be killed, since its terminal would then hang up the child in
 * the middle of its cleanup.
 */
import { attempt } from "../os/errors.ts"
import { executableOf, readProc } from "../os/proc.ts"
import { sendSignal, signalMask } from "../os/signals.ts"
import type { Row } from "./ProcessTable.ts"

/** These two are also given to `grep -E`. */
export const SHELL_NAME = "(r?(a|ba|da|k|mk|o|ya|z|c|tc|fi|elvi|pw)?sh(-?[0-9.]+)?|busybox|nu)"
export const SHELL_PROGRAM = new RegExp(`[/]${SHELL_NAME}$`)

export interface SuspendedShell extends Pick<Row, "pid" | "started"> {
  /** What ends it, once all that it started is gone. With none, it stays stopped until the grace is over. */
  readonly lastSignals: ReadonlyArray<NodeJS.Signals>
  /** Until it has stopped, the signal would still kill it. So it must not get that with its group. */
  readonly diesOfSignal: boolean
}

const has = (mask: number | undefined, signal: NodeJS.Signals): boolean => ((mask ?? 0) & signalMask(signal)) !== 0

const hasJobControl = ({ pid, group, ignoredSignals }: Row): boolean => pid === group && has(ignoredSignals, "SIGTTOU")

/** ksh stops ignoring SIGTTOU while it starts a job, and the job can be well under way before ksh runs again. */
const isKshWithJob = ({ pid, group, foreground }: Row, children: ReadonlyArray<Row>): boolean =>
  pid === group && children.some((child) => child.pid === foreground) && /\/r?ksh[^/]*$/.test(executableOf(pid))

export const isInteractiveShell = (row: Row): boolean => row.isShell === true && hasJobControl(row)

/** When it exits, the kernel hangs up the terminal's foreground job. */
export const leadsTerminal = ({ pid, session, foreground = 0 }: Pick<Row, "pid" | "session" | "foreground">): boolean =>
  pid === session && foreground > 0

/** Only the kernel can tell a prompt from a builtin such as `wait`. Where it does not say, a shell with no jobs counts. */
const isAtPrompt = ({ pid, group, foreground }: Row, children: ReadonlyArray<Row>): boolean => {
  if (foreground !== group || children.some((child) => child.group === group)) return false
  const blockedIn = attempt(() => readProc(`${pid}/wchan`)) ?? "0"
  return blockedIn === "0" ? children.length === 0 : /select|poll|wait_woken|tty_read/.test(blockedIn)
}

/** What is to end the process, if it is a shell that must not act on `signal` now. */
const lastSignalsFor = (
  shell: Row,
  children: ReadonlyArray<Row>,
  isInteractive: boolean,
  signal: NodeJS.Signals
): ReadonlyArray<NodeJS.Signals> | undefined => {
  const { ignoredSignals, caughtSignals } = shell
  if (isInteractive) {
    if (has(ignoredSignals, "SIGHUP")) return []
    // Resuming lets it run its exit trap. But any earlier command may have left a trap that would go on with the line.
    return isAtPrompt(shell, children) ? ["SIGHUP", "SIGCONT"] : ["SIGKILL"]
  }
  // bash takes a SIGINT that its child has handled as meant for that child alone.
  const leavesItToChild = signal === "SIGINT" && children.some((child) => has(child.caughtSignals, signal))
  if (has(ignoredSignals, signal) || leavesItToChild)
    return has(ignoredSignals, "SIGTERM") ? [] : ["SIGTERM", "SIGCONT"]
  const wouldHangUpChildren = leadsTerminal(shell) && children.length > 0 && !has(caughtSignals, signal)
  return wouldHangUpChildren ? [signal, "SIGCONT"] : undefined
}

/** Stops the process if it is a shell that would go on after `signal`, or whose death would cut its children's grace short. */
export const suspendShell = (
  shell: Row,
  members: ReadonlyArray<Row>,
  signal: NodeJS.Signals
): SuspendedShell | undefined => {
  if (shell.isShell !== true) return undefined
  const { pid, started, caughtSignals } = shell
  const children = members.filter(({ parent }) => parent === pid)
  const isInteractive = hasJobControl(shell) || isKshWithJob(shell, children)
  const lastSignals = lastSignalsFor(shell, children, isInteractive, signal)
  if (lastSignals === undefined) return undefined

  sendSignal(pid, "SIGSTOP")
  // If its parent resumes it, as tmux does, it acts on this first. With no handler, it might die before it had stopped.
  const exitSignal = isInteractive ? "SIGHUP" : "SIGTERM"
  if (has(caughtSignals, exitSignal)) sendSignal(pid, exitSignal)
  return { pid, started, lastSignals, diesOfSignal: !has(shell.ignoredSignals, signal) && !has(caughtSignals, signal) }
}
