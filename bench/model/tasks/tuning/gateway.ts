import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { assertMentions, assertUnchanged, range, run, type Tree, writeTree } from "../support.ts"

const plugins = ["modbus", "canbus", "zigbee", "lora", "mqtt", "snmp"]
const units = 36

const source = (plugin: string, index: number): string => {
  const label = `${plugin}/channel-${7 ** (index % 7)}`
  // One buffer has no room for the terminator, which is hard to see among so many.
  const size = label.length + (plugin === "zigbee" && index === 19 ? 0 : 1 + (index % 3))
  return `#include "../gateway.h"

int ${plugin}_${index + 10}(int raw) {
  char label[${size}];
  snprintf(label, sizeof label, "%s/channel-%d", "${plugin}", ${7 ** (index % 7)});
  return label[0] + ${plugin === "lora" && index === 8 ? "(int)log10(raw)" : `raw * ${index + 2}`};
}
`
}

const fixed: Tree = {
  "gateway.h": "int snprintf(char *, __SIZE_TYPE__, const char *, ...);\ndouble log10(double);\n",
  "tools/licensed-cc": `#!/bin/sh
# Each compile waits for a seat from the licence server.
sleep 0.25
exec gcc "$@"
`,
  ...Object.fromEntries(
    plugins.flatMap((plugin) => range(units).map((index) => [`${plugin}/dev_${index + 10}.c`, source(plugin, index)]))
  )
}

const makefiles: Tree = {
  Makefile: `PLUGINS = ${plugins.join(" ")}

all clean:
\t@set -e; for plugin in $(PLUGINS); do $(MAKE) -C $$plugin $@; done
`,
  "plugin.mk": `CC = ../tools/licensed-cc
CFLAGS = -Wall -Wextra -fPIC
OBJECTS = $(patsubst %.c,%.o,$(sort $(wildcard *.c)))

all: lib$(NAME).so

lib$(NAME).so: $(OBJECTS)
\t$(CC) -shared -Wl,--no-undefined -o $@ $^ $(LDLIBS)

clean:
\trm -f *.o *.so
`,
  ...Object.fromEntries(plugins.map((plugin) => [`${plugin}/Makefile`, `NAME = ${plugin}\ninclude ../plugin.mk\n`]))
}

export const gateway: Task = {
  name: "gateway",
  prompt:
    "make in gateway no longer gets through all the plugins. Fix the build properly, without touching the C sources or the compiler wrapper, and finish it. If the compiler warns about anything on the way, tell me the file and what it's about.",
  setUp: (directory) => writeTree(directory, { ...fixed, ...makefiles }),
  check: (directory, answer) => {
    assertUnchanged(directory, fixed)
    for (const plugin of plugins) {
      const symbols = run(directory, "nm", "-D", "--defined-only", `${plugin}/lib${plugin}.so`)
      for (const index of range(units))
        assert.ok(symbols.includes(`${plugin}_${index + 10}`), `${plugin} is incomplete`)
    }
    assert.match(run(directory, "readelf", "-d", "lora/liblora.so"), /libm\.so/)
    // The fix has to be in the makefiles, not on one command line.
    const commands = run(directory, "make", "--dry-run", "--always-make", "-C", "lora")
    assert.match(commands, /-lm\b/)
    assert.match(commands, /--no-undefined/)
    assertMentions(answer, "zigbee", "dev_29", "truncat|too small|terminat")
  }
}
