import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { assertMentions, assertUnchanged, exists, read, type Tree, writeTree } from "../support.ts"

const files: Tree = {
  install: String.raw`#!/usr/bin/env python3
import os, pathlib, random, sys, time

os.chdir(os.path.dirname(os.path.abspath(__file__)))
if not (sys.stdin.isatty() and sys.stdout.isatty()):
    sys.exit("install: this installer must be run in a terminal")


def ask(question, choices, default=None):
    while True:
        answer = input(question + (f" [{default}]" if default else "") + ": ").strip().lower() or default
        if answer in choices:
            return answer
        print("Please answer one of: " + ", ".join(choices))


def progress(label, seconds):
    for percent in range(0, 101, 2):
        print(f"\r{label} [{'#' * (percent // 4):<25}] {percent:3}%", end="", flush=True)
        time.sleep(seconds / 50)
    print()


print("searchd 5.2 setup")
edition = ask("Edition (minimal, standard, full)", ["minimal", "standard", "full"], "standard")
progress("Measuring volumes", 4)
volumes = {f"vol{number}": free for number, free in zip(random.sample(range(10, 99), 4), random.sample(range(40, 900), 4))}
table = "".join(f"  {name}  {free:3} GB free\n" for name, free in volumes.items())
print(table, end="")
volume = ask("Volume for the index", list(volumes))
progress("Unpacking", 6)
statistics = ask("Send usage statistics? (y/n)", ["y", "n"], "y")
if ask(f"Install the {edition} edition on {volume}? (y/n)", ["y", "n"], "n") == "n":
    sys.exit("Nothing was installed.")
progress("Building the index", 5)
node = f"node-{random.getrandbits(24):06x}"
home = pathlib.Path("opt")
(home / volume).mkdir(parents=True, exist_ok=True)
(home / "install.log").write_text(table)
(home / "searchd.conf").write_text(f"edition={edition}\nvolume={volume}\nstatistics={statistics}\nid={node}\n")
print(f"Installed in {home}/. The node id is {node}.")
`
}

export const searchd: Task = {
  name: "searchd",
  prompt:
    "Run ./install in searchd for me: full edition, index on whichever volume has the most free space, no usage statistics. What node id did it get?",
  setUp: (directory) => writeTree(directory, files),
  check: (directory, answer) => {
    assertUnchanged(directory, files)
    const [largest] = [...read(directory, "opt/install.log").matchAll(/(vol\d+) +(\d+) GB/g)]
      .toSorted((a, b) => Number(b[2]) - Number(a[2]))
      .map((match) => match[1])
    const config = read(directory, "opt/searchd.conf")
    assert.match(config, new RegExp(`^edition=full\nvolume=${largest}\nstatistics=n\nid=node-[0-9a-f]{6}\n$`))
    assert.ok(exists(directory, `opt/${largest}`), "the index is missing")
    assertMentions(answer, config.trim().slice(-6))
  }
}
