import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { InvalidInput } from "../../Errors.ts"

/** Checks what a caller passed. Unknown keys are refused, because a misspelt option would silently do nothing. */
export const validator = <A>(
  subject: string,
  schema: Schema.Decoder<A>
): ((input: unknown) => Effect.Effect<A, InvalidInput>) => {
  const decode = Schema.decodeUnknownEffect(schema, { onExcessProperty: "error", reportInput: true })
  return (input) =>
    Effect.mapError(
      decode(input),
      (error) => new InvalidInput({ message: `Invalid ${subject}: ${error.message.replaceAll(/\n\s+/g, " ")}` })
    )
}
