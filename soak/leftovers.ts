/** What a run could leave behind, as this process can see it. */
import assert from "node:assert/strict"
import { readdirSync, readFileSync } from "node:fs"
import { setTimeout } from "node:timers/promises"

/** Its place among the fields of `stat` that follow the state. */
const START_TIME = 18

/** When the living process with this id started. Ids are reused within a long run, and this tells the users apart. */
export const startOf = (pid: number): string | undefined => {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8")
    const [state = "", ...fields] = stat.slice(stat.lastIndexOf(")") + 2).split(" ")
    return "ZX".includes(state) ? undefined : fields[START_TIME]
  } catch {
    return undefined
  }
}

export const isAlive = (pid: number): boolean => startOf(pid) !== undefined

/** The ids that commands printed as `pid=123`. */
export const pidsIn = (text: string): Array<number> =>
  Array.from(text.matchAll(/pid=(\d+)\s/g), ([, pid]) => Number(pid))

export interface Holdings {
  readonly children: number
  readonly descriptors: number
  readonly threads: number
  readonly files: number
  readonly heapMiB: number
}

export const holdings = async (): Promise<Holdings> => {
  // Descriptors and threads are let go of a moment after their owners.
  await setTimeout(100)
  // The memory of buffers is only given back by the collection after the one that finds them dead.
  gc?.()
  await setTimeout(100)
  gc?.()
  const { heapUsed, arrayBuffers } = process.memoryUsage()
  return {
    children: readFileSync(`/proc/self/task/${process.pid}/children`, "utf8").match(/\d+/g)?.length ?? 0,
    descriptors: readdirSync("/proc/self/fd").length,
    threads: readdirSync("/proc/self/task").length,
    files: readdirSync(process.env["TMPDIR"] ?? "").length,
    heapMiB: Math.round(((heapUsed + arrayBuffers) / 2 ** 20) * 10) / 10
  }
}

/** Room for code that was compiled meanwhile. */
const HEAP_SLACK_MIB = 4

export const assertNothingLeft = async (before: Holdings): Promise<string> => {
  const after = await holdings()
  assert.deepEqual({ ...after, heapMiB: 0 }, { ...before, heapMiB: 0, children: 0, files: 0 })
  assert.ok(
    after.heapMiB < before.heapMiB + HEAP_SLACK_MIB,
    `The heap grew from ${before.heapMiB} to ${after.heapMiB} MiB`
  )
  return `nothing left behind; heap ${before.heapMiB} → ${after.heapMiB} MiB`
}
