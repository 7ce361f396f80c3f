import assert from "node:assert/strict"
import { bareSpawn } from "../peers/libraries.ts"
import { time } from "./stats.ts"

/** Times a contender that gives how many bytes it read. */
export const reads = (run: () => Promise<number>, expected: number) => (): Promise<number> =>
  time(run, (bytes) => assert.equal(bytes, expected))

/** The kernel's limit for a pipe. */
export const intoCat = (cmd: string): (() => Promise<number>) => reads(() => bareSpawn(`${cmd} | cat >/dev/null`), 0)
