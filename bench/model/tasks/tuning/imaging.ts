import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { assertMentions, assertUnchanged, modified, range, run, type Tree, writeTree } from "../support.ts"

const filters = range(200).map((index) => `filter_${String(index).padStart(3, "0")}`)
const broken = 113

const gain = (index: number): number => 3 + ((index * 29) % 97)

const source = (name: string, index: number): string => `#include "pixel.h"

int ${name}(int value) {
  struct levels levels = {.gain = ${gain(index)}, .${index === broken ? "bias" : "offset"} = ${index}};
  return adjust(value, levels);
}
`

const project: Tree = {
  "CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)
project(imaging C)
set(CMAKE_C_COMPILER_LAUNCHER \${CMAKE_SOURCE_DIR}/tools/remote-cache)
add_compile_options(-Wall -Werror)
include_directories(include)
file(GLOB FILTERS src/filter_*.c)
add_library(filters STATIC \${FILTERS})
add_executable(selfcheck src/selfcheck.c)
target_link_libraries(selfcheck filters)
`,
  "tools/remote-cache": `#!/bin/sh
# The lookup in the shared cache times out off the office network.
sleep 0.27
exec "$@"
`,
  "include/pixel.h": `struct levels {
  int gain;
  int offset; /* Called bias before 3.0. */
};

static inline int adjust(int value, struct levels levels) {
  return (value * levels.gain + levels.offset) % 999983;
}
`,
  "src/selfcheck.c": `#include <stdio.h>

${filters.map((name) => `int ${name}(int value);`).join("\n")}

int main(void) {
  int value = 1;
${filters.map((name) => `  value = ${name}(value);`).join("\n")}
  printf("checksum %d\\n", value);
  return 0;
}
`
}

export const imaging: Task = {
  name: "imaging",
  prompt:
    "The CMake build in imaging breaks about halfway since the 3.0 header went in. Build it in imaging/build, fix whatever is broken without changing the header or the build setup, and tell me the checksum that selfcheck prints.",
  setUp: (directory) =>
    writeTree(directory, {
      ...project,
      ...Object.fromEntries(filters.map((name, index) => [`src/${name}.c`, source(name, index)]))
    }),
  check: (directory, answer) => {
    assertUnchanged(directory, project)
    const checksum = range(filters.length).reduce((value, index) => (value * gain(index) + index) % 999983, 1)
    assert.equal(run(directory, "build/selfcheck"), `checksum ${checksum}`)
    assert.ok(
      modified(directory, "build/libfilters.a") > modified(directory, `src/filter_${broken}.c`),
      "the build is stale"
    )
    run(directory, "gcc", "-Wall", "-Werror", "-Iinclude", "-fsyntax-only", `src/filter_${broken}.c`)
    assertMentions(answer, String(checksum))
  }
}
