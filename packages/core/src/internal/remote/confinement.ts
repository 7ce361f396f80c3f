/** A client never gets less confinement than it asked for, nor less than its host has. Paths here are real and absolute. */
import type { Workspace } from "../../ProcessBackend.ts"

const isInside = (path: string, root: string): boolean => `${path}/`.startsWith(root.replace(/\/?$/, "/"))

/** What `given` allows that `limit` does not, in a few words. */
export const excessOf = (given: Workspace, limit: Workspace): string | undefined => {
  const variable = given.passEnv?.find((name) => !limit.passEnv?.includes(name))
  if (variable !== undefined) return `the variable ${variable}`
  if (limit.sandbox === undefined) return undefined
  if (given.sandbox === undefined) return "commands outside a sandbox"

  const { allowWrite = [], allowHost = [], allowUnixSockets = false } = limit.sandbox
  const roots = [...(limit.cwd === undefined ? [] : [limit.cwd]), ...allowWrite]
  const written = [...(given.cwd === undefined ? [] : [given.cwd]), ...(given.sandbox.allowWrite ?? [])]
  const path = written.find((each) => !roots.some((root) => isInside(each, root)))
  if (path !== undefined) return `writing in ${path}`
  const host = given.sandbox.allowHost?.find((name) => !allowHost.includes(name))
  if (host !== undefined) return `the network to ${host}`
  return given.sandbox.allowUnixSockets === true && !allowUnixSockets ? "Unix sockets" : undefined
}
