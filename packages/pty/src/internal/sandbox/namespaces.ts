/**
 * The namespaces that all of a service's commands share, so that one can reach and signal what another started.
 *
 * An outer bubblewrap owns the network and the file system. An inner one owns the process ids; it has a user namespace
 * of its own because a command's bubblewrap must be able to step into that, after `nsenter` has joined the outer one.
 */
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { SpawnFailed } from "@unified-exec/core/Errors"
import type { ChildProcess } from "node:child_process"
import { helperEnvironment, isRunning, startChild, stop } from "../children.ts"
import { readProc } from "../linux/proc.ts"
import { bind } from "./mounts.ts"
import { type Programs, sandboxFailure } from "./requirements.ts"

const SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/nix/store"]

export interface Namespaces {
  /** Runs the program that follows it in the sandbox's network. */
  readonly enterNetwork: ReadonlyArray<string>
  /** The same, and in its file system too. */
  readonly enter: ReadonlyArray<string>
  /** `/proc/PID/ns` of the sandbox's first process. */
  readonly inner: string
  /** The sandbox's file system, as the host reaches it. */
  readonly root: string
  readonly isAlive: () => boolean
}

export const holdNamespaces = Effect.fnUntraced(function* (
  { bwrap, nsenter, env }: Programs,
  writable: ReadonlyArray<string>,
  seccompPath: string
): Effect.fn.Return<Namespaces, SpawnFailed, Scope.Scope> {
  const outer = [
    ["--unshare-user", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--die-with-parent"],
    [...bind("--ro-bind", "/"), ...bind("--dev-bind", "/dev"), ...bind("--bind", "/proc")],
    ["--tmpfs", "/tmp", "--tmpfs", "/dev/shm", "--tmpfs", "/run"],
    writable.flatMap((directory) => bind("--bind", directory)),
    ["--remount-ro", "/run"]
  ].flat()
  // Commands can look at and into the first process, so it has no right that they lack.
  const inner = [
    ["--unshare-user", "--unshare-pid", "--as-pid-1", "--die-with-parent"],
    ["--cap-drop", "ALL", "--seccomp", "3", "--clearenv"],
    SYSTEM.flatMap((path) => bind("--ro-bind-try", path))
  ].flat()
  // It reaps orphans by ignoring SIGCHLD, echoes to say that it is ready, and ends with its input, as do all inside.
  const first = [env, "--ignore-signal=CHLD", "cat"]

  const { child, pid, ready, ended } = yield* Effect.acquireRelease(
    startChild(
      "/bin/sh",
      ["-c", `exec "$@" 3<${seccompPath}`, "sh", bwrap, ...outer, "--", bwrap, ...inner, "--", ...first],
      { stdio: ["pipe", "pipe", "pipe"], env: helperEnvironment(), cwd: "/", detached: true },
      (started) => ({ ...started, ...observe(started.child) })
    ),
    (held) => stop(held.child)
  )
  if (!(yield* Effect.promise(() => ready))) {
    return yield* sandboxFailure(
      `${(yield* Effect.promise(() => ended)).trim()}\nIt needs bubblewrap 0.8, coreutils 8.31, and user namespaces that this user may create.`
    )
  }

  const outerPid = onlyChild(pid)
  const join = (...names: ReadonlyArray<readonly [flag: string, file: string]>): ReadonlyArray<string> => [
    nsenter,
    "--preserve-credentials",
    ...names.map(([flag, file]) => `--${flag}=/proc/${outerPid}/ns/${file}`),
    "--"
  ]
  return {
    enterNetwork: join(["user", "user"], ["net", "net"]),
    enter: join(["user", "user"], ["net", "net"], ["ipc", "ipc"], ["uts", "uts"], ["mount", "mnt"]),
    inner: `/proc/${onlyChild(outerPid)}/ns`,
    root: `/proc/${outerPid}/root`,
    isAlive: () => isRunning(child)
  }
})

/** `ended` gives what it complained of. */
const observe = (child: ChildProcess): { readonly ready: Promise<boolean>; readonly ended: Promise<string> } => {
  let complaint = ""
  child.stderr?.setEncoding("utf8").on("data", (text: string) => (complaint += text))
  child.stdin?.on("error", () => {}).write("\n")
  const ended = new Promise<string>((resolve) => child.on("close", () => resolve(complaint)))
  const echoed = new Promise<boolean>((resolve) => child.stdout?.on("data", () => resolve(true)))
  return { ended, ready: Promise.race([echoed, ended.then(() => false)]) }
}

const onlyChild = (pid: number): number => parseInt(readProc(`${pid}/task/${pid}/children`))
