import * as Schema from "effect/Schema"

/** Raw output, as `follow` gives it. If `offset` is past the end of the last chunk, the bytes between were dropped. */
export const OutputChunk = Schema.Struct({ offset: Schema.Int, bytes: Schema.Uint8Array })
export type OutputChunk = typeof OutputChunk.Type
