/** The one seam between the engine and whatever runs processes. `@unified-exec/test` has its conformance suite. */
import * as Context from "effect/Context"
import type * as Deferred from "effect/Deferred"
import type * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import type { InvalidInput, SpawnFailed } from "./Errors.ts"
import type { Monitor } from "./Monitor.ts"
import type { JobSignal, Signal } from "./Request.ts"
import type { Address, Command, ProcessInfo } from "./SessionInfo.ts"
import type { Surroundings } from "./Setup.ts"
import type { ProcessExit } from "./Status.ts"

export type { ProcessExit }

export interface Size {
  readonly cols: number
  readonly rows: number
}

export type Stdio = ({ readonly _tag: "Terminal" } & Size) | { readonly _tag: "Pipe"; readonly stdin: boolean }

export interface SpawnRequest {
  readonly command: Command
  /** As `resolveDirectory` gave it. */
  readonly cwd: string
  readonly env: Readonly<Record<string, string>>
  /** Variables that the command is not to have. */
  readonly unset?: ReadonlyArray<string> | undefined
  /** Takes the place of the workspace's `env` for this command. Each client of a shared tenant has its own. */
  readonly inherited?: Workspace["env"]
  /** The same for the workspace's `attributes`. */
  readonly attributes?: ProcessAttributes | undefined
  readonly shell: string | undefined
  readonly login: boolean
  /** Asks for the environment that the user's own terminal has. A backend that has no such thing ignores it. */
  readonly profile?: boolean | undefined
  readonly stdio: Stdio
  /**
   * If the command is an interactive shell on a terminal, the backend may have it print OSC 133 marks with this secret:
   * `D;CODE;aid=SECRET-N;cwd=PATH` before its Nth prompt, and `C;aid=SECRET-N` when a command starts there. CODE is empty
   * if no command ran. In PATH, `%` and control characters are percent-encoded. Without `-N`, a recording would count too.
   */
  readonly markSecret?: string | undefined
  /** Takes stdout and stderr, in order. The chunk is only lent, so the backend may reuse its buffer. */
  readonly onOutput: (chunk: Uint8Array) => void
  /** On a pipe, takes stderr apart, so that `onOutput` gets stdout alone. A terminal has only the one stream. */
  readonly onStderr?: ((chunk: Uint8Array) => void) | undefined
}

/** The backend lost hold of a process. */
export class ProcessFault extends Schema.TaggedError<ProcessFault>()("ProcessFault", { message: Schema.String }) {}

export interface ProcessInput {
  /**
   * Completes when all the bytes are delivered, reporting each piece to `onTaken`, or when no more can be.
   * It is interruptible while the program is not reading.
   */
  readonly write: (bytes: Uint8Array, onTaken: (count: number) => void) => Effect.Effect<void>
  readonly end: Effect.Effect<void>
}

/**
 * The foreground program is blocked on the terminal, having taken all input, and its output so far has been delivered.
 * The engine believes it if a probe `settle` milliseconds later has the same `stamp`, with no output in between.
 * With a `settle` of 0 it needs no second probe.
 */
export interface InputWait {
  readonly stamp: string
  readonly settle: number
  /** The program reads keys while it waits for other things, as a dev server does. That counts only in answer to a key. */
  readonly isIncidental?: boolean
}

export interface TerminalMode {
  /** The program reads each key, not whole lines. */
  readonly isRaw: boolean
  /** A line feed arrives as a carriage return and the other way round, as zsh has it at its prompt. */
  readonly swapsLineEnds: boolean
  /** The terminal echoes what is typed. A line editor turns that off and echoes for itself. */
  readonly echoes: boolean
  readonly hasUnreadInput: boolean
}

export interface ProcessTerminal {
  readonly resize: (size: Size) => Effect.Effect<void>
  /** "working" if the program is known not to wait for input, and `undefined` if there is no telling. */
  readonly probe: Effect.Effect<InputWait | "working" | undefined>
  /** Without this, the program is taken to read whole lines, and no prompt is guessed at. */
  readonly mode?: Effect.Effect<TerminalMode> | undefined
}

/** A server that starts again on the same port has a new `socket`. */
export interface Listener extends Address {
  readonly socket: string
}

/** What a command and its descendants are doing. */
export interface Activity {
  /** In milliseconds. Of this and the bytes written to any file, only the change between two readings counts. */
  readonly cpuTime: number
  readonly bytesWritten: number
  /** The TCP addresses on which they listen. */
  readonly listening: ReadonlyArray<Listener>
  /** One that does not listen is in a timed sleep, and so will go on by itself. */
  readonly isSleeping: boolean
  /** On a pipe: one of them waits for nothing but its stdin. */
  readonly readsStdin: boolean
}

export interface Process {
  readonly pid: number
  /** Names this process and its descendants in `occupiedTrees`. */
  readonly tree: number
  /** A cheap guess at whether the command has left jobs behind. If so, the reply that tells of its exit looks at its tree. */
  readonly mayHaveJobs?: (() => boolean) | undefined
  /** Its living processes, parents first. */
  readonly members?: Effect.Effect<ReadonlyArray<ProcessInfo>> | undefined
  /** Without this, no port is found, and a command is quiet when it prints nothing. */
  readonly activity?: Effect.Effect<Activity> | undefined
  /** Done after the output that the process itself wrote has been delivered. */
  readonly exited: Deferred.Deferred<ProcessExit, ProcessFault>
  /** Done after the last output. Descendants can keep the output open long after the exit. */
  readonly closed: Deferred.Deferred<void>
  readonly input: ProcessInput | undefined
  readonly terminal: ProcessTerminal | undefined
  readonly monitor: Monitor | undefined
  /** Stops reading output until the scope closes. */
  readonly holdOutput: Effect.Effect<void, never, Scope.Scope>
  /** The same for a stderr that is taken apart. `holdOutput` leaves that flowing. */
  readonly holdStderr?: Effect.Effect<void, never, Scope.Scope> | undefined
  /** Does what Ctrl-C does, even if input is backed up. */
  readonly interrupt: Effect.Effect<void>
  /**
   * Sends `signal` to a terminal's foreground job. Its interactive shell first gets SIGURG, by which a persistent shell
   * knows to drop the rest of its line. Without this, only `interrupt` stops such a shell's command.
   */
  readonly abortJob?: ((signal: JobSignal) => Effect.Effect<void>) | undefined
  /**
   * Ends the whole tree: `signal`, `grace` milliseconds, SIGKILL. No shell in it starts another command meanwhile.
   * Gives the ids of any processes that survived.
   */
  readonly terminate: (signal: Signal, grace: number) => Effect.Effect<ReadonlyArray<number>>
}

export interface SandboxOptions {
  /** Directories that commands may write, besides the workspace, which is `cwd`, and a private `/tmp`. */
  readonly allowWrite?: ReadonlyArray<string> | undefined
  /** What commands may reach through the HTTP proxy: `example.com`, `*.example.com` or `example.com:8443`. */
  readonly allowHost?: ReadonlyArray<string> | undefined
  /** Lets commands make Unix sockets. Those that the host has when a command starts are hidden from it. */
  readonly allowUnixSockets?: boolean | undefined
}

/** What a process passes on to its children, besides variables. */
export interface ProcessAttributes {
  readonly umask: number
  readonly niceness: number
  /** Resource limits, by their names in Linux's `/proc/PID/limits`. Each is a number or "unlimited". */
  readonly limits: Readonly<Record<string, { readonly soft: string; readonly hard: string }>>
}

/** Where and how a tenant's commands run. */
export interface Workspace {
  /** Where commands run unless they say otherwise, and what a relative `cwd` is relative to. The host's by default. */
  readonly cwd?: string | undefined
  /** The variables that commands inherit, in place of the host's own. Credentials are withheld from these too. */
  readonly env?: Readonly<Record<string, string>> | undefined
  /** In place of the host's own, as far as the kernel allows. A durable client sends its own. */
  readonly attributes?: ProcessAttributes | undefined
  /** Variables of the host that commands get although they look like credentials. */
  readonly passEnv?: ReadonlyArray<string> | undefined
  /** Runs every command in a sandbox of the tenant's own. */
  readonly sandbox?: SandboxOptions | undefined
}

export interface Backend {
  /** As Node names it: "linux", "darwin", "win32". */
  readonly platform: string
  readonly surroundings?: Effect.Effect<Surroundings> | undefined
  /** The absolute directory in which a command with this `cwd` would run. */
  readonly resolveDirectory: (cwd: string | undefined) => Effect.Effect<string, SpawnFailed>
  /** Closing the scope ends the tree and releases all that the process held. */
  readonly spawn: (request: SpawnRequest) => Effect.Effect<Process, SpawnFailed, Scope.Scope>
  /** The trees that still have a living process. It may be costly, so the engine asks seldom. */
  readonly occupiedTrees: Effect.Effect<ReadonlySet<number>>
  /** The same backend for a tenant's workspace. What that leaves out stays as it is here, confinement included. */
  readonly within?: (workspace: Workspace) => Effect.Effect<Backend, InvalidInput | SpawnFailed, Scope.Scope>
}

export class ProcessBackend extends Context.Service<ProcessBackend, Backend>()("@unified-exec/core/ProcessBackend") {}
