import type { Size } from "../../ProcessBackend.ts"
import { makeDecoder } from "../output/utf8.ts"
import type { Work } from "../runtime/slices.ts"
import { Cleaner } from "../text/Cleaner.ts"
import { OVERLAP, type Pattern } from "../text/Pattern.ts"

/** A search through consecutive output, in bounded memory. */
export class RunningSearch {
  readonly #pattern: Pattern
  readonly #decoder = makeDecoder()
  readonly #cleaner: Cleaner
  #state: "none" | "match" | "match if it ends here" = "none"
  #startIsCut = false

  private constructor(pattern: Pattern, size: Size | undefined) {
    this.#pattern = pattern
    this.#cleaner = new Cleaner({ size })
  }

  /** For the output that follows what `cleaner` has seen. */
  static after(cleaner: Cleaner, pattern: Pattern): RunningSearch {
    const search = new RunningSearch(pattern, cleaner.page.size)
    search.#cleaner.continueFrom(cleaner)
    return search
  }

  /** For output that starts anywhere, even inside a line. */
  afterGap(): RunningSearch {
    const search = new RunningSearch(this.#pattern, this.#cleaner.page.size)
    search.#startIsCut = true
    return search
  }

  get state(): "none" | "match" | "match if it ends here" {
    return this.#state
  }

  /** The chunk is only needed until this returns. */
  feed(chunk: Uint8Array): Work {
    return this.#search(this.#decoder.decode(chunk, { stream: true }))
  }

  *#search(added: string): Work {
    if (added === "") return
    const { page } = this.#cleaner
    yield* this.#cleaner.write(added)
    const text = page.lines().join("\n")
    const matches = (candidate: string): boolean => this.#pattern.find(candidate, { start: this.#startIsCut }) >= 0
    // It is a match for good if it would still be one after a letter, and after a space.
    if (!matches(text)) this.#state = "none"
    else this.#state = matches(`${text}x`) && matches(`${text} `) ? "match" : "match if it ends here"
    const height = page.height
    this.#startIsCut = page.forget(OVERLAP) || (this.#startIsCut && page.height === height)
  }
}
