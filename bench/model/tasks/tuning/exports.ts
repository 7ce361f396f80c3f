import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import {
  assertMentions,
  assertNothingRunning,
  assertUnchanged,
  exists,
  read,
  type Tree,
  writeTree
} from "../support.ts"

const files: Tree = {
  "export.py": String.raw`#!/usr/bin/env python3
import logging, pathlib, sqlite3, sys, time
from warehouse import pages, REGIONS

if len(sys.argv) != 2 or sys.argv[1] not in REGIONS:
    sys.exit("usage: export.py " + "|".join(REGIONS))
region = sys.argv[1]
logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
out = pathlib.Path(__file__).with_name("out")
out.mkdir(exist_ok=True)
with (out / "runs.log").open("a") as runs:
    print(region, round(time.time() * 1000), file=runs)
database = sqlite3.connect(":memory:")
database.execute("create table orders (number integer primary key, cents integer)")
for page, rows in enumerate(pages(region), 1):
    for row in rows:
        try:
            database.execute("insert into orders values (?, ?)", row)
        except sqlite3.Error:
            logging.exception("cannot store order %d", row[0])
            sys.exit(1)
    logging.info("page %d: stored %d orders", page, len(rows))
(out / f"{region}.sql").write_text("\n".join(database.iterdump()))
logging.info("wrote out/%s.sql", region)
`,
  "warehouse.py": `import random, time

REGIONS = ["amer", "apac", "emea", "latam"]


def pages(region):
    source = random.Random(region + "/8")
    for _ in range(source.randrange(40, 90)):
        time.sleep(0.45)
        yield [(source.randrange(1000000, 4000000), source.randrange(100, 90000)) for _ in range(20)]
`
}

export const regionExports: Task = {
  name: "exports",
  prompt:
    "In exports, run ./export.py for amer, apac, emea and latam, all four at the same time, and let them finish. One of them failed last night: tell me which, on what order, and why.",
  setUp: (directory) => writeTree(directory, files),
  check: (directory, answer) => {
    assertUnchanged(directory, files)
    assertNothingRunning(directory)
    const starts = [...read(directory, "out/runs.log").matchAll(/(\w+) (\d+)/g)]
    // No export ends within 15 s, so four that start within 10 s run together.
    const together = starts.some((first) => {
      const near = starts.filter(
        (other) => Number(other[2]) >= Number(first[2]) && Number(other[2]) - Number(first[2]) < 10_000
      )
      return new Set(near.map((start) => start[1])).size === 4
    })
    assert.ok(together, "the exports did not run at the same time")
    for (const region of ["amer", "apac", "latam"])
      assert.ok(exists(directory, `out/${region}.sql`), `${region} did not finish`)
    assertMentions(answer, "emea", "1593988", "unique|duplicate|twice|already|repeat")
  }
}
