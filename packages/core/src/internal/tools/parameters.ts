/** Tool parameters: strict in the schema that a model is shown, forgiving of how it then writes them. */
import type * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import * as Schema from "effect/Schema"
import * as SchemaAST from "effect/SchemaAST"
import type { InvalidInput } from "../../Errors.ts"
import { Signal } from "../../Request.ts"
import type { Setup } from "../../Setup.ts"
import { validator } from "../schema/validate.ts"

export type Json = Readonly<Record<string, unknown>>

export interface Parameter<S extends Schema.Top> {
  readonly schema: S
  /** Without this it is accepted, but a model is not shown it. */
  readonly json: Json | undefined
  readonly description: string | undefined
  /** Rewrites what has only one reading. `undefined` means that the parameter was left out. */
  readonly repair: (value: unknown) => unknown
  /** What other shell tools call it. Ignoring such a key would run the command elsewhere, or send nothing. */
  readonly alias?: string
  /** Only Codex's format shows it. */
  readonly isCodexOnly?: boolean
}

const parameter =
  <S extends Schema.Top>(schema: S, json: Json | undefined, repair: Parameter<S>["repair"]) =>
  (description?: string): Parameter<Schema.optionalKey<S>> => ({
    schema: Schema.optionalKey(schema),
    json,
    description,
    repair: (value) => (value === null || value === undefined || value === "" ? undefined : repair(value))
  })

const parseJson = Schema.decodeUnknownOption(Schema.fromJsonString(Schema.Unknown))

/** Models put numbers, booleans, lists and objects in quotes. */
const unquote = (value: unknown): unknown => Option.getOrElse(parseJson(value), () => value)

const stringify = (value: unknown): unknown =>
  Predicate.isNumber(value) || Predicate.isBoolean(value) ? String(value) : value

const bounds = (minimum: number, maximum: number) =>
  Schema.makeFilterGroup([Schema.isGreaterThanOrEqualTo(minimum), Schema.isLessThanOrEqualTo(maximum)])

export const text = parameter(Schema.String, { type: "string" }, stringify)

export const flag = parameter(Schema.Boolean, { type: "boolean" }, (value) =>
  Predicate.isString(value) ? unquote(value.toLowerCase()) : value
)

export const integer = (minimum: number, maximum: number = Number.MAX_SAFE_INTEGER) =>
  parameter(Schema.Int.check(bounds(minimum, maximum)), { type: "integer" }, unquote)

export const milliseconds = parameter(
  Schema.Finite.check(Schema.isGreaterThanOrEqualTo(0)),
  { type: "number" },
  unquote
)

/** For a model that fills in every parameter, and means "none" by 0. */
export const zeroIsAbsent = <S extends Schema.Top>(given: Parameter<S>): Parameter<S> => ({
  ...given,
  repair: (value) => (given.repair(value) === 0 ? undefined : given.repair(value))
})

export const texts = parameter(Schema.Array(Schema.String), { type: "array", items: { type: "string" } }, (value) => {
  const list = unquote(value)
  return (Array.isArray(list) ? list : [value]).map(stringify)
})

export const integers = parameter(Schema.Array(Schema.Int), { type: "array", items: { type: "integer" } }, (value) => {
  const list = unquote(value)
  const items: ReadonlyArray<unknown> = Array.isArray(list) ? list : Predicate.isString(list) ? list.split(",") : [list]
  return items.length === 0 ? undefined : items.map(unquote)
})

/** `NAME=value`, or a name alone to unset it. */
const assignment = (text: string): readonly [string, string | null] => {
  const at = text.indexOf("=")
  return at === -1 ? [text, null] : [text.slice(0, at), text.slice(at + 1)]
}

export const variables = parameter(Schema.Record(Schema.String, Schema.NullOr(Schema.String)), undefined, (value) => {
  const given = unquote(value)
  if (Array.isArray(given)) return given.every(Predicate.isString) ? Object.fromEntries(given.map(assignment)) : value
  return Predicate.isObject(given) ? Record.map(given, stringify) : value
})

const SIGNAL_NUMBERS: Readonly<Record<string, string>> = { 1: "HUP", 2: "INT", 3: "QUIT", 9: "KILL", 15: "TERM" }

export const signal = parameter(Signal, undefined, (value) => {
  const written = stringify(value)
  if (!Predicate.isString(written)) return value
  const name = written
    .trim()
    .toUpperCase()
    .replace(/^-?(SIG)?/, "")
  return `SIG${SIGNAL_NUMBERS[name] ?? name}`
})

/** Every turn pays for a definition, so a parameter that is seldom needed is left out of it. */
export const unlisted = <S extends Schema.Top>(given: Parameter<S>): Parameter<S> => ({ ...given, json: undefined })

/** One of Codex's own that is seldom needed. */
export const codexOnly = <S extends Schema.Top>(given: Parameter<S>): Parameter<S> => ({ ...given, isCodexOnly: true })

export const required = <S extends Schema.Top>(given: Parameter<Schema.optionalKey<S>>): Parameter<S> => ({
  ...given,
  schema: given.schema.schema,
  repair: (value) => (value === "" ? value : given.repair(value))
})

export type InputSchema = {
  readonly type: "object"
  readonly properties: Record<string, Json>
  readonly required: Array<string>
}

export interface Parameters<A> {
  readonly json: (format: Setup["format"]) => InputSchema
  readonly decode: (args: unknown) => Effect.Effect<A, InvalidInput>
  /** Names the keys that `decode` ignores, if there are any. */
  readonly ignoredIn: (args: unknown) => string | undefined
}

/** Models that were trained on Codex send these. They are about its approvals, and mean nothing here. */
const CODEX_KEYS = ["justification", "prefix_rule", "sandbox_permissions", "additional_permissions"]

const MAX_KEYS_NAMED = 5

type Fields = Readonly<Record<string, Parameter<Schema.Decoder<unknown> & Schema.Top>>>

export type Arguments<F extends Fields> = Schema.Struct<{ readonly [Name in keyof F]: F[Name]["schema"] }>["Type"]

export function parameters<const F extends Fields>(fields: F): Parameters<Arguments<F>>
export function parameters(fields: Fields): Parameters<unknown> {
  const entries = Object.entries(fields)
  const known = new Set([...CODEX_KEYS, ...entries.flatMap(([name, { alias = name }]) => [name, alias])])
  const validate = validator("arguments", Schema.Struct(Record.map(fields, ({ schema }) => schema)))
  const repair = (args: unknown): unknown =>
    Predicate.isObject(args)
      ? Record.filter(
          Record.map(fields, (field, name) => field.repair(args[name] ?? args[field.alias ?? name])),
          Predicate.isNotUndefined
        )
      : args
  return {
    json: (format) => ({
      type: "object",
      properties: Object.fromEntries(
        entries.flatMap(([name, { json, description, isCodexOnly }]) =>
          json === undefined || (isCodexOnly && format !== "codex")
            ? []
            : [[name, { ...json, ...(description !== undefined && { description }) }]]
        )
      ),
      required: entries.filter(([, { schema }]) => !SchemaAST.isOptional(schema.ast)).map(([name]) => name)
    }),
    decode: (args) => validate(repair(unquote(args) ?? {})),
    ignoredIn: (args) => {
      const given = unquote(args)
      const unknown = Predicate.isObject(given) ? Object.keys(given).filter((key) => !known.has(key)) : []
      const named = unknown.slice(0, MAX_KEYS_NAMED).map((key) => withSuggestion(key, Object.keys(fields)))
      return named.length > 0 ? `Ignored as unknown: ${named.join(", ")}.` : undefined
    }
  }
}

const withSuggestion = (key: string, names: ReadonlyArray<string>): string => {
  const letters = (name: string): string => name.toLowerCase().replaceAll(/[-_]/g, "")
  const similar = names.find((name) => key.length > 2 && letters(name).startsWith(letters(key)))
  return JSON.stringify(key.slice(0, 100)) + (similar === undefined ? "" : ` (did you mean ${similar}?)`)
}
