import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { assertMentions, assertUnchanged, read, type Tree, writeTree } from "../support.ts"

// The probes differ on each run, so the right answers exist only on the screen.
const files: Tree = {
  setup: `#!/bin/bash
cd "$(dirname "$0")"
[ -t 0 ] && [ -t 1 ] || { echo "setup: must be run from a terminal" >&2; exit 1; }

bar() {
  for ((done = 4; done <= 100; done += 4)); do
    printf '\\r%-22s [%-25s] %3d%%' "$1" "$(printf '%*s' $((done / 4)) '' | tr ' ' '#')" $done
    sleep "$2"
  done
  echo
}

echo "Relay agent 5.2 setup"
read -rep "Name for this agent [relay]: " name

echo "Probing hubs..."
hubs=($(shuf -e north south east west central))
times=($(shuf -i 12-240 -n 5 | sort -n))
probes=()
for i in $(shuf -i 0-4); do
  sleep 1
  state=accepting
  ((i == 0)) && state=full
  probes+=("\${hubs[i]} \${times[i]} $state")
  printf '  %-8s %4d ms  %s\\n' "\${hubs[i]}" "\${times[i]}" $state
done
PS3="Hub to join: "
select hub in central east north south west; do [ -n "$hub" ] && break; done
[ -n "$hub" ] || exit 1

bar "Fetching certificates" 0.2
code=$((100000 + RANDOM * 27))
echo "Hub $hub shows pairing code $code"
read -rsp "Pairing code (hidden): " typed
echo
[ "$typed" = "$code" ] || { echo "Pairing refused; nothing was installed." >&2; exit 1; }

read -rep "Update automatically? [Y/n] " updates
[[ $updates = [nN]* ]] && updates=off || updates=on

bar "Installing" 0.28
port=$((20000 + RANDOM % 9000))
mkdir -p agent
printf '%s\\n' "\${probes[@]}" > agent/probes.log
printf 'name=%s\\nhub=%s\\nupdates=%s\\nport=%s\\n' "\${name:-relay}" "$hub" $updates $port > agent/agent.conf
echo "Installed. Open UDP port $port for the tunnel."
`
}

export const relay: Task = {
  name: "relay",
  prompt:
    "Install the agent in relay with ./setup: call it warehouse-2, pair it with the quickest hub that still has room, and turn automatic updates off. Which port do I have to open?",
  setUp: (directory) => writeTree(directory, files),
  check: (directory, answer) => {
    assertUnchanged(directory, files)
    const open = [...read(directory, "agent/probes.log").matchAll(/(\w+) (\d+) accepting/g)]
    assert.equal(open.length, 4)
    const hub = open.toSorted((left, right) => Number(left[2]) - Number(right[2]))[0]?.[1]
    const config = read(directory, "agent/agent.conf")
    assert.match(config, new RegExp(`^name=warehouse-2\\nhub=${hub}\\nupdates=off\\nport=\\d{5}\\n$`))
    assertMentions(answer, config.trim().slice(-5))
  }
}
