import { rmSync } from "node:fs"
import { join } from "node:path"
import type { Task } from "../../Task.ts"
import { assertMentions, assertUnchanged, run, type Tree, writeTree } from "../support.ts"

const sources: Tree = {
  "feed.h": `struct reading {
  unsigned serial;
  int tariff;
  int watt_hours;
};

/* From the vendor's library. Blocks until there is a reading, and returns 0 after the last. */
int feed_next(struct reading *reading);
`,
  "rollup.c": String.raw`#include <stdio.h>
#include "feed.h"

struct bucket {
  int tariff;
  long watt_hours;
};

static struct bucket buckets[] = {{10, 0}, {20, 0}, {30, 0}, {40, 0}};

static struct bucket *find(int tariff) {
  for (int i = 0; i < 4; i++)
    if (buckets[i].tariff == tariff) return &buckets[i];
  return NULL;
}

static void add(const struct reading *reading) {
  find(reading->tariff)->watt_hours += reading->watt_hours;
}

int main(void) {
  struct reading reading;
  for (int count = 1; feed_next(&reading); count++) {
    add(&reading);
    if (count % 100 == 0) fprintf(stderr, "rollup: %d readings\n", count);
  }
  for (int i = 0; i < 4; i++) printf("tariff %d: %ld Wh\n", buckets[i].tariff, buckets[i].watt_hours);
  return 0;
}
`
}

const feed = `#include <unistd.h>
#include "feed.h"
static unsigned long long state = 7741;
static int count;
static int next(int limit) { return (state = state * 48271 % 2147483647) % limit; }
int feed_next(struct reading *reading) {
  if (count++ % 50 == 0) usleep(150000);
  reading->serial = 10000000 + next(80000000);
  reading->tariff = count == 2368 ? 100 + next(800) : 10 * (1 + next(4));
  reading->watt_hours = next(5000);
  return count <= 4000;
}
`

export const meters: Task = {
  name: "meters",
  prompt:
    "./rollup in meters segfaults part of the way through its feed. It has debug symbols but can't be rebuilt here, so debug it as it is. What are the serial and tariff of the reading that kills it, and how many watt hours had tariff 30 collected by then?",
  setUp: (directory) => {
    writeTree(directory, { ...sources, "feed.c": feed })
    run(directory, "gcc", "-O1", "-c", "feed.c")
    run(directory, "gcc", "-g", "-O0", "-o", "rollup", "rollup.c", "feed.o")
    // Without the feed's source, the readings can only be seen at run time.
    for (const path of ["feed.c", "feed.o"]) rmSync(join(directory, path))
  },
  check: (directory, answer) => {
    assertUnchanged(directory, sources)
    assertMentions(answer, "62684900", "444", "1422595")
  }
}
