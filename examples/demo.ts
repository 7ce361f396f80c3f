/** A tour on real programs. It needs only Node and a shell. */
import * as NodeRuntime from "@effect/platform-node/NodeRuntime"
import { type Event, Pause, type Reply, UnifiedExec, Until } from "@unified-exec/core"
import { NodeUnifiedExec } from "@unified-exec/pty"
import * as NodeRemoteShell from "@unified-exec/pty/NodeRemoteShell"
import * as NodeShellServer from "@unified-exec/pty/NodeShellServer"
import { Console, Duration, Effect, Fiber, Redacted, Stream } from "effect"

const heading = (text: string): Effect.Effect<void> => Console.log(`\n# ${text}`)

const show = ({ status, ended, wallTime, text }: Reply): Effect.Effect<void> => {
  const state = status._tag === "Running" ? "running" : `exit ${status.code}`
  return Console.log(
    `  ${state}, ended by ${ended} after ${Math.round(Duration.toMillis(wallTime))} ms: ${JSON.stringify(text)}`
  )
}

const repl = Effect.gen(function* () {
  const shell = yield* UnifiedExec
  yield* heading("A REPL on a terminal: each call returns when it wants more")
  const request = { until: Until.input, wait: "2 seconds" } as const
  const { id } = yield* Effect.tap(
    shell.exec({ cmd: [process.execPath], tty: true, env: { NODE_REPL_HISTORY: "" }, ...request }),
    show
  )
  for (const line of ["let answer = 6", "answer * 7", ".exit"]) {
    yield* show(yield* shell.write(id, { input: `${line}\n`, ...request }))
  }
})

const severalJobs = Effect.gen(function* () {
  const shell = yield* UnifiedExec
  yield* heading("Three jobs, and one wait for whichever has news")
  const jobs = ["sleep 2; exit 3", "sleep 1; echo ERROR db down; sleep 600", "sleep 600"]
  const started = yield* Effect.forEach(jobs, (cmd) => shell.exec({ cmd, wait: 250 }), { concurrency: "unbounded" })
  const ids = started.map(({ id }) => id)
  yield* shell.wakeUps({ ids, until: Until.pattern("ERROR"), interval: 0 }).pipe(
    Stream.take(2),
    Stream.runForEach((text) => Console.log(`  ${text}`))
  )
  yield* Effect.forEach(ids, (id) => shell.kill(id))
})

const survival = Effect.gen(function* () {
  yield* heading("A session that outlives its client")
  const token = Redacted.make(crypto.randomUUID())
  const host = yield* NodeShellServer.make({ listen: { host: "127.0.0.1", port: 0, tokens: [{ secret: token }] } })
  const asClient = Effect.provide(NodeRemoteShell.layer({ url: host.addresses, token, tenant: "demo" }), {
    local: true
  })

  const cmd = 'n=0; while read line; do n=$((n + 1)); echo "line $n: $line"; done'
  const type = (id: number, input: string) =>
    UnifiedExec.use((shell) => Effect.flatMap(shell.write(id, { input, until: Until.pattern("\n") }), show))
  const { id } = yield* asClient(UnifiedExec.use((shell) => shell.exec({ cmd, shell: "sh", stdin: true, wait: 250 })))
  yield* asClient(type(id, "from a second client\n"))
  yield* asClient(type(id, "and from a third\n"))
}).pipe(Effect.scoped)

const pause = Effect.gen(function* () {
  const shell = yield* UnifiedExec
  yield* heading("A wait of 500 ms, carried over a pause of 1.5 s")
  yield* Effect.forkChild(Pause.during(Effect.sleep("1.5 seconds")))
  yield* show(yield* shell.exec({ cmd: "sleep 1; echo worth waiting for", wait: 500 }))
})

const flood = Effect.gen(function* () {
  const shell = yield* UnifiedExec
  yield* heading("100 MB into a bounded reply, and a search for what it left out")
  const chatter = (bytes: number): string => `yes 'all is well' | head -c ${bytes}`
  const { id, output, omitted } = yield* shell.exec({
    cmd: `${chatter(12_000_000)}; echo FAILED; ${chatter(88_000_000)}`,
    wait: "30 seconds"
  })
  yield* Console.log(`  ${output.length} bytes kept, ${omitted} omitted`)
  const { lines } = yield* shell.readLog(id, { pattern: "FAILED" })
  yield* Effect.forEach(lines, ({ number, text }) => Console.log(`  line ${number}: ${text}`))
})

const describe = (event: Event): string => {
  switch (event._tag) {
    case "Begin":
      return JSON.stringify(event.command)
    case "Delta":
      return `at ${event.offset}: ${JSON.stringify(new TextDecoder().decode(event.bytes))}`
    case "Interaction":
      return JSON.stringify(event.input)
    case "End":
      return `code ${event.outcome.code}`
  }
}

const liveEvents = Effect.gen(function* () {
  const shell = yield* UnifiedExec
  yield* heading("Live events")
  const printing = yield* (yield* shell.events()).pipe(
    Stream.filter(({ callId }) => callId === "greeting"),
    Stream.takeUntil(({ _tag }) => _tag === "End"),
    Stream.runForEach((event) => Console.log(`  ${event._tag} ${describe(event)}`)),
    Effect.forkChild
  )
  const cmd = "echo 'Name?'; read name; echo \"Hello, $name\""
  const { id } = yield* shell.exec({ cmd, shell: "sh", stdin: true, until: Until.pattern("Name"), callId: "greeting" })
  yield* shell.write(id, { input: "world\n", callId: "greeting" })
  yield* Fiber.join(printing)
})

Effect.all([repl, severalJobs, survival, pause, flood, Effect.scoped(liveEvents)]).pipe(
  Effect.provide(NodeUnifiedExec.layer()),
  NodeRuntime.runMain
)
