/** What a call of a tool gives. */
import * as Schema from "effect/Schema"

/** What Codex's models read from code of the result of `exec_command` and `write_stdin`. */
export const StructuredResult = Schema.Struct({
  output: Schema.String,
  /** Once the command has exited. */
  exit_code: Schema.optionalKey(Schema.Int),
  /** While it runs. */
  session_id: Schema.optionalKey(Schema.Int),
  chunk_id: Schema.String,
  wall_time_seconds: Schema.Finite,
  original_token_count: Schema.Int
})
export type StructuredResult = typeof StructuredResult.Type

export interface ToolResult extends Partial<StructuredResult> {
  /** What the model is to read. */
  readonly text: string
  readonly isError: boolean
}
