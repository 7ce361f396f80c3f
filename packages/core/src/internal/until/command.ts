import * as Effect from "effect/Effect"
import { inputWatch } from "./input.ts"
import type { StartWatch } from "./Watch.ts"

/** Holds when a shell has finished a command that no reply has told of. */
export const watchCommand: StartWatch = ({ terminal, reported }) =>
  Effect.succeed(
    terminal && {
      inSilence: Effect.never,
      read: (end) =>
        Effect.map(terminal.display.modes, () => {
          const hasFinished = (terminal.display.shell.finished.at(-1)?.number ?? 0) > reported.commands
          return { offset: end, reason: hasFinished ? "command" : undefined }
        })
    }
  )

/** Holds when a shell's last command has failed and it has nothing more to run, so that no result is coming. */
export const watchFailure: StartWatch = (watched) =>
  Effect.sync(() => {
    const { terminal, reported } = watched
    if (terminal === undefined) return undefined
    const { shell, modes } = terminal.display
    const { read, inSilence } = inputWatch(watched, terminal)
    const hasFailed = (): boolean => {
      const last = shell.finished.at(-1)
      return last !== undefined && last.number > reported.commands && last.code !== 0 && !shell.isRunning
    }
    return {
      read: (end) => Effect.as(read(end), { offset: end }),
      inSilence: Effect.flatMap(modes, () => (hasFailed() ? Effect.as(inSilence, "failed") : Effect.never))
    }
  })
