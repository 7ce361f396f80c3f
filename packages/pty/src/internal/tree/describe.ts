import type { ProcessInfo } from "@unified-exec/core/SessionInfo"
import { attempt } from "../os/errors.ts"
import { readProc } from "../os/proc.ts"
import type { Row } from "./ProcessTable.ts"

const MAX_COMMAND_LENGTH = 200

/** A process under the id by which commands know it, which in a sandbox is not the host's. */
export const describeProcess = ({ pid, command }: Row, isSandboxed: boolean): ProcessInfo => {
  const read = (file: string): string => attempt(() => readProc(`${pid}/${file}`)) ?? ""
  const innerId = isSandboxed ? /^NSpid:\s+\d+\s+(\d+)/m.exec(read("status"))?.[1] : undefined
  const line = command ?? Buffer.from(read("cmdline"), "latin1").toString().replaceAll("\0", " ")
  return { pid: Number(innerId ?? pid), command: line.slice(0, MAX_COMMAND_LENGTH).trim() }
}
