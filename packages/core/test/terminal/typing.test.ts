import { assert, it } from "@effect/vitest"
import { Effect } from "effect"
import { cmd, on } from "../support.ts"

const PASTES = "\x1b[?2004h"
const pasted = (text: string) => `\x1b[200~${text}\x1b[201~`

it.effect.each([
  ["lines with a tab are pasted", PASTES, { input: "a\n\tb\n" }, `${pasted("a\n\tb")}\r`],
  ["lines with an indent are pasted", PASTES, { input: "a\r\n b\r\n" }, `${pasted("a\n b")}\r`],
  [
    "lines whose last awaits the Enter key are pasted",
    PASTES,
    { input: "a\n\tb\nc", keys: ["Enter"] },
    `${pasted("a\n\tb\nc")}\r`
  ],
  ["a last line that asks for completion is typed", PASTES, { input: "a\nec\t" }, "a\nec\t"],
  ["plain lines are typed", PASTES, { input: "a\nb\n" }, "a\nb\n"],
  ["an unfinished line is typed", PASTES, { input: "ec\t" }, "ec\t"],
  ["lines with a control key are typed", PASTES, { input: "\x1b\tb\n" }, "\x1b\tb\n"],
  ["the alternate screen is typed into", `${PASTES}\x1b[?1049h`, { input: "\tb\n" }, "\tb\n"],
  ["a program that takes no pastes is typed into", "", { input: "\tb\n", paste: true }, "\tb\n"],
  ["the caller can ask for typing", PASTES, { input: "\tb\n", paste: false }, "\tb\n"],
  [
    "the caller can ask for a paste, which no text can end",
    PASTES,
    { input: "a\x1b[201~", paste: true },
    pasted("a␛[201~")
  ]
] as const)("%s", ([, modes, request, expected]) => {
  const received: Array<string | undefined> = []
  return on(
    ({ emit, read }) => Effect.map(Effect.andThen(emit(modes), read), (text) => received.push(text)),
    function* (shell) {
      yield* shell.write((yield* shell.exec({ cmd, tty: true })).id, request)
      assert.deepStrictEqual(received, [expected])
    }
  )()
})
