/**
 * An interactive shell reads the user's files, which may bring back their history file and their pager. So every bash
 * and zsh on a terminal, however deeply nested, runs the code in one variable before each prompt.
 */
import { utimesSync } from "node:fs"
import type { PrivateDirectory } from "../os/PrivateDirectory.ts"
import type { Environment } from "../os/Starter.ts"

const DEFAULTS = "UNIFIED_EXEC_DEFAULTS"

/**
 * `once` runs only after the user's files, so that what a command sets or unsets stays so. `always` runs each time, since
 * any file may name the user's history.
 */
export const defaultsVariables = (always: string, once: string): Environment => ({
  [DEFAULTS]: `{ ${always}[[ \${__ue_applied-} == $$ ]] || eval "\${${DEFAULTS}_ONCE-}"; } 2>/dev/null`,
  [`${DEFAULTS}_ONCE`]: `${once}__ue_applied=$$`
})

export const APPLY_DEFAULTS = `{ eval "\${${DEFAULTS}-}"; } 2>/dev/null`

const ifReadsUsersFiles = (line: string): string => `case ${line} in *shrc* | *profile*) __ue_applied= ;; esac`

/** This runs as soon as bash has read any file, before `history -a` or an exit could use a `HISTFILE` that it has set. */
export const DEFAULTS_AFTER_SOURCE = `trap '{ ${ifReadsUsersFiles("$BASH_COMMAND")}; ${APPLY_DEFAULTS}; } 2>/dev/null' RETURN`

/**
 * bash takes its hooks from the environment. If the user's file replaces `PROMPT_COMMAND`, `PS0` adds the hook again
 * during the first command, which `HISTIGNORE` keeps out of the history. With no `histchars`, `!` is plain text.
 */
export const BASH_VARIABLES: Environment = {
  PROMPT_COMMAND: APPLY_DEFAULTS,
  // The substring is empty. It only hides the text of the assignment.
  PS0: `\${PPID:0:0*\${PPID#"\${PROMPT_COMMAND[998]:=$${DEFAULTS}}"}}`,
  HISTIGNORE: "*",
  histchars: ""
}

/** Without `rcs`, zsh saves no history as it exits. The other options make it read a line as bash does. */
const ZSH_OPTIONS = "no_rcs interactive_comments no_bang_hist no_equals no_nomatch no_correct no_correct_all"

/** `no_bang_hist` comes too late for the first line. These take the place of `!` and `^` at once. */
const ZSH_HISTCHARS = "HISTCHARS::=\x1c\x1f#"

/** It runs before each prompt, and with each line as its argument. Only the shells that a line starts get the mailbox. */
const ZSH_HOOK = `{
  setopt ${ZSH_OPTIONS}; : "\${${ZSH_HISTCHARS}}"; ${APPLY_DEFAULTS}; ${ifReadsUsersFiles("${1-}")}
  export MAILCHECK=-1 MAILPATH=\${1+\${UNIFIED_EXEC_MAILPATH-}}
} 2>/dev/null`
const ZSH_HOOK_LISTS = ["precmd_functions", "zshaddhistory_functions"]

/** For a zsh that reads a script of ours. */
export const ADD_ZSH_HOOK = `__ue_defaults() { ${ZSH_HOOK} }
${ZSH_HOOK_LISTS.map((list) => `${list}+=(__ue_defaults)`).join(" ")}`

/** The same for any other, as an expansion that gives no text. */
const ADD_ZSH_HOOK_BY_EXPANSION = [
  ...ZSH_OPTIONS.split(" ").map((option) => `options[${option}]::=on`),
  ZSH_HISTCHARS,
  "functions[__ue_defaults]::=$UNIFIED_EXEC_ZSH_HOOK",
  ...ZSH_HOOK_LISTS.map((list) => `${list}[\${(w)#${list}-}+1]::=__ue_defaults`)
]
  .map((assignment) => `\${\${${assignment}}+}`)
  .join("")

const FAR_FUTURE = new Date("2200-01-01")

/**
 * zsh takes no hook from the environment, and a `ZDOTDIR` of ours would mislead installers. But before a prompt it expands
 * the message of each mailbox that has new mail, which this one always has. A negative interval turns that off in bash.
 */
export const zshVariables = (files: PrivateDirectory): Environment => {
  const mailbox = files.ensureFile("mailbox", "\n")
  utimesSync(mailbox, FAR_FUTURE, FAR_FUTURE)
  const MAILPATH = mailbox + '?${ZSH_VERSION+"${(e)UNIFIED_EXEC_ZSH_SETUP}"}'
  return {
    MAILCHECK: "-1",
    MAILPATH,
    UNIFIED_EXEC_MAILPATH: MAILPATH,
    UNIFIED_EXEC_ZSH_SETUP: ADD_ZSH_HOOK_BY_EXPANSION,
    UNIFIED_EXEC_ZSH_HOOK: ZSH_HOOK
  }
}
