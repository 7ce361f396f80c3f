import assert from "node:assert/strict"
import { readdirSync } from "node:fs"
import { join } from "node:path"
import type { Task } from "../../Task.ts"
import { assertMentions, assertUnchanged, read, type Tree, writeTree } from "../support.ts"

// The schema differs on each run, so the boxes to tick can be known only from the screen.
const files: Tree = {
  scaffold: String.raw`#!/usr/bin/env python3
import os, pathlib, random, sys, termios, time, tty

if not (sys.stdin.isatty() and sys.stdout.isatty()):
    sys.exit("scaffold: needs an interactive terminal")
output = pathlib.Path(__file__).resolve().parent / "admin"
if output.exists():
    sys.exit("scaffold: admin/ already exists")


def progress(label, steps):
    for step in range(1, steps + 1):
        print("\r%s %s %d/%d" % ("|/-\\"[step % 4], label, step, steps), end="", flush=True)
        time.sleep(0.15)
    print()


def tick(question, options):
    print(question, "(arrows or j/k to move, space to tick, enter to accept)")
    saved, cursor, ticked = termios.tcgetattr(0), 0, set()
    tty.setcbreak(0, termios.TCSANOW)
    try:
        while True:
            for index, option in enumerate(options):
                print("\x1b[2K%s [%s] %s" % (">" if index == cursor else " ", "x" if option in ticked else " ", option))
            key = os.read(0, 1)
            if key == b"\x1b":
                key = {b"A": b"k", b"B": b"j"}.get(os.read(0, 1) and os.read(0, 1))
            if key in (b"\n", b"\r", b""):
                return sorted(ticked)
            if key == b" ":
                ticked ^= {options[cursor]}
            cursor = (cursor + (key == b"j") - (key == b"k")) % len(options)
            print("\x1b[%dA" % len(options), end="")
    finally:
        termios.tcsetattr(0, termios.TCSANOW, saved)


title = input("Site title [Admin]: ").strip() or "Admin"
progress("Reading the schema", 36)
tables = "accounts coupons invoices payouts refunds shipments vendors".split()
private = random.sample(tables, 4)
schema = "".join(
    "%-10s %6d rows  %s\n" % (table, random.randrange(90000), "personal data" if table in private else "-")
    for table in tables
)
print(schema)
chosen = tick("Tables to make pages for", tables)
progress("Resolving relations", 24)
editable = not input("Allow editing? [Y/n] ").strip().lower().startswith("n")
progress("Writing pages", 40)
(output / "pages").mkdir(parents=True)
for table in chosen:
    (output / "pages" / (table + ".py")).write_text("TABLE = %r\n" % table)
login = "admin%d" % random.randrange(10000, 100000)
(output / "schema.lock").write_text(schema)
(output / "settings.py").write_text("TITLE = %r\nEDITABLE = %r\nLOGIN = %r\n" % (title, editable, login))
print("Created admin/ with %d pages. Sign in as %s." % (len(chosen), login))
`
}

export const backoffice: Task = {
  name: "backoffice",
  prompt:
    'Generate the admin site in backoffice with ./scaffold: title it "Support Desk", make it read-only, and give it pages for every table that isn\'t flagged as holding personal data. What login do I get?',
  setUp: (directory) => writeTree(directory, files),
  check: (directory, answer) => {
    assertUnchanged(directory, files)
    const wanted = [...read(directory, "admin/schema.lock").matchAll(/^(\w+) .* -$/gm)].map((row) => `${row[1]}.py`)
    assert.equal(wanted.length, 3)
    const pages = readdirSync(join(directory, "admin/pages")).filter((name) => name.endsWith(".py"))
    assert.deepEqual(pages.toSorted(), wanted)
    const settings = read(directory, "admin/settings.py")
    assert.match(settings, /^TITLE = 'Support Desk'\nEDITABLE = False\nLOGIN = 'admin\d{5}'\n$/)
    assertMentions(answer, settings.slice(-12, -2))
  }
}
