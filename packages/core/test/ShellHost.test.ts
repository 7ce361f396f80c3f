import { assert, it } from "@effect/vitest"
import { Pause, Policy, ProcessBackend, ShellHost, UnifiedExec } from "@unified-exec/core"
import { ScriptedBackend, TestShell } from "@unified-exec/test"
import { Effect, Exit, Fiber, Layer, Random, Scope, Stream, Struct } from "effect"
import { at, codeOf, forever, now, steps } from "./support.ts"

const scripts = {
  hi: steps("hi"),
  endless: steps(forever),
  stubborn: (self) => Effect.andThen(self.trapSignals, Effect.never),
  unread: steps(300, "x".repeat(40_000), forever),
  pwd: ({ emit, request }) => emit(request.cwd)
} satisfies ScriptedBackend.Scripts

const onHost =
  <Y extends Effect.Effect<unknown, unknown, ShellHost | Scope.Scope>>(
    body: (host: ShellHost["Service"]) => Generator<Y, void, never>,
    options?: TestShell.Options
  ) =>
  () =>
    ShellHost.use((host) => Effect.gen(() => body(host))).pipe(
      Effect.scoped,
      Effect.provide(TestShell.layerHost(scripts, options)),
      Random.withSeed(7),
      TestShell.run
    )

const endless = { cmd: "endless", stdin: true, wait: 250 }

it.effect(
  "a tenant cannot see, read, type into or kill another's sessions",
  onHost(function* (host) {
    const [{ shell: ada }, { shell: bob }] = [yield* host.open("ada"), yield* host.open("bob")]
    const events = yield* bob.events()
    const { id } = yield* ada.exec(endless)
    assert.isEmpty(yield* bob.list)
    const calls: ReadonlyArray<Effect.Effect<unknown, { _tag: string }, Scope.Scope>> = [
      bob.poll(id),
      bob.send(id, { input: "x" }),
      bob.readLog(id),
      Stream.runDrain(bob.follow(id)),
      bob.events(id),
      bob.kill(id)
    ]
    for (const call of calls) assert.strictEqual((yield* Effect.flip(Effect.asVoid(call)))._tag, "UnknownSession")
    const own = yield* bob.exec({ cmd: "hi" })
    assert.deepStrictEqual((yield* Stream.runCollect(Stream.take(events, 1)))[0]?.id, own.id)
  })
)

it.effect(
  "one tenant's open approval does not hold another's command",
  onHost(function* (host) {
    const policy = { decide: () => Policy.ask, approve: () => Effect.delay(Effect.succeed(true), 60_000) }
    const [{ shell: ada }, { shell: bob }] = [yield* host.open("ada", { policy }), yield* host.open("bob")]
    const asking = yield* at(0, ada.exec({ cmd: "hi" }))
    assert.deepStrictEqual([(yield* bob.exec({ cmd: "hi" })).text, yield* now], ["hi", 0])
    assert.deepStrictEqual([(yield* Fiber.join(asking)).text, yield* now], ["hi", 60_000])
  })
)

it.effect(
  "being inside one tenant's pause does not get past another's",
  onHost(function* (host) {
    const [ada, bob] = [yield* host.open("ada"), yield* host.open("bob")]
    yield* at(0, Effect.provideService(Pause.during(Effect.sleep(1000)), Pause, bob.pause))
    yield* Effect.provideService(Pause.during(bob.shell.exec(endless)), Pause, ada.pause)
    assert.strictEqual(yield* now, 1250)
  })
)

it.effect(
  "closing a tenant ends only its processes, and frees its name",
  onHost(function* (host) {
    const scope = yield* Scope.make()
    const [{ shell: ada }, { shell: bob }] = [yield* Scope.provide(host.open("ada"), scope), yield* host.open("bob")]
    const [first, second] = [yield* ada.exec(endless), yield* bob.exec(endless)]
    assert.include((yield* Effect.flip(host.open("ada"))).message, '"ada" is open already')
    assert.deepStrictEqual(yield* host.tenants, ["ada", "bob"])
    const poll = yield* at(0, ada.poll(first.id))
    yield* Scope.close(scope, Exit.void)
    assert.deepStrictEqual([codeOf(yield* Fiber.join(poll)), codeOf(yield* bob.poll(second.id))], [143, "running"])
    assert.strictEqual((yield* Effect.flip(ada.exec(endless)))._tag, "ServiceClosed")
    assert.isEmpty(yield* (yield* host.open("ada")).shell.list)
  })
)

it.effect("closing the host waits for a tenant that is already closing", () =>
  Effect.gen(function* () {
    const outer = yield* Effect.scope
    yield* Effect.gen(function* () {
      const scope = yield* Scope.make()
      const { shell } = yield* ShellHost.use((host) => Scope.provide(host.open("ada"), scope))
      yield* shell.exec({ cmd: "stubborn", wait: 250 })
      yield* Effect.forkIn(Scope.close(scope, Exit.void), outer, { startImmediately: true })
    }).pipe(Effect.provide(TestShell.layerHost(scripts)))
    assert.strictEqual(yield* now, 1250)
  }).pipe(TestShell.run)
)

it.effect(
  "a tenant whose unread output fills the memory is refused, and no other",
  onHost(
    function* (host) {
      const [{ shell: ada }, { shell: bob }] = [yield* host.open("ada"), yield* host.open("bob")]
      yield* Effect.andThen(ada.exec({ cmd: "unread", wait: 250 }), Effect.sleep(100))
      assert.deepInclude(yield* Effect.flip(ada.exec({ cmd: "hi" })), { of: "memory" })
      assert.strictEqual((yield* bob.exec({ cmd: "hi" })).text, "hi")
    },
    { limits: { memoryBytes: 30_000 }, logStore: Layer.empty }
  )
)

it.effect("closing the host ends every tenant", () =>
  Effect.gen(function* () {
    const outer = yield* Effect.scope
    const { host, poll } = yield* Effect.gen(function* () {
      const service = yield* ShellHost
      const { shell } = yield* Scope.provide(service.open("ada"), outer)
      const { id } = yield* shell.exec(endless)
      return { host: service, poll: yield* Effect.forkIn(shell.poll(id), outer, { startImmediately: true }) }
    }).pipe(Effect.provide(TestShell.layerHost(scripts)))
    assert.strictEqual(codeOf(yield* Fiber.join(poll)), 143)
    assert.strictEqual((yield* Effect.flip(host.open("bob")))._tag, "ServiceClosed")
  }).pipe(TestShell.run)
)

it.effect(
  "each has its own directory and limits, within the host's total",
  onHost(
    function* (host) {
      const { shell: ada } = yield* host.open("ada", { cwd: "/srv/ada", limits: { liveSessions: 1 } })
      const { shell: bob } = yield* host.open("bob")
      assert.strictEqual((yield* ada.exec({ cmd: "pwd", cwd: "app" })).text, "/srv/ada/app")
      assert.strictEqual((yield* bob.exec({ cmd: "pwd" })).text, "/")
      const { id } = yield* ada.exec(endless)
      assert.deepInclude(yield* Effect.flip(ada.exec(endless)), { of: "live", limit: 1 })
      yield* bob.exec(endless)
      assert.deepInclude(yield* Effect.flip(bob.exec(endless)), { of: "host", limit: 2 })
      yield* ada.kill(id)
      assert.strictEqual(codeOf(yield* bob.exec(endless)), "running")
    },
    { limits: { totalLiveSessions: 2 } }
  )
)

it.effect(
  "a tenant cannot set a total, and one that fails to open takes no name",
  onHost(function* (host) {
    const limits = { liveSessions: 1, memoryBytes: 1e12 }
    assert.include((yield* Effect.flip(host.open("ada", { limits }))).message, "memoryBytes is a total for the host")
    assert.include((yield* Effect.flip(host.open(""))).message, "name")
    const misplaced = { cwd: "/", log: false }
    assert.include((yield* Effect.flip(host.open("ada", misplaced))).message, "log")
    assert.isEmpty(yield* host.tenants)
  })
)

it.effect("the host's policy applies as well as the tenant's", () =>
  onHost(function* () {
    const tenant = ShellHost.layerTenant("ada", { policy: { decide: () => Policy.allow } })
    const error = yield* UnifiedExec.use((shell) => Effect.flip(shell.exec({ cmd: "hi" }))).pipe(
      Effect.provide(Layer.provideMerge(tenant, Policy.layer({ decide: () => Policy.allow })))
    )
    assert.strictEqual(error.message, "Denied: not on this host")
  })().pipe(Effect.provide(Policy.layer({ decide: () => Policy.deny("not on this host") })))
)

it.effect("a backend that cannot confine refuses a tenant that asks for a sandbox", () => {
  const plain = Layer.effect(ProcessBackend, ProcessBackend.useSync(Struct.omit(["within"])))
  return ShellHost.use((host) => Effect.flip(host.open("ada", { sandbox: {} }))).pipe(
    Effect.map(({ message }) => assert.include(message, "its own sandbox")),
    Effect.provide(ShellHost.layer().pipe(Layer.provide(plain), Layer.provide(ScriptedBackend.layer(scripts))))
  )
})
