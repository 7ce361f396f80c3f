import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import type { ProcessInput, InputWait } from "@unified-exec/core/ProcessBackend"

/** What a script's input holds before a write has to wait, as a terminal's does. */
const CAPACITY = 4096

/** Both ends of a scripted process's input. */
export class ScriptedInput implements ProcessInput {
  readonly #changed = Latch.makeUnsafe()
  readonly #decoder = new TextDecoder()
  readonly #isTerminal: boolean
  readonly #echo: (text: string) => Effect.Effect<void>
  #held = ""
  #eof: boolean
  #gone = false
  #waiting = false
  #listening = 0
  #activity = 0

  constructor(kind: "terminal" | "pipe" | "none", echo: (text: string) => Effect.Effect<void>) {
    this.#echo = echo
    this.#isTerminal = kind === "terminal"
    this.#eof = kind === "none"
  }

  readonly write: ProcessInput["write"] = Effect.fnUntraced({ self: this }, function* (bytes, onTaken) {
    for (let start = 0; start < bytes.length;) {
      yield* this.#until(() => this.#gone || this.#held.length < CAPACITY)
      if (this.#gone) return
      const piece = bytes.subarray(start, start + CAPACITY - this.#held.length)
      const text = this.#decoder.decode(piece, { stream: true })
      yield* this.#echo(text)
      this.#held += text
      start += piece.length
      onTaken(piece.length)
      yield* this.#wake
    }
  })

  readonly end: Effect.Effect<void> = Effect.suspend(() => {
    this.#eof = true
    return this.#wake
  })

  /** Takes what is held, or with `toLineEnd` no more than one line of it. */
  take(toLineEnd: boolean): Effect.Effect<string | undefined> {
    const wait = Effect.suspend(() => {
      this.#waiting = true
      return Effect.ensuring(
        this.#until(() => this.#held !== "" || this.#eof),
        Effect.sync(() => (this.#waiting = false))
      )
    })
    return Effect.flatMap(wait, () => {
      const length = (toLineEnd ? this.#held.search(/[\r\n]/) + 1 : 0) || this.#held.length
      const text = this.#held.slice(0, length)
      this.#held = this.#held.slice(length)
      this.#activity++
      // A terminal's EOF is a keystroke, and is used up.
      if (text === "" && this.#isTerminal) this.#eof = false
      return Effect.as(this.#changed.release, text === "" ? undefined : text)
    })
  }

  listening<A>(work: Effect.Effect<A>): Effect.Effect<A> {
    return Effect.acquireUseRelease(
      Effect.sync(() => this.#listening++),
      () => work,
      () => Effect.sync(() => this.#listening--)
    )
  }

  probe(): InputWait | undefined {
    if (this.#listening > 0) this.#activity++
    return this.#waiting || this.#listening > 0 ? { stamp: String(this.#activity), settle: 1 } : undefined
  }

  get isWaiting(): boolean {
    return this.#waiting
  }

  get hasUnread(): boolean {
    return this.#held !== ""
  }

  discard(): void {
    this.#held = ""
  }

  readonly shutDown: Effect.Effect<void> = Effect.suspend(() => {
    this.#gone = true
    return this.#wake
  })

  get #wake(): Effect.Effect<void> {
    this.#waiting = false
    return Effect.asVoid(this.#changed.release)
  }

  #until(holds: () => boolean): Effect.Effect<void> {
    return Effect.whileLoop({ while: () => !holds(), body: () => this.#changed.await, step: () => {} })
  }
}
