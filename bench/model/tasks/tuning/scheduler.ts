import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { assertMentions, assertNothingRunning, assertUnchanged, read, type Tree, writeTree } from "../support.ts"

const files: Tree = {
  "console.py": `#!/usr/bin/env python3
import code, os
from cluster import Cluster

os.chdir(os.path.dirname(os.path.abspath(__file__)))
code.interact(
    """Scheduler console. Available:
  cluster.job(name)       a job's state, owner and the lock it waits for
  cluster.holder(lock)    the name of the job that holds a lock
  cluster.cancel(name)    cancel a job, which cannot be undone""",
    local={"cluster": Cluster()},
)
`,
  "cluster.py": `import pathlib, random, time

AUDIT = pathlib.Path(__file__).resolve().with_name("audit.log")


class Cluster:
    def __init__(self):
        for node in range(1, 6):
            print(f"syncing with node {node} of 5", flush=True)
            time.sleep(1.2)
        source = random.Random(9151)
        names = ["nightly-report"] + [f"job-{number}" for number in source.sample(range(10000, 99999), 300)]
        locks = [f"lock-{number}" for number in source.sample(range(1000, 9999), len(names))]
        self._holders = dict(zip(locks, names))
        self._jobs = {}
        for index, name in enumerate(names):
            waits_for = locks[index + 1] if index % 5 != 4 and index + 1 < len(names) else None
            owner = source.choice(["ines", "kwame", "mirela", "tomasz", "yuki"]) + str(source.randrange(10, 99))
            state = "waiting" if waits_for else "running"
            self._jobs[name] = {"name": name, "state": state, "owner": owner, "waits_for": waits_for}

    def job(self, name):
        time.sleep(0.5)
        return dict(self._jobs[name])

    def holder(self, lock):
        time.sleep(2)
        return self._holders[lock]

    def cancel(self, name):
        time.sleep(3)
        self._jobs[name]["state"] = "cancelled"
        with AUDIT.open("a") as audit:
            print("cancelled", name, file=audit)
        return dict(self._jobs[name])
`
}

export const scheduler: Task = {
  name: "scheduler",
  prompt:
    "The nightly-report job is stuck behind a chain of locks. In the Python console in scheduler (./console.py), find the job at the head of the chain, cancel only that one, and tell me its name and owner. Close the console when you're done.",
  setUp: (directory) => writeTree(directory, files),
  check: (directory, answer) => {
    assertUnchanged(directory, files)
    assertNothingRunning(directory)
    assert.deepEqual(new Set(read(directory, "audit.log").trim().split("\n")), new Set(["cancelled job-68853"]))
    assertMentions(answer, "job-68853", "ines36")
  }
}
