/** Shows a session on the person's terminal, and passes their keys. */
import * as NodeStream from "@effect/platform-node-shared/NodeStream"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { InvalidInput } from "@unified-exec/core/Errors"
import type { SessionInfo } from "@unified-exec/core/SessionInfo"
import type { SendError, SessionError, Shell } from "@unified-exec/core/Shell"
import { spawnSync } from "node:child_process"
import { writeSync } from "node:fs"
import { attempt } from "../os/errors.ts"

export const DETACH_KEY = "Ctrl+]"
const DETACH_BYTE = 0x1d
const CTRL_C = 0x03

const MAX_CELLS = 1000

/**
 * Undoes what a program may have turned on: the alternate screen, the mouse, focus reports, pastes, other keyboards,
 * and whatever a soft reset covers. Leaving the alternate screen moves the cursor to where it was saved.
 */
const RESTORE =
  "\x18\x1b7\x1b[?1049l\x1b[?1000;1002;1003;1004;1006;2004l\x1b[<u\x1b[>4m\x1b[!p\x1b[?7h\x1b[?25h\x1b[0m\r\n\x1b[J"

/** Gives a sentence on how it ended. */
export const attachTo = Effect.fnUntraced(function* (
  shell: Shell,
  { id, tty }: SessionInfo,
  { readOnly }: { readonly readOnly: boolean }
): Effect.fn.Return<string, SendError, Scope.Scope> {
  const ended = Effect.map(shell.awaitEnd(id), ({ outcome }) => `Session ${id} has exited with code ${outcome.code}.`)
  if (!tty) {
    yield* Console.error(`Session ${id} is on a pipe, so this only shows its output. Ctrl+C detaches.`)
    yield* show(Stream.map(shell.follow(id), ({ bytes }) => bytes))
    return yield* ended
  }
  if (!process.stdin.isTTY || !process.stdout.isTTY)
    return yield* new InvalidInput({ message: "attach needs a terminal." })

  const hint = `${readOnly ? "Watching" : "Attached to"} session ${id}. ${DETACH_KEY} detaches.`
  yield* takeOverTerminal(hint)
  if (!readOnly) yield* fitSession(shell, id)

  const type = Effect.fnUntraced(function* (keys: Uint8Array) {
    const stop = keys.findIndex((key) => key === DETACH_BYTE || (readOnly && key === CTRL_C))
    const input = stop === -1 ? keys : keys.subarray(0, stop)
    // After the exit, the last of the output is still on its way.
    if (!readOnly)
      yield* Effect.catchTag(shell.send(id, { input, private: true }), "SessionFinished", () => Effect.void)
    return stop === -1
  })
  const typing = Stream.runForEachWhile(
    Stream.orDie(NodeStream.fromReadable({ evaluate: () => process.stdin, closeOnDone: false })),
    type
  )
  const screen = Stream.map(shell.attach(id), (bytes, index) =>
    index === 0 ? Buffer.concat([bytes, Buffer.from(banner(hint))]) : bytes
  )
  return yield* Effect.raceFirst(
    Effect.andThen(show(screen), ended),
    Effect.as(typing, `Detached. Session ${id} runs on.`)
  )
}, Effect.scoped)

const show = (chunks: Stream.Stream<Uint8Array, SessionError>): Effect.Effect<void, SessionError> =>
  Stream.runForEach(chunks, (bytes) =>
    Effect.callback<void>((resume) => void process.stdout.write(bytes, () => resume(Effect.void)))
  )

/** At the right of the top row, until the program draws over it or scrolls. */
const banner = (hint: string): string =>
  `\x1b7\x1b[1;${Math.max(1, process.stdout.columns - hint.length)}H\x1b[0;7m${hint.slice(0, process.stdout.columns - 1)}\x1b8`

/** The terminal is restored when the scope closes, and also if the process exits without closing it. */
const takeOverTerminal = (title: string): Effect.Effect<unknown, never, Scope.Scope> => {
  const restore = (): void => {
    attempt(() => writeSync(process.stdout.fd, `${RESTORE}\x1b[23;0t`))
    attempt(() => process.stdin.setRawMode(false).destroy())
  }
  const onSignal = (): void => void process.kill(process.pid, "SIGTERM")
  return Effect.acquireRelease(
    Effect.sync(() => {
      process.stdin.setRawMode(true)
      // Node's raw mode still adds a carriage return to each line feed, which programs use to move straight down.
      spawnSync("stty", ["-opost"], { stdio: ["inherit", "ignore", "ignore"] })
      // What was on the screen goes into the scrollback, and the title is kept for later.
      process.stdout.write(`${"\n".repeat(process.stdout.rows)}\x1b[22;0t\x1b]0;${title}\x07`)
      process.on("exit", restore).on("SIGHUP", onSignal).on("SIGQUIT", onSignal)
    }),
    () =>
      Effect.sync(() => {
        process.off("exit", restore)
        restore()
      })
  )
}

/** A program draws for one size. It gets the person's while they are attached, and the agent's again afterwards. */
const fitSession = Effect.fnUntraced(function* (shell: Shell, id: number) {
  const { cols, rows } = yield* shell.screen(id)
  const fit = Effect.suspend(() =>
    Effect.ignore(
      shell.resize(id, {
        cols: Math.min(MAX_CELLS, process.stdout.columns),
        rows: Math.min(MAX_CELLS, process.stdout.rows)
      })
    )
  )
  yield* Effect.acquireRelease(fit, () => Effect.ignore(Effect.timeout(shell.resize(id, { cols, rows }), "1 second")))
  const resized = Effect.callback<void>((resume) => {
    const onResize = (): void => resume(Effect.void)
    process.stdout.once("resize", onResize)
    return Effect.sync(() => process.stdout.off("resize", onResize))
  })
  yield* Effect.forkScoped(Effect.forever(Effect.andThen(resized, Effect.forkChild(fit))))
})
