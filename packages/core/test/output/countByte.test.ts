import { assert } from "@effect/vitest"
import { Effect, Schema } from "effect"
import { countByte } from "../../src/internal/output/countByte.ts"
import { between, property } from "../support.ts"

property(
  "counts a byte at any alignment and length",
  {
    offset: between(0, 9),
    length: Schema.Literals([0, 3, 70, 1023, 1100, 65_536, 140_001]),
    period: between(1, 300),
    wanted: Schema.Literals([10, 27, 0, 255])
  },
  ({ offset, length, period, wanted }) =>
    Effect.sync(() => {
      const all = Uint8Array.from({ length }, (_, index) => (index % period === 0 ? wanted : (index * 7) % 256))
      const sample = all.subarray(offset)
      assert.strictEqual(countByte(sample, wanted), sample.filter((byte) => byte === wanted).length)
    }),
  100
)
