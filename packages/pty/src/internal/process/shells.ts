/** Which shell runs a line, and how the line is given to it. */
import { basename } from "node:path"
import { findProgram } from "../os/paths.ts"
import type { Environment } from "../os/Starter.ts"
import { PAGERS_AND_EDITORS } from "./environment.ts"
import { aheadOfSystem } from "./searchPath.ts"

/** Whether a program is a shell that speaks POSIX, going by its name. */
export const isShell = (program: string): boolean => /(^|\/)r?(a|ba|da|k|mk|z)?sh(-?[\d.]+)?$/.test(program)

/** The user's own if it speaks POSIX, as models do. `root` is where the file system that commands see is found. */
export const defaultShell = (root: string): string | undefined => {
  for (const name of [process.env["SHELL"] ?? "", "bash", "/bin/sh"].filter(isShell)) {
    const path = findProgram(name, process.env["PATH"], "/", root)
    if (path !== undefined) return path
  }
  return undefined
}

export interface Line {
  readonly shell: string
  /** The caller did not name the shell. */
  readonly isDefault: boolean
  readonly login: boolean
  /** The environment has what the user's start-up files set. */
  readonly hasProfile: boolean
  readonly env: Environment
  readonly withheld: ReadonlyArray<string>
}

interface Invocation {
  readonly argv: ReadonlyArray<string>
  readonly env: Environment
}

export const invokeShell = (line: string, how: Line): Invocation => {
  const { shell, login, env } = how
  const options = optionsFor(how)
  // zsh and fish read a start-up file for every line.
  const readsFiles = login || (/^(zsh|fish)/.test(basename(shell)) && !options.includes("-f"))
  const whole = (login ? restoreAfterProfile(env) : "") + (readsFiles ? withholdAgain(how) : "") + line
  const isHidden = isShell(shell) && LOOKS_AT_PROCESSES.test(line)
  const script = isHidden ? runHidden(shell, whole) : whole
  return {
    argv: [shell, ...options, "-c", /^[-+]/.test(script) ? ` ${script}` : script],
    env: isHidden ? { ...env, [LINE_VARIABLE]: whole } : env
  }
}

const optionsFor = ({ shell, isDefault, login, hasProfile }: Line): Array<string> => {
  const options = login ? ["-l"] : []
  if (!basename(shell).startsWith("zsh") || !isDefault) return options
  // Other shells take `===`, and a pattern that matches nothing, as text. `.zshenv` would bring credentials back.
  return [...options, "+o", "equals", "+o", "nomatch", ...(hasProfile && !login ? ["-f"] : [])]
}

/** A profile may rebuild `PATH`, which would hide the tools that the host put first. */
const restoreAfterProfile = (env: Environment): string => {
  const path = env["PATH"] ?? ""
  const ahead = aheadOfSystem(path).map((directory) => `${directory}:`)
  const settings = PAGERS_AND_EDITORS.filter((name) => name in env).map((name) => `${name}=${quote(env[name] ?? "")}`)
  if (path !== "") settings.push(`PATH=${quote(ahead.join(""))}"$PATH"${quote(`:${path}`)}`)
  return `export ${settings.join(" ")}; `
}

const withholdAgain = ({ shell, withheld }: Line): string => {
  const names = withheld.filter((name) => /^[A-Za-z_]\w*$/.test(name))
  return names.length === 0 ? "" : `${basename(shell) === "fish" ? "set -eg" : "unset"} ${names.join(" ")}; `
}

export const quote = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`

/** Such a line would find, or kill, the shell that has the line among its arguments. So it goes in a variable. */
const LOOKS_AT_PROCESSES = /\b(pgrep|pkill)\b|\bps\b[^\n]*\|/
const LINE_VARIABLE = "UNIFIED_EXEC_LINE"

/** From an alias bash still becomes the last command, so its signal is seen. Older ones cut an alias at a line feed. */
const runHidden = (shell: string, line: string): string =>
  basename(shell).startsWith("bash") && !line.includes("\n")
    ? `shopt -s expand_aliases; alias _0="$${LINE_VARIABLE}"; unset ${LINE_VARIABLE}\n_0`
    : `eval "unset ${LINE_VARIABLE}; $${LINE_VARIABLE}"`
