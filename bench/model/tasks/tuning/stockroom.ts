import type { Task } from "../../Task.ts"
import { assertMentions, assertNothingRunning, assertUnchanged, run, type Tree, writeTree } from "../support.ts"

const files: Tree = {
  "journal.py": `import random
import time
from collections import namedtuple

Move = namedtuple("Move", "ticket sku change")


def pages(latency=0.7):
    """A stand-in for the warehouse journal, which is read a page at a time."""
    source = random.Random(5519)
    for _ in range(14):
        time.sleep(latency)
        yield [
            Move(f"MV-{source.randrange(10**5, 10**6)}", f"SKU-{source.randrange(4100, 4160)}", source.randrange(-97, 80))
            for _ in range(300)
        ]
`,
  "replay.py": `from collections import defaultdict

import journal


def apply(stock, move):
    level = stock[move.sku] + move.change
    if level < 0:
        raise ValueError("stock went negative")
    stock[move.sku] = level


def main():
    stock = defaultdict(lambda: 1400)
    for number, page in enumerate(journal.pages(), 1):
        print(f"replaying page {number}, {len(page)} moves", flush=True)
        for move in page:
            apply(stock, move)
    print("stock is consistent")


if __name__ == "__main__":
    main()
`
}

const solution = `import collections, journal
stock = collections.defaultdict(lambda: 1400)
for move in (move for page in journal.pages(0) for move in page):
    if stock[move.sku] + move.change < 0:
        fullest = max(stock, key=stock.get)
        print(move.ticket[3:], move.sku[4:], stock[move.sku], fullest[4:], stock[fullest])
        break
    stock[move.sku] += move.change
`

export const stockroom: Task = {
  name: "stockroom",
  prompt:
    'replay.py in stockroom dies with "stock went negative" and no details. Catch it in the debugger, without editing the code, and give me the ticket and SKU of the bad move and how many were on hand just before it. Also, which SKU had the most stock at that moment, and how much?',
  setUp: (directory) => writeTree(directory, files),
  check: (directory, answer) => {
    assertUnchanged(directory, files)
    assertMentions(answer, ...run(directory, "python3", "-c", solution).split(" "))
    assertNothingRunning(directory)
  }
}
