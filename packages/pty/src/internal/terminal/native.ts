/** The only use of node-pty: its native calls. Its JavaScript wrapper loses output and writes to closed descriptors. */
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import { SpawnFailed } from "@unified-exec/core/Errors"
import type { Size } from "@unified-exec/core/ProcessBackend"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import type { Launch } from "../launch/Launch.ts"
import { errorMessage } from "../os.ts"

export interface Forked {
  readonly pid: number
  /** The master, non-blocking. */
  readonly fd: number
  /** The slave's path. */
  readonly pty: string
}

type OnExit = (code: number, signal: number) => void

export interface Native {
  readonly fork: (launch: Launch, size: Size, onExit: OnExit) => Forked
  readonly resize: (fd: number, size: Size) => void
}

interface Addon {
  fork(
    ...args: [
      file: string,
      args: Array<string>,
      env: Array<string>,
      cwd: string,
      cols: number,
      rows: number,
      uid: number,
      gid: number,
      utf8: boolean,
      helper: string,
      onExit: OnExit
    ]
  ): Forked
  resize(fd: number, cols: number, rows: number, width: number, height: number): void
}

const isAddon = (value: unknown): value is Addon =>
  Predicate.hasProperty(value, "fork") && Predicate.hasProperty(value, "resize")

const SAME_USER = -1

/** Loads on first use, so that pipes work where the addon does not. */
export const loadNative: Effect.Effect<Native, SpawnFailed> = Effect.try({
  try: (): Native => {
    const require = createRequire(import.meta.url)
    const { native }: { native?: unknown } = require("node-pty")
    if (!isAddon(native)) throw new Error("it has no native calls")
    // macOS alone starts programs through this.
    const helper = join(
      dirname(require.resolve("node-pty/package.json")),
      "prebuilds",
      `darwin-${process.arch}`,
      "spawn-helper"
    )
    return {
      fork: ({ argv: [file = "", ...args], env, cwd }, { cols, rows }, onExit) => {
        const pairs = Object.entries(env).map(([name, value]) => `${name}=${value}`)
        return native.fork(file, args, pairs, cwd, cols, rows, SAME_USER, SAME_USER, true, helper, onExit)
      },
      resize: (fd, { cols, rows }) => native.resize(fd, cols, rows, 0, 0)
    }
  },
  catch: (error) =>
    new SpawnFailed({
      reason: "unsupported",
      message: `Terminals are unavailable, because node-pty did not load (${errorMessage(error).split("\n")[0]}). Run without tty, or reinstall node-pty.`
    })
})
