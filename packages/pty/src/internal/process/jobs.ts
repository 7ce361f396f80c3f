/**
 * When a terminal's first process exits, the kernel hangs up the group that is in the foreground. A shell line's
 * background jobs are in that group, so a line that starts jobs needs a shell before it that spares them.
 */
import type { SpawnRequest } from "@unified-exec/core/ProcessBackend"
import type { Launch } from "../os/Starter.ts"
import { isShell } from "./shells.ts"
import { wrapInShell } from "./wrapInShell.ts"

/** An `&` that is not part of `&&`, `|&` or a redirection. */
const STARTS_JOB = /(?<![&|<>])&(?![&>])/

/** Quoted text may be a line for another shell, but an `&` inside one of its words, as in a URL, starts no job. */
const QUOTED = /\\.|'[^']*'|"[^"]*"/gs

/** It forks, and its child is in the group for a moment more. */
const SETSID = /\bsetsid\b/

/** It may have an `&` inside. */
const SHELL_SCRIPT = /\.(?:ba|z)?sh(?![\w./-])/

export const mayStartJobs = (command: SpawnRequest["command"]): boolean => {
  // Of a vector, only its program and what it gives to a shell are looked at.
  const lines = typeof command === "string" ? [command] : isShell(command[0] ?? "") ? command : command.slice(0, 1)
  const startsJob = (line: string): boolean =>
    SETSID.test(line) ||
    SHELL_SCRIPT.test(line) ||
    STARTS_JOB.test(line.replaceAll(QUOTED, (quoted) => quoted.replaceAll(/&(?=\w)/g, "")))
  return lines.some(startsJob)
}

/**
 * Runs the line as a job, and takes the foreground back before it exits. It stays silent, outlasts the signals that are
 * meant for the line, and resumes it if it is stopped. When Ctrl-C kills a job, bash gives up the script.
 */
const AS_JOB = `exec 3>&2 2>/dev/null; trap : HUP INT QUIT TERM USR1 USR2 ALRM; trap 'exit 130' EXIT
"$@" 2>&3 3>&-
code=$?
while kill -s 0 %1; do fg >/dev/null; code=$?; done
trap - EXIT; exit $code`

/** Node undoes this for itself. But the line stays in the first group, which can be killed with no process table. */
const IGNORING_HANG_UP = `trap '' HUP; exec "$@"`

export const sparingJobs = (launch: Launch, hasProc: boolean): Launch =>
  hasProc ? wrapInShell(launch, AS_JOB, ["-m"]) : wrapInShell(launch, IGNORING_HANG_UP)
