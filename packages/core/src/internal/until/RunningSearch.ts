import type { Size } from "../../ProcessBackend.ts"
import { makeDecoder } from "../output/utf8.ts"
import type { Work } from "../runtime/slices.ts"
import { Cleaner } from "../text/Cleaner.ts"
import { OVERLAP, type Pattern } from "../text/Pattern.ts"
import { Echo, type EchoedLine } from "./Echo.ts"

export type SearchState = "none" | "match" | "match if it ends here" | "match if it is no echo"

/** A search through consecutive output, in bounded memory. */
export class RunningSearch {
  readonly #pattern: Pattern
  readonly #decoder = makeDecoder()
  readonly #cleaner: Cleaner
  #state: SearchState = "none"
  #startIsCut = false
  #forgottenLines = 0
  /** What the cursor's line had before the search began, such as a prompt. */
  #before = ""
  #echo: Echo | undefined
  #matched = ""

  private constructor(pattern: Pattern, size: Size | undefined) {
    this.#pattern = pattern
    this.#cleaner = new Cleaner({ size })
  }

  /** For the output that follows what `cleaner` has seen. */
  static after(cleaner: Cleaner, pattern: Pattern): RunningSearch {
    const { page } = cleaner
    const search = new RunningSearch(pattern, page.size)
    search.#cleaner.continueFrom(cleaner)
    // A line editor counts on where its line wraps.
    if (page.size !== undefined) search.#before = page.lastLine.slice(0, page.size.cols)
    search.#cleaner.page.print(search.#before)
    return search
  }

  /** For later output, which may start inside a line. */
  restart({ insideLine }: { readonly insideLine: boolean }): RunningSearch {
    const search = new RunningSearch(this.#pattern, this.#cleaner.page.size)
    search.#startIsCut = insideLine
    return search
  }

  get state(): SearchState {
    return this.#state
  }

  /** The lines on which the first matches start. */
  *matchingLines(): Generator<string, undefined> {
    for (let text = this.#matched; text !== "";) {
      const at = this.#pattern.find(text, {})
      if (at < 0) return
      const end = `${text}\n`.indexOf("\n", at)
      yield text.slice(text.lastIndexOf("\n", end - 1) + 1, end)
      text = text.slice(end + 1)
    }
  }

  /** From here on, the echo of this text is not searched. */
  expectEcho(typed: ReadonlyArray<EchoedLine>): void {
    this.#echo = new Echo(typed, this.#forgottenLines + this.#cleaner.page.lines().length - 1)
  }

  /** The chunk is only needed until this returns. */
  feed(chunk: Uint8Array): Work {
    return this.#search(this.#decoder.decode(chunk, { stream: true }))
  }

  *#search(added: string): Work {
    if (added === "") return
    const { page } = this.#cleaner
    yield* this.#cleaner.write(added)
    const lines = page.lines()
    if (lines[0]?.startsWith(this.#before)) lines[0] = lines[0].slice(this.#before.length)
    const searched = this.#echo?.remove(lines, this.#forgottenLines) ?? lines
    const text = searched.join("\n")
    this.#state = this.#stateOf(text, searched.at(-1) ?? "")
    this.#matched = this.#state === "none" ? "" : text

    const height = page.height
    const isCut = page.forget(OVERLAP + (this.#echo?.pending ?? 0))
    this.#startIsCut = isCut || (this.#startIsCut && page.height === height)
    this.#forgottenLines += height - page.height
    if (isCut || page.height < height) this.#before = ""
  }

  #stateOf(text: string, lastLine: string): SearchState {
    const matches = (candidate: string): boolean => this.#pattern.find(candidate, { start: this.#startIsCut }) >= 0
    if (!matches(text)) return "none"
    if (this.#echo?.mayHaveBegun(lastLine) && !matches(text.slice(0, -lastLine.length))) return "match if it is no echo"
    // It is a match for good if it would still be one after a letter, and after a space.
    return matches(`${text}x`) && matches(`${text} `) ? "match" : "match if it ends here"
  }
}
