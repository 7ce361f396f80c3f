import * as Record from "effect/Record"
import { type InputSchema, type Json, PLACEHOLDER } from "./parameters.ts"

export type StrictInputSchema = InputSchema & { readonly additionalProperties: false }

/** An object with free keys cannot be strict. The one that we have is also read from a list. */
const VARIABLES: Json = {
  type: "array",
  items: { type: "string" },
  description: "Each is NAME=value, or NAME to unset."
}

const orNull = ({ type, enum: values, ...rest }: Json): Json => ({
  type: [type, "null"],
  ...(Array.isArray(values) && { enum: [...values, null] }),
  ...rest
})

/** Every parameter is required, and `null` leaves one out. */
export const strictSchema = ({ properties, required }: InputSchema): StrictInputSchema => {
  const given = Record.isEmptyRecord(properties) ? { [PLACEHOLDER]: { type: "boolean" } } : properties
  const strict = Record.map(given, (json, name) => {
    const closed = json["type"] === "object" ? VARIABLES : json
    return required.includes(name) ? closed : orNull(closed)
  })
  return { type: "object", properties: strict, required: Object.keys(strict), additionalProperties: false }
}
