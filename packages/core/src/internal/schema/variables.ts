import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"

export interface Variables {
  readonly env: Readonly<Record<string, string>>
  readonly unset?: ReadonlyArray<string>
}

/** A request's variables as a policy and a backend get them. */
export const variablesOf = (given: Readonly<Record<string, string | null>> = {}): Variables => {
  const unset = Object.keys(given).filter((name) => given[name] === null)
  return { env: Record.filter(given, Predicate.isString), ...(unset.length > 0 && { unset }) }
}
