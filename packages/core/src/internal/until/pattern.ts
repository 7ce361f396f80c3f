import * as Bytes from "effect/Bytes"
import * as Effect from "effect/Effect"
import { scan } from "../log/scan.ts"
import type { Excerpt } from "../output/HeadTail.ts"
import { makeDecoder } from "../output/utf8.ts"
import type { Session } from "../session/Session.ts"
import { Cleaner } from "../text/Cleaner.ts"
import { OVERLAP, type Pattern } from "../text/Pattern.ts"

/** A match that needs the output to end where it does, as `1$` does in "1" of "10", holds after this much silence. */
const CONFIRM = 10

/**
 * Searches what is unread, and then all that comes. While the search is behind, the process's output is held back,
 * so no flood can carry a match past it, and no pattern can block the host.
 */
export const awaitMatch = Effect.fnUntraced(function* (session: Session, pattern: Pattern) {
  const { unread, process } = session
  const arrived: Array<Uint8Array> = []
  const backlog = unread.peek()
  const [start, end] = [unread.total - unread.size, unread.total]
  const untap = unread.tap((chunk) => arrived.push(new Uint8Array(chunk)))
  yield* Effect.addFinalizer(() => Effect.sync(untap))

  const holdingOutput = <A>(work: Effect.Effect<A>): Effect.Effect<A> =>
    Effect.scoped(Effect.andThen(process.holdOutput, work))

  if (backlog.omitted > 0 && (yield* holdingOutput(searchOmitted(session, pattern, backlog, start, end)))) return
  const search = new Search(session, pattern, backlog.omitted > 0 ? "middle" : "start")
  arrived.unshift(backlog.omitted > 0 ? backlog.tail : backlog.head)

  while (true) {
    const bytes = Bytes.concat(arrived.splice(0))
    const more = unread.nextArrival()
    yield* bytes.length > pattern.slice ? holdingOutput(search.feedAll(bytes)) : search.feedAll(bytes)
    if (search.state === "match") return
    yield* search.state === "none" ? more : Effect.raceAll([more, Effect.sleep(CONFIRM)])
    if (arrived.length === 0) return
  }
}, Effect.scoped)

/** Output that was omitted before the call began is only in the log. Without that, the head is all there is. */
const searchOmitted = Effect.fnUntraced(function* (
  session: Session,
  pattern: Pattern,
  { head }: Excerpt,
  start: number,
  end: number
): Effect.fn.Return<boolean> {
  const inHead = new Search(session, pattern, "start")
  yield* inHead.feedAll(head)
  if (inHead.state === "match" || session.log === undefined) return inHead.state === "match"
  const inLog = new Search(session, pattern, "start")
  yield* scan(session.log, { start, end, blockBytes: pattern.slice }, (block) => {
    inLog.feed(block.bytes.subarray(Math.max(0, start - block.start.offset)))
    return inLog.state === "match" ? "stop" : undefined
  })
  return inLog.state === "match"
})

/** A search through consecutive output, in bounded memory. */
class Search {
  state: "none" | "match" | "match if it ends here" = "none"
  readonly #pattern: Pattern
  readonly #decoder = makeDecoder()
  readonly #cleaner: Cleaner
  #startIsCut: boolean

  constructor({ emulator, narrator }: Session, pattern: Pattern, from: "start" | "middle") {
    this.#pattern = pattern
    this.#cleaner = new Cleaner({ size: emulator?.size })
    this.#startIsCut = from === "middle"
    if (from === "start") this.#cleaner.continueFrom(narrator.cleaner)
  }

  readonly feedAll = Effect.fnUntraced({ self: this }, function* (bytes: Uint8Array): Effect.fn.Return<void> {
    for (let at = 0; at < bytes.length && this.state !== "match"; at += this.#pattern.slice) {
      if (at > 0) yield* Effect.yieldNow
      this.feed(bytes.subarray(at, at + this.#pattern.slice))
    }
  })

  feed(chunk: Uint8Array): void {
    if (chunk.length === 0) return
    const { page } = this.#cleaner
    this.#cleaner.write(this.#decoder.decode(chunk, { stream: true }))
    const text = page.lines().join("\n")
    const matches = (candidate: string): boolean => this.#pattern.find(candidate, { start: this.#startIsCut }) >= 0
    // It is a match for good if it would still be one after a letter, and after a space.
    this.state = !matches(text)
      ? "none"
      : matches(`${text}x`) && matches(`${text} `)
        ? "match"
        : "match if it ends here"
    const height = page.height
    this.#startIsCut = page.forget(OVERLAP) || (this.#startIsCut && page.height === height)
  }
}
