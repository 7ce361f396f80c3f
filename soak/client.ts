/** An agent on a remote host that works until it is killed. It writes down each reply, and first ends what the last one left. */
import { type Reply, UnifiedExec, Until } from "@unified-exec/core"
import * as NodeRemoteShell from "@unified-exec/pty/NodeRemoteShell"
import { Effect } from "effect"
import { appendFileSync } from "node:fs"
import { join } from "node:path"

export interface Entry {
  readonly client: string
  readonly round: string
  readonly text: string
  /** The input of a write that has returned. */
  readonly typed?: string | undefined
}

const [socket, cwd = "", mode] = process.argv.slice(2)
const wait = 30_000

/** A process id would come round again within a long run. */
const client = crypto.randomUUID()

const record = (round: string, { text }: Reply, typed?: string): void =>
  appendFileSync(join(cwd, "journal"), `${JSON.stringify({ client, round, text, typed })}\n`)

const finish = Effect.fnUntraced(function* (id: number, round: string) {
  const shell = yield* UnifiedExec
  yield* Effect.catchTag(shell.send(id, { eof: true }), ["SessionFinished", "InvalidInput"], () => Effect.void)
  record(round, yield* shell.poll(id, { wait }))
})

await Effect.gen(function* () {
  const shell = yield* UnifiedExec
  for (const { id, command, status, unreadBytes } of yield* shell.list) {
    const [, round] = /^round=(\S+);/.exec(String(command)) ?? []
    if (round !== undefined && (status._tag === "Running" || unreadBytes > 0)) yield* finish(id, round)
  }
  if (mode === "last") return
  for (let count = 0; ; count++) {
    const round = `${client}-${count}`
    const cmd = `round=${round}; echo >>ran-$round; { seq ${1 + ((count * 7919) % 20_000)}; cat; } | tee printed-$round`
    const first = yield* shell.exec({ cmd, stdin: true, until: Until.idle(0) })
    record(round, first)
    for (let line = 0; line < 8; line++) {
      const input = `typed ${line}\n`
      record(round, yield* shell.write(first.id, { input, until: Until.idle(line % 3) }), input)
    }
    yield* finish(first.id, round)
  }
}).pipe(Effect.provide(NodeRemoteShell.layer({ socket, cwd, tenant: cwd, patience: wait })), Effect.runPromise)
