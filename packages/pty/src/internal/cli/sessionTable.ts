import * as Duration from "effect/Duration"
import type { TenantInfo } from "@unified-exec/core/RemoteShell"
import type { SessionInfo } from "@unified-exec/core/SessionInfo"

const MAX_COMMAND_LENGTH = 60

const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
  ["s", 1]
] as const

const ageText = (age: Duration.Duration): string => {
  const seconds = Duration.toSeconds(age)
  const [unit, size] = UNITS.find(([, length]) => seconds >= length) ?? ["s", 1]
  return `${Math.floor(seconds / size)}${unit}`
}

const statusText = ({ status, background }: SessionInfo): string =>
  status._tag === "Running" ? "running" : background ? "background" : `exited ${status.code}`

/** An agent chose this text, and it must not drive the person's terminal. */
export const printable = (text: string): string => text.replaceAll(/[\p{Control}\p{Format}]+/gu, " ")

const commandText = ({ command }: SessionInfo): string => {
  const characters = Array.from(printable([command].flat().join(" ")))
  return characters.slice(0, MAX_COMMAND_LENGTH).join("") + (characters.length > MAX_COMMAND_LENGTH ? "…" : "")
}

const isOfInterest = ({ status, background, unreadBytes }: SessionInfo): boolean =>
  status._tag === "Running" || background || unreadBytes > 0

export const sessionTable = (tenants: ReadonlyArray<TenantInfo>, all: boolean): string => {
  const rows = tenants.flatMap(({ name, sessions }) =>
    sessions
      .filter((session) => all || isOfInterest(session))
      .map((session) => [
        String(session.id),
        printable(name),
        statusText(session),
        ageText(session.age),
        session.tty ? "yes" : "no",
        commandText(session)
      ])
  )
  if (rows.length === 0) return "No sessions."
  const table = [["ID", "TENANT", "STATUS", "AGE", "TTY", "COMMAND"], ...rows]
  const widthOf = (column: number): number => table.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0)
  const widths = table[0]?.map((_, column) => widthOf(column)) ?? []
  return table
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd()
    )
    .join("\n")
}
