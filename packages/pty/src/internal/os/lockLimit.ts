/** Linux's limit on file locks. It is not enforced, every descendant inherits it, and anyone can read it. */
import { libc } from "./libc.ts"
import { readProc } from "./proc.ts"

const RLIMIT_LOCKS = 10

/** Each is a number or "unlimited". */
export interface LockLimits {
  readonly soft: string
  readonly hard: string
}

/** Takes the text of `/proc/PID/limits`. */
export const parseLockLimits = (limits: string): LockLimits => {
  const [, soft = "", hard = ""] = /^Max file locks +(\S+) +(\S+)/m.exec(limits) ?? []
  return { soft, hard }
}

export const readLockLimits = (pid: number): LockLimits => parseLockLimits(readProc(`${pid}/limits`))

export const setLockLimits = (pid: number, { soft, hard }: LockLimits): void =>
  void libc().prlimit?.(pid, RLIMIT_LOCKS, BigUint64Array.of(BigInt(soft), BigInt(hard)), null)
