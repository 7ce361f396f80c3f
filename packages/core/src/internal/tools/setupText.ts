/** Tells a model where it is, in as few tokens as will do. */
import type { Setup } from "../../Setup.ts"

const SYSTEMS: Readonly<Record<string, string>> = { linux: "Linux", darwin: "macOS", win32: "Windows" }

/** A longer list is cut. */
const MAX_NAMED = 5

const list = (names: ReadonlyArray<string>): string =>
  names.slice(0, MAX_NAMED).join(", ") + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "")

export const sentences = (...parts: ReadonlyArray<string | false | undefined>): string =>
  parts.filter(Boolean).join(" ")

/** Such as "bash command on Linux". */
export const commandKind = ({ shell, platform }: Setup): string =>
  sentences(shell?.split("/").at(-1) ?? "shell", "command", platform && `on ${SYSTEMS[platform] ?? platform}`)

export const sandboxText = ({ sandbox }: Setup): string | undefined =>
  sandbox &&
  sentences(
    `Sandboxed: only ${list([...sandbox.writable, "a private /tmp"])} can be written.`,
    sandbox.allowHost.length === 0 ? "There is no network." : `The network is HTTP(S) to ${list(sandbox.allowHost)}.`
  )

export const withheldText = ({ withheldVariable }: Setup): string | undefined =>
  withheldVariable && `Credentials are withheld; $${withheldVariable} names them.`
