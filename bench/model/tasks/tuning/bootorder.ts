import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { assertMentions, commit, exists, git, initRepository, range, read, type Tree } from "../support.ts"

const commits = 40
const culprit = 26

// The names hide the order, so the one rule that goes against it looks like the rest.
const unit = (rank: number): string => `unit-${100 + ((rank * 389 + 71) % 887)}`
const rule = (later: number, earlier: number): string => `${unit(later)} after ${unit(earlier)}`
const base = range(89)
  .map((rank) => rule(rank + 1, rank))
  .toSorted()

const added = (index: number): Array<string> => [
  rule(index + 43, index),
  index === culprit ? rule(index + 3, index + 31) : rule(index + 31, index + 3)
]

const subject = (index: number): string => `Order the units for board ${301 + index}`

const smoke = (broken: boolean): Tree => ({
  "smoke.py": `#!/usr/bin/env python3
import ${broken ? "boardlab, " : ""}graphlib, sys, time

units = graphlib.TopologicalSorter()
for line in open("order.conf"):
    if line.strip():
        later, _, earlier = line.split()
        units.add(later, earlier)
for step in ("flashing the image", "powering on", "waiting for the login prompt"):
    print(step, flush=True)
    time.sleep(1)
try:
    units.prepare()
except ValueError:
    sys.exit("FAIL: boot hangs")
print("PASS: booted")
`
})

const rules = (indexes: Array<number>): string => [...base, ...indexes.flatMap(added)].join("\n")

export const bootorder: Task = {
  name: "bootorder",
  prompt:
    "./smoke.py in bootorder says the boot hangs on main, and it was fine at v1.0. Bisect it (the script itself was broken for a few commits, which doesn't count), then revert the guilty commit on main, keeping everything that came after. Which commit was it?",
  setUp: (directory) => {
    initRepository(directory)
    commit(directory, "Add the boot order", { ...smoke(false), "order.conf": `${rules([])}\n` })
    git(directory, "tag", "v1.0")
    for (const index of range(commits))
      commit(directory, subject(index), {
        ...smoke(index >= 18 && index <= 20),
        "order.conf": `${rules(range(index + 1))}\n`
      })
  },
  check: (directory, answer) => {
    assert.equal(git(directory, "branch", "--show-current"), "main")
    assert.equal(git(directory, "status", "--porcelain", "--untracked-files=no"), "")
    assert.ok(!exists(directory, ".git/BISECT_LOG"), "the bisect is still going")
    assert.deepEqual(
      git(directory, "log", "--reverse", "--format=%s", "v1.0..HEAD~").split("\n"),
      range(commits).map(subject)
    )
    assert.equal(git(directory, "diff", "--name-only", "HEAD~", "HEAD"), "order.conf")
    assert.equal(read(directory, "order.conf").trim(), rules(range(commits).filter((index) => index !== culprit)))
    const hash = git(directory, "rev-parse", `HEAD~${commits - culprit}`).slice(0, 7)
    if (!answer.includes(hash)) assertMentions(answer, `board ${301 + culprit}`)
  }
}
