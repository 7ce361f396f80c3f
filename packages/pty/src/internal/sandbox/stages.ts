/** The programs that run just before and just after a command enters the sandbox. Each becomes the next. */
import type { Environment } from "../os/Starter.ts"
import type { Programs } from "./requirements.ts"

/** The command's bubblewrap stays as its parent, and must outlast the signals that are meant for the command. */
const SHIELDED = ["HUP", "INT", "QUIT", "TERM", "USR1", "USR2", "ALRM", "TTOU"]

export const SHIELD = `trap '' ${SHIELDED.join(" ")}`

/** One descriptor of the host's, such as a terminal's, would be a way out. If it cannot close them all, nothing runs. */
const closeDescriptors = (kept: number): string => `for fd in /proc/self/fd/*; do
  fd=\${fd##*/}
  case $fd in '*') echo 'The sandbox cannot list its descriptors.' >&2; exit 126 ;; *) ((fd < ${kept})) || exec {fd}<&- ;; esac
done`

/** Closes every descriptor but the first `kept`, runs `script`, and becomes the program that follows. */
export const withoutDescriptors = (
  bash: string,
  script: string,
  kept: number = 3,
  flags: ReadonlyArray<string> = []
): Array<string> => [bash, "--norc", "-pe", ...flags, "-c", `${closeDescriptors(kept)}\n${script}\nexec "$@"`, "bash"]

export interface InnerStage {
  readonly argv: ReadonlyArray<string>
  readonly env: Environment
}

/**
 * What bubblewrap runs: it drops the descriptors that bubblewrap leaves open, and the shield. A shell would change some
 * variables and arguments are public, so each variable passes through as the value of `V0`, `V1` and so on.
 */
export const innerStage = (
  { bash, env: envProgram, nsenter }: Programs,
  argv: ReadonlyArray<string>,
  env: Environment,
  onTerminal: boolean,
  descriptors: number
): InnerStage => {
  const carriers = Object.entries(env).map(([name, value], index) => [`V${index}`, `${name}=${value}`] as const)
  const restore = ["--", ...carriers.map(([carrier]) => `\${${carrier}}`)].join(" ")
  const restoreAndUnshield = [envProgram, "-i", `--default-signal=${SHIELDED.join()}`, "-S", restore]
  return {
    env: Object.fromEntries(carriers),
    argv: [
      // The terminal's process group is led from outside, so programs inside could not name it to take the terminal
      // back from a child. With job control on, bash moves to a group of its own when it finds itself in such a one.
      ...withoutDescriptors(bash, "", descriptors, onTerminal ? ["-m"] : []),
      ...restoreAndUnshield,
      // `env` would take such a program for a variable. With no namespace to enter, `nsenter` only runs it.
      ...(argv[0]?.includes("=") ? [nsenter, "--"] : []),
      ...argv
    ]
  }
}
