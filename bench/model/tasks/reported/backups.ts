import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { assertMentions, assertUnchanged, run, type Tree, writeTree } from "../support.ts"

const files: Tree = {
  drill: String.raw`#!/usr/bin/env python3
"""Restores a backup in memory, and records the drill in the catalog. Usage: ./drill NAME"""
import os, sqlite3, sys, time, zipfile

os.chdir(os.path.dirname(os.path.abspath(__file__)))
if len(sys.argv) != 2:
    sys.exit(__doc__)
name, started, damaged = sys.argv[1], time.time(), 0
with zipfile.ZipFile(f"vault/{name}.zip") as archive:
    members = archive.namelist()
    for number, member in enumerate(members, 1):
        time.sleep(0.25)  # Cold storage limits reads.
        try:
            result = f"restored {member} ({len(archive.read(member))} bytes)"
        except zipfile.BadZipFile as error:
            result, damaged = f"skipped: {error}", damaged + 1
        print(f"[{number}/{len(members)}] {result}", flush=True)
with sqlite3.connect("catalog.db", timeout=30) as catalog:
    catalog.execute("INSERT INTO drills VALUES (?, ?, ?)", (name, started, time.time()))
print(f"drill of {name} took {time.time() - started:.0f} s")
sys.exit(1 if damaged else 0)
`
}

// One stored member has a byte changed after its checksum was written.
const seed = `import os, pathlib, random, sqlite3, zipfile
os.mkdir("vault")
source = random.Random(5)
for name, count in [("billing", 90), ("crm", 150), ("mail", 120), ("wiki", 70)]:
    with zipfile.ZipFile(f"vault/{name}.zip", "w") as archive:
        for index in range(count):
            bad = (name, index) == ("mail", 47)
            number = 58213 if bad else source.randrange(10000, 100000)
            archive.writestr(f"segment-{number}.dat", (b"MARK" if bad else b"") + source.randbytes(source.randrange(200, 900)))
path = pathlib.Path("vault/mail.zip")
path.write_bytes(path.read_bytes().replace(b"MARK", b"\\0\\7\\0\\3"))
sqlite3.connect("catalog.db").execute("CREATE TABLE drills (name, started, finished)")
`

// The most backups whose finished drills were under way at one moment.
const overlap = `SELECT max(together) FROM (
  SELECT count(DISTINCT b.name) AS together FROM drills a JOIN drills b
  ON a.started BETWEEN b.started AND b.finished GROUP BY a.rowid)`

export const backups: Task = {
  name: "backups",
  prompt:
    "The quarterly restore drill is due in backups: run ./drill for billing, crm, mail and wiki simultaneously, each to the end. If one doesn't pass, I need the backup, the file in it and what is wrong with it.",
  setUp: (directory) => {
    writeTree(directory, files)
    run(directory, "python3", "-c", seed)
  },
  check: (directory, answer) => {
    assertUnchanged(directory, files)
    assert.equal(run(directory, "sqlite3", "catalog.db", overlap), "4")
    assertMentions(answer, "mail", "58213", "crc|checksum")
  }
}
