import { Until } from "@unified-exec/core"
import { openShell } from "@unified-exec/pty/PromiseShell"
import assert from "node:assert/strict"
import { atMost, type Job } from "../support/Job.ts"
import { shellIn } from "../support/setting.ts"
import { batch, longestStall, repeat, time } from "../support/stats.ts"

const COUNT = 1000
const prompt = { until: Until.input, wait: 30_000 }

export const closingTerminals: Job = {
  name: "close",
  title: "The event loop's longest stall while 1,000 terminals are closed",
  unit: "ms",
  rounds: 3,
  prepare: async () => ({
    library: async () => {
      const shell = await openShell({ limits: { liveSessions: COUNT } })
      await repeat(COUNT, () => shell.exec({ cmd: "echo up; exec cat", tty: true, until: Until.pattern("up") }))
      return longestStall(() => shell.close())
    }
  }),
  targets: [atMost(50, "Milliseconds", (of) => of("library"))]
}

export const manyJobs: Job = {
  name: "jobs",
  title: "A round trip to bash",
  unit: "ms",
  rounds: 15,
  prepare: async (cleanup) => {
    const shell = await shellIn(cleanup)
    const withJobs = async (count: number) => {
      const { id } = await shell.exec({ cmd: "bash --norc", env: { HISTFILE: "" }, tty: true, ...prompt })
      await shell.write(id, { input: `for ((n = 0; n < ${count}; n++)); do sleep 600 & done 2>/dev/null\n`, ...prompt })
      const write = () => shell.write(id, { input: "echo $((6 * 7))\n", ...prompt })
      return batch(20, () => time(write, ({ text }) => assert.match(text, /^42$/m)))
    }
    return { "with no job": await withJobs(0), "with 1,000 jobs": await withJobs(COUNT) }
  },
  targets: [atMost(2, "Time with jobs over that with none", (of) => of("with 1,000 jobs") / of("with no job"))]
}
