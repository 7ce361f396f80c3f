/** What is typed into each kind of shell. `__ue_end` undoes what a command did to the prompts and the hooks. */

/** One word that stays readable for a policy. The terminal would act on control characters, so those are spelt out. */
const quote = (text: string): string => {
  const spell = (character: string): string => `'$'\\${character.charCodeAt(0).toString(8).padStart(3, "0")}''`
  // oxlint-disable-next-line no-control-regex
  return `'\n${text.replaceAll("'", String.raw`'\''`).replaceAll(/[\x00-\x08\x0b-\x1f\x7f]/g, spell)}'`
}

export interface Dialect {
  readonly flags: ReadonlyArray<string>
  readonly setUp: string
  readonly input: (line: string) => string
}

const ending = (hooks: string): string =>
  `__ue_hooks=("\${${hooks}[@]}"); ` +
  `__ue_end() { local code=$?; PS0= PS1= PS2= ${hooks}=("\${__ue_hooks[@]}"); return $code; }; __ue_end\n`

const END = "{ __ue_end && :; } 2>/dev/null\n"

const BASH: Dialect = {
  flags: ["--noprofile", "--norc", "--noediting"],
  setUp: `stty -echo; set +H +o history; ${ending("PROMPT_COMMAND")}`,
  // After `set -e` the line's code must not end the shell, but a failure inside it must. Without `builtin`, none would.
  input: (line) => `builtin eval ${quote(line)} </dev/null && { :; } 2>/dev/null; ${END}`
}

const ZSH: Dialect = {
  flags: ["-f"],
  setUp:
    "stty -echo; unsetopt zle prompt_cr prompt_sp bang_hist equals nomatch; setopt interactive_comments; " +
    ending("precmd_functions"),
  input: (line) => `builtin eval ${quote(line)} </dev/null; ${END}`
}

export const dialectOf = (program: string): Dialect => (program.endsWith("zsh") ? ZSH : BASH)
