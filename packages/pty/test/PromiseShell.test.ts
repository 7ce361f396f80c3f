import { Policy, Until } from "@unified-exec/core"
import { openHost, openShell, type PromiseShell } from "@unified-exec/pty/PromiseShell"
import { assert, expect, it } from "vitest"
import { isAlive, pidsIn, prompt, ready } from "./support.ts"

it("runs a session, streams its events, and ends everything on disposal", async () => {
  const shell = await openShell()
  const events = shell.events()
  const { id, text } = await shell.exec({ cmd: "echo pid=$$; cat", tty: true, ...prompt })
  assert.strictEqual((await shell.write(id, { input: "hi\n", ...prompt })).text, "hi\nhi\n")
  assert.include((await shell.screen(id)).text, "hi\nhi")
  await shell[Symbol.asyncDispose]()
  assert.isFalse(pidsIn(text, 1).some(isAlive))
  assert.match(
    (await Array.fromAsync(events, ({ _tag }) => _tag)).join(" "),
    /^Begin (Delta )+Interaction (Delta )+End$/
  )
  await expect(shell.list()).rejects.toMatchObject({ _tag: "ServiceClosed" })
})

it("an abort kills an exec, spares a poll's session, and rejects with its reason", async () => {
  await using shell = await openShell()
  await expect(shell.exec({ cmd: "sleep 600" }, { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
    name: "TimeoutError"
  })
  assert.isEmpty(await shell.list())
  const { id } = await shell.exec({ cmd: "echo ready; read; echo kept; cat", stdin: true, ...ready })
  await expect(shell.write(id, { input: "\n", wait: 30_000 }, { signal: AbortSignal.timeout(100) })).rejects.toThrow()
  assert.strictEqual((await shell.poll(id, { until: Until.pattern("kept") })).text, "kept\n")
})

it("rejects with the tagged errors", async () => {
  await expect(openShell({ limits: { liveSessions: 0 } })).rejects.toMatchObject({ _tag: "InvalidInput" })
  await using shell = await openShell()
  await expect(shell.poll(1)).rejects.toMatchObject({ _tag: "UnknownSession", id: 1 })
  await expect(Array.fromAsync(shell.events(1))).rejects.toMatchObject({ _tag: "UnknownSession" })
})

it("serves the tools under a policy", async () => {
  await using shell = await openShell({
    policy: { decide: () => Policy.ask, approve: async ({ command }) => command === "echo yes" }
  })
  assert.lengthOf(shell.tools, 7)
  const result = await shell.callTool("exec_command", '{"cmd": "echo yes"}')
  assert.deepInclude(result, { isError: false, output: "yes\n", exit_code: 0, original_token_count: 1 })
  assert.match(result.text, /^Exit 0.*\nyes\n$/)
  assert.deepStrictEqual(await shell.callTool("exec_command", { cmd: "echo no" }), {
    isError: true,
    text: "Denied: the user did not approve this."
  })
})

it("closing withdraws a question that is still open", async () => {
  const asked = Promise.withResolvers<AbortSignal>()
  const shell = await openShell({
    policy: { decide: () => Policy.ask, approve: (_, signal) => new Promise(() => asked.resolve(signal)) }
  })
  const refused = expect(shell.exec({ cmd: "true" })).rejects.toThrow("the service closed")
  const signal = await asked.promise
  await Promise.all([shell.close(), refused])
  assert.isTrue(signal.aborted)
})

it("sends, and follows without consuming", async () => {
  await using shell = await openShell()
  const { id } = await shell.exec({ cmd: "echo ready; cat", stdin: true, ...ready })
  const idle = shell.follow(id, { from: 6 }, { signal: AbortSignal.timeout(10) })
  await expect(Array.fromAsync(idle)).rejects.toMatchObject({ name: "TimeoutError" })
  await shell.send(id, { input: "typed\n", eof: true })
  const chunks = await Array.fromAsync(shell.follow(id, { from: 1 }), ({ bytes }) => bytes)
  assert.strictEqual(Buffer.concat(chunks).toString(), "eady\ntyped\n")
  assert.strictEqual((await shell.poll(id)).text, "typed\n")
})

it("an approver, and any task in a pause, can run commands", async () => {
  const shell: PromiseShell = await openShell({
    policy: {
      decide: ({ command }) => (command === "echo risky" ? Policy.ask : Policy.allow),
      approve: async () => (await shell.exec({ cmd: "echo diff" })).text === "diff\n"
    }
  })
  await using _ = shell
  assert.strictEqual((await shell.exec({ cmd: "echo risky" })).text, "risky\n")
  assert.strictEqual((await shell.pauseDuring(() => shell.exec({ cmd: "echo inside" }))).text, "inside\n")
})

it("a host's tenants close one by one, or with the host", async () => {
  const host = await openHost({ cwd: "/usr" })
  const [ada, bob] = [await host.openTenant("ada", { cwd: "bin" }), await host.openTenant("bob")]
  const start = (shell: PromiseShell) => shell.exec({ cmd: "echo pid=$$ $PWD; echo ready; sleep 600", ...ready })
  const [first, second] = [await start(ada), await start(bob)]
  assert.match(first.text + second.text, / \/usr\/bin\n.* \/usr\n/s)
  const alive = () => pidsIn(first.text + second.text, 2).map(isAlive)
  await ada.close()
  assert.deepStrictEqual([alive(), await host.tenants()], [[false, true], ["bob"]])
  await host.close()
  assert.deepStrictEqual(alive(), [false, false])
  await expect(bob.list()).rejects.toMatchObject({ _tag: "ServiceClosed" })
  await expect(Array.fromAsync(bob.follow(second.id))).rejects.toMatchObject({ _tag: "ServiceClosed" })
  await expect(host.openTenant("eve")).rejects.toMatchObject({ _tag: "ServiceClosed" })
})

it("wake-ups that can be aborted are still made only as they are pulled", async () => {
  await using shell = await openShell()
  const start = () => shell.exec({ cmd: "read a", stdin: true, until: Until.idle(0) })
  const [first, second] = [await start(), await start()]
  await shell.send(first.id, { eof: true })
  for await (const text of shell.wakeUps({ mergeFor: 0, interval: 0 }, { signal: new AbortController().signal })) {
    assert.include(text, `Session ${first.id} exited`)
    await shell.send(second.id, { eof: true })
    await shell.awaitEnd(second.id)
    await (await shell.openPersistent()).run("true")
    break
  }
  assert.deepInclude((await shell.takeEnds())[0], { _tag: "Exited", id: second.id })
})
