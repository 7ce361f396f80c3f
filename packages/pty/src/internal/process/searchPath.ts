/** Merges the host's `PATH` with the one that the user's profile makes. */

const SYSTEM_DIRECTORY = /^\/(usr\/(local\/)?)?s?bin\/?$/

const split = (path: string): Array<string> => path.split(":").filter((directory) => directory !== "")

/** The directories that someone has put ahead of the system's. */
export const aheadOfSystem = (path: string): Array<string> => {
  const directories = split(path)
  const first = directories.findIndex((directory) => SYSTEM_DIRECTORY.test(directory))
  return first === -1 ? directories : directories.slice(0, first)
}

/** The same directories with the system's first. Whatever a profile then puts ahead of those is its own doing. */
export const systemFirst = (path: string): string => {
  const isSystem = (directory: string): boolean => SYSTEM_DIRECTORY.test(directory)
  return [...new Set([...split(path).filter(isSystem), "/usr/bin", "/bin", ...split(path)])].join(":")
}

/** What the host itself put first, such as a project's tools, stays ahead. All else is in the profile's order. */
export const mergePaths = (host: string, profile: string): string => {
  const ofProfile = new Set(aheadOfSystem(profile))
  const ofHost = aheadOfSystem(host).filter((directory) => !ofProfile.has(directory))
  return [...new Set([...ofHost, ...split(profile), ...split(host)])].join(":")
}
