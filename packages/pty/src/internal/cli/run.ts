import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { execCommand, writeStdin } from "@unified-exec/core/Tools"
import { createInterface } from "node:readline"
import { serviceFlags, serviceLayer, userError } from "./serviceFlags.ts"

const config = {
  cmd: Argument.String("CMD").pipe(Argument.withDescription("A shell line, in quotes")),
  tty: Flag.Boolean("tty").pipe(
    Flag.withDescription("Run on a terminal. When the command waits for input, it gets a line of our stdin"),
    Flag.withDefault(false)
  ),
  service: serviceFlags
}

export const run = Command.make("run", config, ({ cmd, tty, service }) =>
  Effect.provide(converse(cmd, tty), serviceLayer(service))
).pipe(Command.withDescription("Run one command, print the replies that a model would get, and exit with its code"))

/** Plays a model, and like one goes by the text of the replies alone. */
const converse = Effect.fnUntraced(
  function* (cmd: string, tty: boolean) {
    const nextLine = yield* Effect.cached(
      Effect.acquireRelease(
        Effect.sync(() => createInterface({ input: process.stdin })),
        (lines) => Effect.sync(() => lines.close())
      ).pipe(Effect.map((lines) => lines[Symbol.asyncIterator]()))
    )
    let reply = yield* execCommand.run({ cmd, tty })
    while (true) {
      yield* Console.log(reply)
      const [, , status = "", , ending] = reply.split("\n", 5)
      const number = Number(status.split(" ").at(-1))
      if (status.startsWith("Process exited")) return void (process.exitCode = number)
      const line =
        ending === "Wait ended: input"
          ? yield* Effect.flatMap(nextLine, (lines) => Effect.promise(() => lines.next()))
          : undefined
      reply = yield* writeStdin.run({
        session_id: number,
        ...(line && (line.done ? { eof: true } : { chars: `${line.value}\n` }))
      })
    }
  },
  Effect.scoped,
  Effect.mapError(userError)
)
