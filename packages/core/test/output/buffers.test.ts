import { assert, describe, it } from "@effect/vitest"
import { Schedules } from "@unified-exec/test"
import { Arbitrary, Bytes, Schema } from "effect"
import { countNewlines } from "../../src/internal/log/newlines.ts"
import { Framer } from "../../src/internal/output/Framer.ts"
import { HeadTail, render } from "../../src/internal/output/HeadTail.ts"
import { between, bytes, seeded, text } from "../support.ts"

const filled = (capacity: number, ...chunks: Array<string | Uint8Array>) => {
  const buffer = new HeadTail(capacity)
  for (const chunk of chunks) buffer.append(typeof chunk === "string" ? bytes(chunk) : chunk)
  return buffer
}
const shown = (buffer: HeadTail) => text(render(buffer.excerpt()))

describe("HeadTail", () => {
  it("keeps all that fits", () => assert.strictEqual(shown(filled(10, "01234", "56789")), "0123456789"))

  it("gives the head half of the capacity, rounded down", () =>
    assert.strictEqual(shown(filled(9, "0123456789ab")), "0123\n... 3 bytes omitted ...\n789ab"))

  it("four drains through a 10-byte capacity equal one continuous write", () => {
    const reply = filled(10)
    for (const chunk of ["0123", "456789", "abcdefg", "hij"]) reply.merge(filled(10, chunk))
    assert.strictEqual(shown(reply), "01234\n... 10 bytes omitted ...\nfghij")
  })

  it("an omission made before the drain survives it", () => {
    const reply = filled(10, "AB")
    reply.merge(filled(10, "01234", "x".repeat(9000), "56789"))
    assert.strictEqual(shown(reply), "AB012\n... 9002 bytes omitted ...\n56789")
  })

  it.prop(
    "merging is the same as writing",
    { capacity: between(8, 3000), drains: Arbitrary.array(Arbitrary.array(Arbitrary.schema(between(0, 4000)))) },
    ({ capacity, drains }) => {
      let next = 0
      const chunks = drains.map((sizes) => sizes.map((size) => Uint8Array.from({ length: size }, () => next++ % 251)))
      const merged = filled(capacity)
      for (const drain of chunks) merged.merge(filled(capacity, ...drain))
      const all = Bytes.concat(chunks.flat())
      const { head, omitted, tail } = merged.excerpt()
      assert.strictEqual(omitted, Math.max(0, all.length - capacity))
      assert.isTrue(Bytes.Equivalence(head, all.subarray(0, head.length)))
      assert.isTrue(Bytes.Equivalence(tail, all.subarray(head.length + omitted)))
    },
    seeded(200)
  )
})

describe("Framer", () => {
  it.prop(
    "frames are bounded, in order, and end between characters",
    { size: between(4, 12), chunks: Arbitrary.array(Schedules.bytes), skipped: between(0, 3) },
    ({ size, chunks, skipped }) => {
      const framer = new Framer(size, Infinity)
      chunks.slice(0, skipped).forEach((chunk) => framer.skip(chunk))
      const frames = [...chunks.slice(skipped).flatMap((chunk) => framer.frames(chunk)), ...framer.flush()]
      const rest = Bytes.concat(chunks).subarray(frames[0]?.offset ?? Infinity)
      assert.deepStrictEqual(Bytes.concat(frames.map((frame) => frame.bytes)), rest)
      assert.strictEqual(frames.map((frame) => text(frame.bytes)).join(""), text(rest))
      assert.isTrue(frames.every((frame) => frame.bytes.length > 0 && frame.bytes.length <= size))
      assert.isAtLeast(rest.length, Bytes.concat(chunks.slice(skipped)).length)
    },
    seeded(300)
  )
})

it.prop(
  "counts line feeds at any alignment and length",
  { offset: between(0, 9), length: Schema.Literals([0, 70, 1023, 1100, 65_536, 140_001]), period: between(1, 300) },
  ({ offset, length, period }) => {
    const sample = Uint8Array.from({ length }, (_, index) => (index % period === 0 ? 10 : (index * 7) % 256)).subarray(
      offset
    )
    assert.strictEqual(countNewlines(sample), sample.filter((byte) => byte === 10).length)
  },
  seeded(200)
)
