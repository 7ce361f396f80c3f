import * as Schema from "effect/Schema"

/** A terminal as it looks now. The cursor's row and column count from 1. */
export const Screen = Schema.Struct({
  text: Schema.String,
  cursor: Schema.Struct({ row: Schema.Int, col: Schema.Int }),
  cols: Schema.Int,
  rows: Schema.Int,
  /** A full-screen program has switched to the alternate screen. */
  alternate: Schema.Boolean
})
export type Screen = typeof Screen.Type
