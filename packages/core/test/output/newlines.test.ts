import { assert } from "@effect/vitest"
import { Effect, Schema } from "effect"
import { countNewlines } from "../../src/internal/output/newlines.ts"
import { between, property } from "../support.ts"

property(
  "counts line feeds at any alignment and length",
  { offset: between(0, 9), length: Schema.Literals([0, 3, 70, 1023, 1100, 65_536, 140_001]), period: between(1, 300) },
  ({ offset, length, period }) =>
    Effect.sync(() => {
      const all = Uint8Array.from({ length }, (_, index) => (index % period === 0 ? 10 : (index * 7) % 256))
      const sample = all.subarray(offset)
      assert.strictEqual(countNewlines(sample), sample.filter((byte) => byte === 10).length)
    }),
  100
)
