import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { assertMentions, assertUnchanged, range, run, type Tree, writeTree } from "../support.ts"

const sites = `abbey airport arena bridge campus canal castle cinema college docks ferry foundry
gardens harbour hospital market museum pier quarry riverside stadium station theatre zoo`.split(/\s+/)

// Only three stays end on the last minute of a paid hour.
const stays = (site: number): Array<string> =>
  range(15).map((index) => {
    const exact = [97, 201, 290].includes(site * 15 + index)
    const grace = 5 + (site % 11)
    const rate = 120 + site * 10
    const minutes = grace + (1 + (index % 7)) * 60 + (exact ? 0 : 1 + ((site * 7 + index * 13) % 59))
    const entered = 300 + ((site * 31 + index * 17) % 500)
    return `${entered} ${entered + minutes} ${grace} ${rate} ${Math.ceil((minutes - grace) / 60) * rate}`
  })

const tests: Tree = {
  Makefile: "test:\n\tcmake -S . -B build\n\tcmake --build build\n\tctest --test-dir build --output-on-failure\n",
  "CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)
project(parking C)
enable_testing()
add_executable(stay tests/stay.c src/fee.c)
file(GLOB sites tests/*.cmake)
foreach(site \${sites})
  include(\${site})
endforeach()
`,
  "tests/stay.c": String.raw`#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef BARRIER_MS
#define BARRIER_MS 55
#endif

int fee(int entered, int left, int grace, int rate);

int main(int count, char **args) {
  if (count != 6) return 2;
  usleep(BARRIER_MS * 1000);
  int charged = fee(atoi(args[1]), atoi(args[2]), atoi(args[3]), atoi(args[4]));
  printf("in %s, out %s, grace %s: charged %d, expected %s\n", args[1], args[2], args[3], charged, args[5]);
  return charged != atoi(args[5]);
}
`,
  ...Object.fromEntries(
    sites.map((name, site) => [
      `tests/${name}.cmake`,
      stays(site)
        .map((stay, index) => `add_test(NAME ${name}.stay_${index + 1} COMMAND stay ${stay})\n`)
        .join("")
    ])
  )
}

const source = `/* Times are minutes since midnight, and rates are cents an hour. */
int fee(int entered, int left, int grace, int rate) {
  int minutes = left - entered - grace;
  if (minutes <= 0) return 0;
  return (minutes / 60 + 1) * rate;
}
`

export const parking: Task = {
  name: "parking",
  prompt:
    "make test fails in parking. Tell me which car parks have failing tests, fix the code rather than the tests, and confirm that everything passes.",
  setUp: (directory) => writeTree(directory, { ...tests, "src/fee.c": source }),
  check: (directory, answer) => {
    assertUnchanged(directory, tests)
    assertMentions(answer, "castle", "harbour", "riverside")
    const cases = [...range(sites.length).flatMap(stays), "0 190 10 7 21", "0 191 10 7 28", "0 10 10 7 0"]
    const script = `set -e; program=$(mktemp); trap 'rm "$program"' EXIT
gcc -DBARRIER_MS=0 -o "$program" tests/stay.c src/fee.c -lm
for stay; do "$program" $stay; done`
    assert.equal(run(directory, "sh", "-c", script, "sh", ...cases).split("\n").length, cases.length)
  }
}
