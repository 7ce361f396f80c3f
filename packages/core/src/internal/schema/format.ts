import type * as Effect from "effect/Effect"
import type { InvalidInput } from "../../Errors.ts"
import { ToolFormat } from "../../Setup.ts"
import { validator } from "./validate.ts"

const validate = validator("format", ToolFormat)

export const resolveFormat = (format: ToolFormat = "compact"): Effect.Effect<ToolFormat, InvalidInput> =>
  validate(format)
