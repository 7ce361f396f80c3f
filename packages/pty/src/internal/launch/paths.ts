import * as Effect from "effect/Effect"
import { SpawnFailed } from "@unified-exec/core/Errors"
import { accessSync, constants, statSync } from "node:fs"
import { homedir } from "node:os"
import { resolve } from "node:path"
import { attempt, errorCode, errorMessage } from "../os.ts"

/** Makes a path absolute. A leading `~` is the home directory, as those who write it expect. */
export const absolute = (base: string | undefined, path: string): string =>
  resolve(base ?? "", path === "~" || path.startsWith("~/") ? homedir() + path.slice(1) : path)

const PROBLEMS: ReadonlyMap<string | undefined, string> = new Map([
  ["ENOENT", "does not exist"],
  ["ENOTDIR", "is not a directory"],
  ["EACCES", "may not be entered"]
])

export const existingDirectory = (base: string | undefined, cwd: string = ""): Effect.Effect<string, SpawnFailed> => {
  // Even resolving fails once the host's own directory has been deleted.
  const path = attempt(() => absolute(base, cwd))
  return Effect.try({
    try: () => {
      accessSync(`${path ?? absolute(base, cwd)}/.`, constants.X_OK)
      return path ?? cwd
    },
    catch: (error) =>
      new SpawnFailed({
        reason: "directory",
        message: `The working directory ${JSON.stringify(path ?? (cwd || "."))} ${PROBLEMS.get(errorCode(error)) ?? `cannot be used: ${errorMessage(error)}`}. Name another.`
      })
  })
}

const isExecutable = (path: string): boolean =>
  attempt(
    () => statSync(path, { throwIfNoEntry: false })?.isFile() === true && accessSync(path, constants.X_OK) === undefined
  ) === true

/** Finds a program as `execvp` would. */
export const findProgram = (
  name: string,
  searchPath: string = "/usr/bin:/bin",
  cwd: string = "/"
): string | undefined =>
  (name.includes("/") ? [""] : searchPath.split(":"))
    .map((directory) => resolve(cwd, directory, name))
    .find(isExecutable)
