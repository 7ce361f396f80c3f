import { defineConfig } from "vitest/config"

export default defineConfig({
  ssr: { resolve: { conditions: ["unified-exec-source"] } },
  test: {
    // A net for hangs. No test passes or fails by how fast it ran.
    testTimeout: 120_000,
    projects: [
      { extends: true, test: { name: "main", include: ["packages/*/test/**/*.test.ts", "examples/**/*.test.ts"] } },
      {
        extends: true,
        test: {
          name: "worker thread",
          pool: "threads",
          include: ["packages/pty/test/{backend,conformance,isolation,trees}.test.ts"]
        }
      }
    ]
  }
})
