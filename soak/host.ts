/** Starts stubborn commands without end. Each of their processes adds its id to the file that the argument names. */
import { UnifiedExec, Until } from "@unified-exec/core"
import { NodeUnifiedExec } from "@unified-exec/pty"
import { Console, Effect } from "effect"

const stay = 'echo pid=$$ >>"$0"; exec sleep 600'
const script = `trap '' TERM HUP; setsid env -i /bin/sh -c '${stay}' "$0" & head -c 1500000 /dev/zero; ${stay}`

await Effect.gen(function* () {
  const shell = yield* UnifiedExec
  yield* Console.log("ready")
  for (let count = 0; ; count++) {
    yield* shell.exec({ cmd: ["sh", "-c", script, process.argv[2] ?? ""], tty: count % 3 === 2, until: Until.idle(0) })
  }
}).pipe(Effect.provide(NodeUnifiedExec.layer({ limits: { liveSessions: 1000 } })), Effect.runPromise)
