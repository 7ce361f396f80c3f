import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { assertMentions, assertUnchanged, range, read, run, type Tree, writeTree } from "../support.ts"

const names = ["alder", "birch", "cedar", "larch", "maple"]
const failing = "larch"

const files: Tree = {
  migrate: `#!/bin/bash
cd "$(dirname "$0")"
db=db/$1.sqlite
[ -f "$db" ] || { echo "usage: ./migrate TENANT" >&2; exit 2; }
echo "start $1" >> history.log
trap 'echo "end $1" >> history.log' EXIT
lag=$(sqlite3 "$db" 'SELECT lag FROM replica')
for file in migrations/*.sql; do
  version=$((10#$(basename "$file" .sql)))
  ((version > $(sqlite3 "$db" 'PRAGMA user_version'))) || continue
  echo "$(date +%T) applying $file"
  if ! sqlite3 -bail "$db" BEGIN ".read $file" "PRAGMA user_version = $version" COMMIT; then
    for step in 1 2 3 4 5 6; do
      sleep 0.5
      echo "$(date +%T) releasing replica lease $step of 6"
    done
    exit 1
  fi
  ((version % 7 == \${#lag})) && echo "$(date +%T) error: replica heartbeat missed, retrying" >&2
  sleep "$lag"
  echo "$(date +%T) replica caught up to version $version"
done
echo "$(date +%T) schema is up to date"
`,
  ...Object.fromEntries(
    range(24).map((index) => [
      `migrations/${String(index + 1).padStart(3, "0")}.sql`,
      `ALTER TABLE members ADD COLUMN key_${index + 1} INTEGER;
UPDATE members SET key_${index + 1} = (badge * ${index + 3}) % ${index === 18 ? 50021 : 60013 + index * 2};
CREATE UNIQUE INDEX members_key_${index + 1} ON members (key_${index + 1});
`
    ])
  )
}

// One badge collides with another under the modulus of a single migration.
const seed = (name: string, index: number): string => `CREATE TABLE replica AS SELECT ${1.3 + index / 8} AS lag;
CREATE TABLE members AS SELECT value AS id, ${1000 + index} + value AS badge FROM generate_series(1, 400);
INSERT INTO members VALUES (401, ${name === failing ? 51221 : 52000 + index});`

export const tenants: Task = {
  name: "tenants",
  prompt:
    "In tenants, run ./migrate for alder, birch, cedar, larch and maple, all at once since the maintenance window is short. If any of them doesn't make it, don't repair it: tell me which tenant, at which migration, and what the database complained about.",
  setUp: (directory) => {
    writeTree(directory, { ...files, "db/.keep": "" })
    for (const [index, name] of names.entries()) run(directory, "sqlite3", `db/${name}.sqlite`, seed(name, index))
  },
  check: (directory, answer) => {
    assertUnchanged(directory, files)
    const history = read(directory, "history.log").split("\n")
    const start = (name: string): number => history.indexOf(`start ${name}`)
    const end = (name: string): number => history.indexOf(`end ${name}`)
    for (const name of names) {
      assert.equal(
        run(directory, "sqlite3", `db/${name}.sqlite`, "PRAGMA user_version"),
        name === failing ? "18" : "24"
      )
      assert.ok(
        names.some((other) => other !== name && start(other) < end(name) && start(name) < end(other)),
        `${name} ran alone or has not ended`
      )
    }
    assertMentions(answer, failing, "0?19", "unique|duplicate")
  }
}
