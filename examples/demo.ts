/** A tour on real programs. It needs only Node and a shell. */
import * as NodeRuntime from "@effect/platform-node/NodeRuntime"
import { type Event, Pause, type Reply, UnifiedExec, Until } from "@unified-exec/core"
import { NodeUnifiedExec } from "@unified-exec/pty"
import { Console, Duration, Effect, Fiber, Stream } from "effect"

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

const slowCommand = Effect.gen(function* () {
  const shell = yield* UnifiedExec
  yield* heading("A slow command, polled to its end")
  let reply = yield* Effect.tap(
    shell.exec({ cmd: 'for n in 1 2 3; do echo "step $n"; sleep 1; done', shell: "sh", wait: 300 }),
    show
  )
  while (reply.status._tag === "Running")
    reply = yield* Effect.tap(shell.poll(reply.id, { until: Until.pattern("step") }), show)
})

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

Effect.all([repl, slowCommand, pause, flood, Effect.scoped(liveEvents)]).pipe(
  Effect.provide(NodeUnifiedExec.layer()),
  NodeRuntime.runMain
)
