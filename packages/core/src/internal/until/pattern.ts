import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import { scan } from "../log/scan.ts"
import type { Excerpt } from "../output/HeadTail.ts"
import { boundaryAfter, makeDecoder } from "../output/utf8.ts"
import type { Session } from "../session/Session.ts"
import { Cleaner } from "../text/Cleaner.ts"
import { OVERLAP, type Pattern } from "../text/Pattern.ts"

/** The most that is searched without letting the event loop turn. */
const SLICE = 64 * 1024

/** A match that needs the output to end where it does, as `1$` does in "1" of "10", holds after this much silence. */
const CONFIRM = 10

/** Searches what is unread, and then every chunk as it comes, so that no flood can carry a match past it. */
export const awaitMatch = (session: Session, pattern: Pattern): Effect.Effect<void> =>
  Effect.suspend(() => {
    const { unread } = session
    const backlog = unread.peek()
    const isSmall = backlog.omitted === 0 && backlog.head.length <= SLICE
    const latest = backlog.omitted === 0 ? backlog.head : backlog.tail
    const live = new Search(session, pattern, isSmall ? "start" : "middle")
    const hit = Latch.makeUnsafe()
    const feed = (chunk: Uint8Array): void => {
      if (live.feed(chunk) !== "none") hit.openUnsafe()
    }
    feed(isSmall ? latest : latest.subarray(boundaryAfter(latest, Math.max(0, latest.length - OVERLAP))))

    const confirmed = Effect.gen(function* () {
      while (true) {
        yield* hit.await
        // The latch opens while a chunk is being delivered. The caller must not resume inside that.
        yield* Effect.yieldNow
        if (live.state === "match") return
        hit.closeUnsafe()
        const seen = unread.total
        yield* Effect.raceAll([unread.nextArrival(), Effect.sleep(CONFIRM)])
        if (unread.total === seen) return
      }
    })
    const earlier = isSmall ? Effect.never : searchBacklog(session, pattern, backlog)
    const untap = unread.tap(feed)
    return Effect.ensuring(Effect.raceAll([confirmed, earlier]), Effect.sync(untap))
  })

/** What was omitted from the unread output before this call began is only in the log. */
const searchBacklog = (session: Session, pattern: Pattern, { head, omitted, tail }: Excerpt): Effect.Effect<void> => {
  const end = session.unread.total
  const start = end - session.unread.size
  return Effect.gen(function* () {
    for (const [bytes, from] of [
      [head, "start"],
      [tail, "middle"]
    ] as const) {
      const search = new Search(session, pattern, from)
      for (let at = 0; at < bytes.length; at += SLICE) {
        if (search.feed(bytes.subarray(at, at + SLICE)) === "match") return
        yield* Effect.yieldNow
      }
    }
    const search = new Search(session, pattern, "start")
    if (omitted > 0 && session.log !== undefined) {
      yield* scan(session.log, start, end, (block) =>
        search.feed(block.bytes.subarray(Math.max(0, start - block.start.offset))) === "match" ? "stop" : undefined
      )
    }
    if (search.state !== "match") return yield* Effect.never
  })
}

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

  feed(chunk: Uint8Array): Search["state"] {
    if (this.state === "match" || chunk.length === 0) return this.state
    const { page } = this.#cleaner
    this.#cleaner.write(this.#decoder.decode(chunk, { stream: true }))
    const text = page.lines().join("\n")
    const matches = (candidate: string): boolean => this.#pattern.find(candidate, { start: this.#startIsCut }) >= 0
    this.state = !matches(text)
      ? "none"
      : matches(`${text}0`) && matches(`${text} `)
        ? "match"
        : "match if it ends here"
    const height = page.height
    this.#startIsCut = page.forget(OVERLAP) || (this.#startIsCut && page.height === height)
    return this.state
  }
}
