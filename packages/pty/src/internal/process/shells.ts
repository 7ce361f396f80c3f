/** Which shell runs a line, and how the line is given to it. */
import { basename } from "node:path"
import { findProgram } from "../os/paths.ts"
import type { Environment } from "../os/Starter.ts"
import { RESET_AFTER_PROFILE, RESET_ON_PIPE } from "./environment.ts"
import { aheadOfSystem } from "./searchPath.ts"

/** Whether a program is a shell that speaks POSIX, going by its name. */
export const isShell = (program: string): boolean => /(^|\/)r?(a|ba|da|k|mk|z)?sh(-?[\d.]+)?$/.test(program)

export const isBash = (program: string): boolean => basename(program).startsWith("bash")

const firstFound = (names: ReadonlyArray<string>, root: string): string | undefined =>
  names
    .values()
    .map((name) => findProgram(name, process.env["PATH"], "/", root))
    .find((path) => path !== undefined)

/** Models write bash, whatever the user's shell is. `root` is where the file system that commands see is found. */
export const defaultShell = (root: string): string | undefined =>
  firstFound([process.env["SHELL"] ?? "", "bash"].filter(isBash).concat("/bin/sh"), root)

/** The user's own shell, if it is another that can read their profile and then become bash. */
export const otherLoginShell = (root: string): string | undefined =>
  firstFound(
    [process.env["SHELL"] ?? ""].filter((name) => isShell(name) && !isBash(name)),
    root
  )

export interface Line {
  readonly shell: string
  readonly login: boolean
  /** It reads the profile in place of `shell`. */
  readonly loginShell: string | undefined
  readonly tty: boolean
  readonly env: Environment
  readonly withheld: ReadonlyArray<string>
}

interface Invocation {
  readonly argv: ReadonlyArray<string>
  readonly env: Environment
}

export const invokeShell = (line: string, how: Line): Invocation => {
  const { shell, login, loginShell, env } = how
  // zsh and fish read a start-up file for every line.
  const readsFiles = login || /^(zsh|fish)/.test(basename(shell))
  const whole = (login ? restoreAfterProfile(how) : "") + (readsFiles ? withholdAgain(how) : "") + line
  const isHidden = isShell(shell) && LOOKS_AT_PROCESSES.test(line)
  const script = isHidden ? runHidden(shell, whole) : whole
  const start = !login ? [shell] : loginShell ? [loginShell, "-l", "-c", 'exec "$@"', "sh", shell] : [shell, "-l"]
  return {
    argv: [...start, "-c", /^[-+]/.test(script) ? ` ${script}` : script],
    env: isHidden ? { ...env, [LINE_VARIABLE]: whole } : env
  }
}

/** Commands that give these variables their values in `env` again. */
export const exportsOf = (env: Environment, names: ReadonlyArray<string>): string =>
  names
    .filter((name) => name in env)
    .map((name) => `export ${name}=${quote(env[name] ?? "")}; `)
    .join("")

/** A profile may rebuild `PATH`, which would hide the tools that the host put first. */
const restoreAfterProfile = ({ env, tty }: Line): string => {
  const path = env["PATH"] ?? ""
  const ahead = aheadOfSystem(path).map((directory) => `${directory}:`)
  const setPath = path === "" ? "" : `export PATH=${quote(ahead.join(""))}"$PATH"${quote(`:${path}`)}; `
  return exportsOf(env, [...RESET_AFTER_PROFILE, ...(tty ? [] : RESET_ON_PIPE)]) + setPath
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
  isBash(shell) && !line.includes("\n")
    ? `shopt -s expand_aliases; alias _0="$${LINE_VARIABLE}"; unset ${LINE_VARIABLE}\n_0`
    : `eval "unset ${LINE_VARIABLE}; $${LINE_VARIABLE}"`
