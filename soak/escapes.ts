/** Floods of generated escape sequences, under caps on time, stalls and memory. */
import { openShell } from "@unified-exec/pty/PromiseShell"
import { Clock, Effect, Random } from "effect"
import assert from "node:assert/strict"
import { rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { useEveryWay } from "../bench/support/everyWay.ts"
import { longestStall } from "../bench/support/stats.ts"
import type { Trial } from "./trials.ts"

const FLOOD_BYTES = 200_000
/** For one flood. V8 keeps pages that it has freed, so what lasts is judged by the heap, at the end of the trial. */
const CAPS = { seconds: 30, stall: 250, residentMiB: 256 }

const COUNTS = ["", "1", "2", "7", "120", "999", "65535", "2000000000", "3;9", "999;999"]
const CONTROLS = "ABCDEFGHIJKLMPSTXZ@`abcdefghlmnrstu".split("")
const MODES = ["1", "6", "7", "25", "45", "47", "1047", "1049", "2004"]
const ESCAPES = ["c", "7", "8", "D", "E", "M", "H", "#8", "(0", "[", "]0;", "]8;;x", "]11;?", "P", "\\"]
const TEXT = [
  "x",
  "word ",
  "x".repeat(130),
  "日",
  "🚀",
  "\u0301",
  "\u200d",
  "\t",
  "\r",
  "\n",
  "\b",
  "\x07",
  "\0",
  "\u009b",
  " ".repeat(119)
]

const oneOf = <A>(items: ReadonlyArray<A>): Effect.Effect<A | undefined> =>
  Effect.map(Random.nextIntBetween(0, items.length - 1), (index) => items[index])

const token = Effect.gen(function* () {
  const kind = yield* Random.next
  if (kind < 0.4) return `\x1b[${yield* oneOf(COUNTS)}${yield* oneOf(CONTROLS)}`
  if (kind < 0.5) return `\x1b[?${yield* oneOf(MODES)}${yield* oneOf(["h", "l"])}`
  return kind < 0.6 ? `\x1b${yield* oneOf(ESCAPES)}` : `${yield* oneOf(TEXT)}`
})

const tokens = (most: number): Effect.Effect<string> =>
  Effect.flatMap(Random.nextIntBetween(1, most), (count) =>
    Effect.map(Effect.replicateEffect(token, count), (parts) => parts.join(""))
  )

export const escapes: Trial = ({ count, seconds, seed }) =>
  Effect.gen(function* () {
    const end = (yield* Clock.currentTimeMillis) + seconds * 1000
    const path = yield* Effect.acquireRelease(Effect.succeed(join(tmpdir(), "flood")), (file) =>
      Effect.sync(() => rmSync(file, { force: true }))
    )
    const worst = { seconds: 0, stall: 0, residentMiB: 0 }
    const shell = yield* Effect.acquireRelease(
      Effect.promise(() => openShell()),
      (opened) => Effect.promise(() => opened.close())
    )
    // With the echo on, the terminal's answers would be output too.
    const cmd = `stty -echo 2>/dev/null; cat '${path}'`

    let floods = 0
    for (; floods < count && (yield* Clock.currentTimeMillis) < end; floods++) {
      const [start, unit] = [yield* tokens(4), yield* tokens(5)]
      writeFileSync(path, start + unit.repeat(Math.ceil(FLOOD_BYTES / Buffer.byteLength(unit))))
      const before = process.memoryUsage.rss()
      const began = performance.now()
      const stall = yield* Effect.promise(() => longestStall(() => useEveryWay(shell, cmd)))
      worst.stall = Math.max(worst.stall, Math.round(stall))
      worst.seconds = Math.max(worst.seconds, Math.round(performance.now() - began) / 1000)
      worst.residentMiB = Math.max(worst.residentMiB, Math.round((process.memoryUsage.rss() - before) / 2 ** 20))
      const isWithinCaps =
        worst.seconds <= CAPS.seconds && worst.stall <= CAPS.stall && worst.residentMiB <= CAPS.residentMiB
      assert.ok(isWithinCaps, JSON.stringify({ start, unit, worst }))
    }
    return `${floods} floods; at worst ${worst.seconds} s, a stall of ${worst.stall} ms and ${worst.residentMiB} MiB more resident memory`
  }).pipe(Effect.scoped, Random.withSeed(seed))
