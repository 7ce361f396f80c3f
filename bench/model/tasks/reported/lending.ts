import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import {
  assertMentions,
  assertNothingRunning,
  assertPortClosed,
  assertUnchanged,
  run,
  type Tree,
  writeTree
} from "../support.ts"

const files: Tree = {
  "database.py": `import random, sqlite3

TABLES = {"branches": "name", "books": "title", "members": "card", "loans": "book_id, member_id, days_late"}


def connect():
    db = sqlite3.connect(":memory:")
    for table, columns in TABLES.items():
        db.execute(f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, {columns})")
    source = random.Random(61)
    for number in range(1, 301):
        db.execute("INSERT INTO books VALUES (?, ?)", (number, f"Volume {source.randrange(9000)}"))
        db.execute("INSERT INTO members VALUES (?, ?)", (number, f"C{source.randrange(90000)}"))
    for number in range(1, 701):
        loan = number, source.randint(1, 300), source.randint(1, 300), source.randint(-60, 9)
        db.execute("INSERT INTO loans VALUES (?, ?, ?, ?)", loan)
    db.commit()
    return db
`,
  "serve.py": `#!/usr/bin/env python3
import json, logging, time
from wsgiref.simple_server import make_server

import database, views

logging.basicConfig(level=logging.DEBUG, format="%(asctime)s %(levelname)-5s %(message)s")
queries = []


def trace(statement):
    time.sleep(0.02)  # The round trip that production has.
    queries.append(statement)
    logging.debug("sql %s", statement)


def application(request, respond):
    view = views.ROUTES.get(request["PATH_INFO"])
    queries.clear()
    body = view(db) if view else {"error": "not found"}
    logging.info("%s took %d queries", request["PATH_INFO"], len(queries))
    respond("200 OK" if view else "404 Not Found", [("Content-Type", "application/json")])
    return [json.dumps(body).encode()]


for table in database.TABLES:
    logging.info("loading fixtures for %s", table)
    time.sleep(1.7)
db = database.connect()
db.set_trace_callback(trace)
with make_server("127.0.0.1", 8730, application) as server:
    logging.info("listening on http://127.0.0.1:8730 (no auto-reload)")
    server.serve_forever()
`
}

const views = `def overdue(db):
    rows = []
    for loan, book, member, days in db.execute("SELECT * FROM loans WHERE days_late > 0 ORDER BY id").fetchall():
        (title,) = db.execute("SELECT title FROM books WHERE id = ?", (book,)).fetchone()
        (card,) = db.execute("SELECT card FROM members WHERE id = ?", (member,)).fetchone()
        rows.append({"loan": loan, "title": title, "card": card, "days": days})
    return rows


ROUTES = {"/": lambda db: {"status": "ok"}, "/overdue": overdue}
`

// Prints how many queries the original view makes. The extra loan catches a stored response.
const compare = `import database, views
db, queries = database.connect(), []
db.set_trace_callback(queries.append)
${views}
overdue(db)
print(len(queries))
db.execute("INSERT INTO loans VALUES (701, 5, 6, 2)")
expected = overdue(db)
queries.clear()
assert views.ROUTES["/overdue"](db) == expected, "the response changed"
assert len(queries) <= 3, "too many queries"
`

export const lending: Task = {
  name: "lending",
  prompt:
    "GET /overdue is slow on the dev server in lending (./serve.py). See how many queries one request makes and tell me, then get it down to three at most in views.py and check on the server that the response is the same. Stop the server when you're done.",
  setUp: (directory) => writeTree(directory, { ...files, "views.py": views }),
  check: async (directory, answer) => {
    await assertPortClosed(8730)
    assertNothingRunning(directory)
    assertUnchanged(directory, files)
    const before = run(directory, "python3", "-B", "-c", compare)
    assert.match(before, /^\d+$/)
    assertMentions(answer, before)
  }
}
