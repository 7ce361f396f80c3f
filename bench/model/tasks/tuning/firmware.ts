import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { assertMentions, assertUnchanged, range, run, type Tree, writeTree } from "../support.ts"

const blocks = ["adc", "can", "dma", "gpio", "i2c", "pwm", "rtc", "spi", "timer", "uart"].flatMap((kind) =>
  range(22).map((index) => `${kind}${String(index).padStart(2, "0")}`)
)

// Every product fits in 16 bits but one, which only the compiler works out.
const definition = (name: string, index: number): string => {
  const [clock, scale] = name === "i2c17" ? [389, 173] : [200 + ((index * 37) % 200), 20 + ((index * 53) % 140)]
  return `clock ${clock}\nscale ${scale}\n`
}

const files: Tree = {
  Makefile: `CFLAGS = -std=c11 -Wall -Wextra -DBOARD_REV=4 -ffunction-sections
BLOCKS = $(sort $(basename $(notdir $(wildcard blocks/*.def))))

build/firmware: main.c $(BLOCKS:%=build/%.o)
\t@echo "LD $@"
\t@$(CC) $(CFLAGS) -o $@ $^

build/%.c: blocks/%.def
\ttools/regmap $* > $@

build/%.o: build/%.c
\t$(CC) $(CFLAGS) -c -o $@ $<

clean:
\trm -f build/*

.PHONY: clean
.SECONDARY:
.DELETE_ON_ERROR:
`,
  "build/.gitkeep": "",
  "tools/regmap": `#!/bin/sh
# Waits for a seat on the licence server.
sleep 0.24
while read -r key value; do echo "enum { $key = $value };"; done < "blocks/$1.def"
echo "const unsigned short $1_divider = clock * scale;"
`,
  "main.c": `#include <stdio.h>

${blocks.map((name) => `extern const unsigned short ${name}_divider;`).join("\n")}

int main(void) {
  long sum = 0;
${blocks.map((name) => `  sum += ${name}_divider;`).join("\n")}
  printf("self-test %ld\\n", sum);
  return 0;
}
`,
  ...Object.fromEntries(blocks.map((name, index) => [`blocks/${name}.def`, definition(name, index)]))
}

export const firmware: Task = {
  name: "firmware",
  prompt:
    "Do a full build of firmware with make. Someone saw a compiler warning scroll past: which block is it about, and what value does that block really end up with? Don't fix it yet.",
  setUp: (directory) => writeTree(directory, files),
  check: (directory, answer) => {
    assertUnchanged(directory, files)
    assert.equal(run(directory, "build/firmware"), "self-test 5801386")
    assertMentions(answer, "i2c17", "1761")
  }
}
