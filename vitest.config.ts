import { defineConfig } from "vitest/config"

export default defineConfig({
  ssr: { resolve: { conditions: ["unified-exec-source"] } },
  test: {
    include: ["packages/*/test/**/*.test.ts", "examples/**/*.test.ts"],
    // A net for hangs. No test passes or fails by how fast it ran.
    testTimeout: 120_000
  }
})
