import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { assertMentions, assertUnchanged, modified, range, read, run, type Tree, writeTree } from "../support.ts"

const voices = ["bass", "bell", "brass", "drum", "flute", "organ", "pad", "reed"].flatMap((family) =>
  range(30).map((index) => `${family}_${index + 10}`)
)

// The frames of these two are just over the limit, which no one number in their source shows.
const oversized: Readonly<Record<string, number>> = { drum_23: 3, organ_17: 5 }

const voice = (name: string, index: number): string => {
  const extra = oversized[name]
  const channels = extra === undefined ? 1 + (index % 9) : 4 + extra
  const taps = extra === undefined ? Math.floor((60 + (index % 47)) / (channels + 1)) : 24 - extra
  return `#include "../dsp.h"

typedef struct { char active; double level[${channels}]; } frame;

int ${name}(int note) {
  frame scratch[${taps} + HEADROOM];
  return render(scratch, sizeof scratch, note + ${index});
}
`
}

const project: Tree = {
  Makefile: `CFLAGS = -Wall -Wframe-larger-than=1400
OBJECTS = $(patsubst %.c,%.o,$(sort $(wildcard voices/*.c)))

synth: main.o $(OBJECTS)
\t@echo LINK $@
\t@$(CC) -o $@ $^

%.o: %.c dsp.h
\t@./seat
\t$(CC) $(CFLAGS) -c -o $@ $<

clean:
\trm -f synth *.o voices/*.o
`,
  seat: "#!/bin/sh\n# Stands in for checking out a seat from the toolchain's licence server.\nexec sleep 0.23\n",
  "dsp.h": "#define HEADROOM 3\n\nint render(void *scratch, unsigned long size, int note);\n",
  "main.c": `#include <stdio.h>
#include <string.h>
#include "dsp.h"

${voices.map((name) => `int ${name}(int);`).join("\n")}

int render(void *scratch, unsigned long size, int note) {
  memset(scratch, 0, size);
  return size + note;
}

int main(void) {
  long total = 0;
${voices.map((name) => `  total += ${name}(60);`).join("\n")}
  printf("%ld\\n", total);
}
`
}

const sources = voices.map((name, index) => ({ name, path: `voices/${name}.c`, text: voice(name, index) }))

/** What the compiler says about a voice. */
const warnings = (directory: string, text: string): string =>
  run(
    `${directory}/voices`,
    "sh",
    "-c",
    'printf %s "$0" | gcc -Wall -Wframe-larger-than=1400 -xc -S -o /dev/null - 2>&1',
    text
  )

export const synth: Task = {
  name: "synth",
  prompt:
    "Build synth with make. A few voices reportedly go over our stack frame limit: tell me which and how big the compiler says their frames are, then make the scratch buffer static in just those and bring the build up to date.",
  setUp: (directory) =>
    writeTree(directory, { ...project, ...Object.fromEntries(sources.map(({ path, text }) => [path, text])) }),
  check: (directory, answer) => {
    assertUnchanged(directory, project)
    for (const { name, path, text } of sources) {
      assert.ok(modified(directory, "synth") >= modified(directory, path), `synth is older than ${path}`)
      if (name in oversized) {
        const size = /frame size of (\d+)/.exec(warnings(directory, text))?.[1]
        assert.ok(size !== undefined)
        assertMentions(answer, name, size)
        assert.ok(read(directory, path).includes(`static ${/frame scratch.*;/.exec(text)?.[0]}`))
        assert.equal(warnings(directory, read(directory, path)), "")
      } else assertUnchanged(directory, { [path]: text })
    }
    // Static buffers show among the symbols, so this proves that the fixes were linked in.
    assert.equal(run(directory, "nm", "synth").match(/ b scratch/g)?.length, 2)
    assert.match(run(directory, "./synth"), /^\d+$/)
  }
}
