import { assert, it } from "@effect/vitest"
import xterm from "@xterm/headless"
import { Effect, Fiber, Stream } from "effect"
import { at, between, bytes, cmd, lines, on, property, steps } from "../support.ts"

const OUTPUT = bytes(
  "old\r\n\x1b[31mred é🚀\x1b[0m\x1b[6n\x1b]11;?\x07\x1b]0;title\x1b\\\x1b[?1049h\x1b[?1h\x1b[?25l\x1b[32m\x1b[H\x1b[2Jg\x1b[mplain\x1b[3;4H\x1b[44mblue\x1b[c\x1bP$qm\x1b\\ end"
)

const show = (chunks: ReadonlyArray<Uint8Array>) => {
  const terminal = new xterm.Terminal({ cols: 20, rows: 5, allowProposedApi: true })
  const answers: Array<string> = []
  terminal.onData((answer) => answer && answers.push(answer))
  for (const chunk of chunks) {
    terminal.input("")
    terminal.write(chunk)
  }
  const { normal, alternate, active } = terminal.buffer
  const rows = [normal, alternate].flatMap((buffer) =>
    [0, 1, 2].map((row) => buffer.getLine(buffer.baseY + row)?.translateToString(true))
  )
  const colours = [
    normal
      .getLine(normal.baseY + 1)
      ?.getCell(0)
      ?.getFgColor(),
    alternate.getLine(0)?.getCell(0)?.getFgColor(),
    alternate.getLine(0)?.getCell(0)?.getBgColor(),
    alternate.getLine(2)?.getCell(3)?.getBgColor()
  ]
  return { answers, picture: [rows, colours, active.type, active.cursorX, terminal.modes.applicationCursorKeysMode] }
}

property(
  "attaching at any byte gives the same picture, and asks the person's terminal nothing",
  { split: between(1, OUTPUT.length - 1), step: between(1, 9) },
  ({ split, step }) => {
    const rest = Array.from({ length: Math.ceil((OUTPUT.length - split) / step) }, (_, index) => [
      OUTPUT.subarray(split + index * step, split + (index + 1) * step),
      1
    ])
    return on(steps(OUTPUT.subarray(0, split), 1000, ...rest.flat()), function* (shell) {
      const { id } = yield* shell.exec({ cmd, tty: true, cols: 20, rows: 5, wait: 250 })
      const { picture, answers } = show(yield* Stream.runCollect(shell.attach(id)))
      assert.deepStrictEqual([picture, answers], [show([OUTPUT]).picture, []])
    })()
  },
  150
)

it.effect(
  "a reader that has fallen behind what is kept gets the screen anew",
  on(
    steps(1000, lines(1, 50_000).replaceAll("\n", "\r\n"), 5000),
    function* (shell) {
      const { id } = yield* shell.exec({ cmd, tty: true, cols: 20, rows: 5, wait: 250 })
      const slowly = Stream.tap(shell.attach(id), () => Effect.sleep(2000))
      const chunks = yield* Fiber.join(yield* at(0, Stream.runCollect(slowly)))
      assert.deepStrictEqual(show(chunks).picture[0], ["49997", "49998", "49999", undefined, undefined, undefined])
      assert.lengthOf(
        chunks.filter((chunk) => chunk[0] === 0x1b),
        2
      )
    },
    { limits: { logBytes: 1000, subscriberBytes: 1000, replyBytes: 100, transcriptBytes: 100 } }
  )
)
