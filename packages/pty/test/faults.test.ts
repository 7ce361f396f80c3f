import { assert, it } from "@effect/vitest"
import { Until } from "@unified-exec/core"
import { Effect } from "effect"
import { mkdirSync, rmdirSync } from "node:fs"
import { join } from "node:path"
import { codeOf, has, hostAfter, prompt, scratch, wait, withShell } from "./support.ts"

it.live(
  "out of descriptors, a command works or gets a typed error, and the others go on",
  withShell(function* (shell) {
    const { text } = yield* shell.exec({ cmd: hostAfter("ulimit -n 128", "starved.ts"), wait })
    assert.deepStrictEqual(JSON.parse(text), {
      results: [
        "The command could not start: the host is out of file descriptors. Kill a session, and try again.",
        "ok\n"
      ],
      echoed: "alive\nalive\n",
      killed: 143,
      leaked: 0
    })
  })
)

// Root is not held to the limit on processes.
it.live.skipIf(process.getuid?.() === 0)(
  "out of processes, a command gets a typed error, and later ones work",
  withShell(function* (shell) {
    const { text } = yield* shell.exec({ cmd: hostAfter("true", "forkless.ts"), wait })
    assert.deepStrictEqual(JSON.parse(text), ["resources", "resources", "ok\n", "ok\n"])
  })
)

// A private set of terminals with room for one, which is taken. The sandbox's tests need the same namespaces.
it.live.skipIf(!has("bwrap"))(
  "out of terminals, a command gets a typed error, and pipes work",
  withShell(function* (shell) {
    const setup =
      "mount -t devpts -o max=1,ptmxmode=666 devpts /dev/pts && mount --bind /dev/pts/ptmx /dev/ptmx && exec 9</dev/ptmx"
    const { text } = yield* shell.exec({ cmd: ["unshare", "-rm", ...hostAfter(setup, "both.ts")], wait })
    assert.match(text, /^ok\n\nThe command could not start: the host is out of terminals/)
  })
)

it.live(
  "a deleted directory fails new commands there, and no running one",
  withShell(function* (shell) {
    const cwd = join(yield* scratch, "doomed")
    mkdirSync(cwd)
    const { id } = yield* shell.exec({ cmd: "read a; echo got $a", cwd, tty: true, ...prompt })
    rmdirSync(cwd)
    assert.deepInclude(yield* Effect.flip(shell.exec({ cmd: "true", cwd })), { reason: "directory" })
    assert.include((yield* shell.write(id, { input: "it\n", wait })).text, "got it")
  })
)

it.live(
  "floods starve neither a quiet session nor a deadline",
  withShell(function* (shell) {
    const floods = yield* Effect.forEach([false, true], (tty) =>
      shell.exec({ cmd: "yes", tty, wait: 250, until: Until.pattern("[xy]{50}z") })
    )
    assert.deepStrictEqual(
      floods.map(({ ended }) => ended),
      ["deadline", "deadline"]
    )
    const { id } = yield* shell.exec({ cmd: "while read a; do echo $a$a; done", tty: true, ...prompt })
    for (let n = 0; n < 20; n++)
      assert.strictEqual((yield* shell.write(id, { input: `${n}\n`, ...prompt })).text, `${n}\n${n}${n}\n`)
    assert.strictEqual(codeOf(yield* shell.exec({ cmd: "sleep 600", timeout: 50, wait })), 124)
  })
)
