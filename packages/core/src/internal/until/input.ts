import * as Effect from "effect/Effect"
import { timer } from "../runtime/clock.ts"
import { SILENCE, silenceOfPrompt } from "../terminal/prompts.ts"
import { isUnchangedSince, type StartWatch, type Watch, type Watched, type WatchedTerminal } from "./Watch.ts"

/** In silence, probes come at doubling intervals up to this. A prompt is output, which brings one at once. */
const MAX_INTERVAL = 2000

/** A program that keeps printing is probed less and less eagerly, down to once in this many milliseconds. */
const MAX_BACKOFF = 25

/** Most of a shell's commands are over within this many milliseconds. */
const SHORT_COMMAND = 5

/** A wait for input that takes no longer than this to settle is worth staying for. */
const MAX_SETTLE = 250

/** Holds when the terminal's program waits for input: by a shell's own word, the kernel's, or the terminal's looks. */
export const watchInput: StartWatch = (watched) =>
  Effect.sync(() => watched.terminal && inputWatch(watched, watched.terminal))

export const inputWatch = (
  { output, writes, reported: { prompt } }: Pick<Watched, "output" | "writes" | "reported">,
  terminal: WatchedTerminal
): Watch => {
  const { display, lastInput } = terminal
  let seen = output.end
  let bursts = 0
  const backoff = (): number => Math.min(MAX_BACKOFF, Math.floor(bursts / 8))

  const answersPrompt = (): boolean => prompt?.typed === writes() - 1 && lastInput()?.endsLine === true

  /** How far a shell that had at most one line to run has got with its next prompt. */
  const shellPrompt = Effect.gen(function* (): Effect.fn.Return<"drawn" | "coming" | undefined> {
    const input = lastInput()
    if (input !== undefined && !(input.isOneLine && answersPrompt())) return undefined
    if (display.shell.isRunning || (display.shell.promptOffset ?? 0) <= (input?.offset ?? 0)) return undefined
    const { bracketedPaste, beforeCursor } = yield* display.atCursor
    if (beforeCursor === "") return "coming"
    return bracketedPaste ? "drawn" : undefined
  })

  const answersKey = (): boolean => lastInput()?.endsLine === false && writes() > (prompt?.typed ?? 0)

  /** A wait that is incidental leaves the question to what the terminal shows. */
  const probe = Effect.map(probeOf(terminal), (found) =>
    typeof found === "object" && found.isIncidental && !answersKey() ? undefined : found
  )

  const hasReacted = (): boolean => output.end > (lastInput()?.offset ?? 0)

  /** Where more output is likely to come at once, a probe would only take the processor from the program. */
  const delayOfProbe = (): number => {
    const { promptOffset = Infinity, commandOffset, isRunning } = display.shell
    const typedAt = lastInput()?.offset ?? 0
    const wentToShell = !isRunning || commandOffset > typedAt
    if (wentToShell && promptOffset <= typedAt) return SHORT_COMMAND
    return !hasReacted() || output.endsLine ? 1 : 0
  }

  const inSilence = Effect.gen(function* () {
    if (isUnchangedSince(prompt, { output, writes })) return yield* Effect.never
    yield* display.modes
    const shown = yield* shellPrompt
    if (shown === "drawn") return "input" as const
    const delay = shown === "coming" ? SHORT_COMMAND : delayOfProbe()
    if (delay > 0) yield* Effect.sleep(delay)
    const first = yield* probe
    if (!isCertain(first)) {
      yield* Effect.raceAll([askKernel(probe, first, Math.max(1, backoff())), guess(terminal, hasReacted)])
    }
    return "input" as const
  })

  return {
    inSilence,
    read: (end) =>
      Effect.sync(() => {
        if (end > seen) bursts++
        seen = end
        return { offset: end, nextReadAfter: backoff() }
      }),
    // Where the kernel cannot tell, a prompt that was answered and has not come back is the sign of work.
    isWorking: Effect.map(
      probe,
      (found) => found === "working" || (answersPrompt() && (found?.settle ?? 0) <= MAX_SETTLE)
    )
  }
}

/** A program that waits for the terminal's answer, or has input on its way, is not waiting for the caller. */
const probeOf = (terminal: WatchedTerminal): WatchedTerminal["probe"] =>
  Effect.flatMap(terminal.display.modes, () => (terminal.isTyping() ? Effect.succeed("working") : terminal.probe))

type Probed = Effect.Success<WatchedTerminal["probe"]>

const isCertain = (found: Probed): boolean => typeof found === "object" && found.settle === 0

/** Completes when the kernel is certain, or says twice alike, that the program is blocked on its input. */
const askKernel = Effect.fnUntraced(function* (probe: Effect.Effect<Probed>, first: Probed, firstInterval: number) {
  for (let last = first, interval = firstInterval; ; interval = Math.min(MAX_INTERVAL, interval * 2)) {
    yield* Effect.sleep(typeof last === "object" ? Math.max(last.settle, interval / 8) : interval)
    const next = yield* probe
    if (isCertain(next) || (typeof next === "object" && typeof last === "object" && next.stamp === last.stamp)) return
    last = next
  }
})

/** Completes when the terminal has shown a prompt for long enough, unless the kernel knows better. */
const guess = Effect.fnUntraced(function* (terminal: WatchedTerminal, hasReacted: () => boolean) {
  if (terminal.mode === undefined) return yield* Effect.never
  // Until the program has answered a line, the prompt that shows is the old one. A key may have no effect.
  if (!hasReacted()) yield* terminal.lastInput()?.endsLine === false ? timer(SILENCE.possible) : Effect.never
  for (let silence = 0, step: number = SILENCE.sure; ; step = Math.min(MAX_INTERVAL, silence * 4)) {
    yield* timer(step)
    silence += step
    const needed = silenceOfPrompt({ ...(yield* terminal.display.atCursor), ...(yield* terminal.mode) })
    if (needed !== undefined && needed <= silence && (yield* probeOf(terminal)) !== "working") return
  }
})
