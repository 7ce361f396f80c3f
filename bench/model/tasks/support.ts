import assert from "node:assert/strict"
import { execFileSync } from "node:child_process"
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  writeFileSync
} from "node:fs"
import { connect } from "node:net"
import { basename, dirname, join } from "node:path"

/** The contents of files, by relative path. */
export type Tree = Readonly<Record<string, string>>

export const range = (length: number): Array<number> => Array.from({ length }, (_, index) => index)

/** A file that starts with `#!` is made executable. */
export const writeTree = (directory: string, tree: Tree): void => {
  for (const [path, text] of Object.entries(tree)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true })
    writeFileSync(join(directory, path), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 })
  }
}

export const read = (directory: string, path: string): string => readFileSync(join(directory, path), "utf8")

export const exists = (directory: string, path: string): boolean => existsSync(join(directory, path))

export const modified = (directory: string, path: string): number => statSync(join(directory, path)).mtimeMs

/** Returns the program's output, trimmed. Throws if it fails. */
export const run = (directory: string, program: string, ...args: Array<string>): string =>
  execFileSync(program, args, {
    cwd: directory,
    // Someone's own git settings, such as signing, would change the repositories.
    env: { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" },
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe"],
    timeout: 8000
  }).trim()

export const git = (directory: string, ...args: Array<string>): string => run(directory, "git", ...args)

export const initRepository = (directory: string): void => {
  git(directory, "init", "--initial-branch=main")
  git(directory, "config", "user.name", "dev")
  git(directory, "config", "user.email", "dev@example.com")
}

export const commit = (directory: string, message: string, tree: Tree): void => {
  writeTree(directory, tree)
  git(directory, "add", ".")
  git(directory, "commit", "--message", message)
}

export const assertUnchanged = (directory: string, tree: Tree): void => {
  for (const [path, text] of Object.entries(tree)) assert.ok(read(directory, path) === text, `${path} was changed`)
}

/** A fact is a pattern that must not be part of a longer number. Case and thousands separators do not count. */
export const assertMentions = (answer: string, ...facts: Array<string>): void => {
  const text = answer.replace(/(?<=\d),(?=\d{3})/g, "")
  for (const fact of facts) assert.match(text, new RegExp(`(?<!\\d)(?:${fact})(?!\\d)`, "i"))
}

export const assertPortClosed = (port: number): Promise<void> =>
  new Promise((resolve, reject) => {
    const socket = connect(port, "127.0.0.1", () => {
      socket.destroy()
      reject(new Error(`port ${port} is still open`))
    })
    socket.on("error", () => resolve())
  })

/** Looks for Node and Python only, since an idle shell in the directory is not one of the project's programs. */
export const assertNothingRunning = (directory: string): void => {
  const root = realpathSync(directory)
  const running = readdirSync("/proc").filter((pid) => {
    try {
      return (
        readlinkSync(`/proc/${pid}/cwd`) === root && /^(node|python)/.test(basename(readlinkSync(`/proc/${pid}/exe`)))
      )
    } catch {
      // Not a process, or one that has ended.
      return false
    }
  })
  assert.ok(running.length === 0, `still running: ${running.join(", ")}`)
}
