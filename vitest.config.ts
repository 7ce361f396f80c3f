import { availableParallelism } from "node:os"
import { defineConfig, type TestUserConfig } from "vitest/config"

/** They wait out real time: a cluster's leases, and a command's silence. */
const SLOW = "packages/*/test/**/*.slow.test.ts"

/** Tests of real processes mostly wait, so even two cores take this many. */
const maxWorkers = Math.max(5, availableParallelism() - 1)

const project = (name: string, test: TestUserConfig) => ({
  extends: false as const,
  ssr: { resolve: { conditions: ["unified-exec-source"] } },
  // The timeout is a net for hangs. No test passes or fails by how fast it ran.
  test: { name, maxWorkers, testTimeout: 120_000, ...test }
})

export default defineConfig({
  test: {
    globalSetup: "packages/pty/test/globalSetup.ts",
    projects: [
      project("main", { include: ["packages/pty/test/**/*.test.ts", "examples/**/*.test.ts"], exclude: [SLOW] }),
      project("scripted", { include: ["packages/{core,test}/test/**/*.test.ts"], isolate: false }),
      project("slow: real time", { include: [SLOW] }),
      // One at a time, since threads share the descriptors that these tests count.
      project("slow: worker thread", {
        pool: "threads",
        maxWorkers: 1,
        sequence: { groupOrder: 1 },
        include: ["packages/pty/test/{backend,conformance,isolation,trees}.test.ts"]
      })
    ]
  }
})
