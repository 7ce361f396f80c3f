import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Ref from "effect/Ref"
import { timer } from "../runtime/clock.ts"
import { forkNow } from "../runtime/fibers.ts"
import { Notifier } from "../runtime/Notifier.ts"
import { watchedIn } from "../session/watched.ts"
import { Cleaner } from "../text/Cleaner.ts"
import type { Pattern } from "../text/Pattern.ts"
import { shorten } from "../text/shorten.ts"
import { makeSearcher } from "../until/Searcher.ts"
import { type Finding, originAt } from "./Finding.ts"
import type { StartLookout } from "./Lookout.ts"

/** Further matches that wait with these are only said to exist. */
const MAX_WAITING = 5
const MAX_LINE = 300

/** A line that matches gets this many milliseconds to end. */
const LINE_WAIT = 250

interface Match {
  readonly line: string
  readonly time: number
  /** Where the search stood after it. */
  readonly offset: number
  readonly more: boolean
}

/** Finds the lines of unread output that match, each with the time at which it came. */
export const matchLookout = (pattern: Pattern, source: string): StartLookout =>
  Effect.fnUntraced(function* ({ session, seen, pass, onFound }) {
    const { output } = session
    const seenOffset = (): number => Math.max(seen().offset, seen().matches.get(source) ?? 0)
    const matches = yield* Ref.make<ReadonlyArray<Match>>([])
    const unseen = (all: ReadonlyArray<Match>): Array<Match> => all.filter(({ offset }) => offset > seenOffset())
    const searched = yield* Ref.make(seenOffset())
    const progressed = new Notifier()

    const search = Effect.gen(function* () {
      const watched = watchedIn(session)
      const { offset, cleaner } = watched.reported
      const from = seenOffset()
      const start = { offset: from, cleaner: from === offset ? cleaner : new Cleaner({ size: cleaner.page.size }) }
      const searcher = yield* makeSearcher({ ...watched, reported: { ...watched.reported, ...start } }, pattern)

      /** The first sight of a match whose line is still being printed. A redraw may yet hide it. */
      let begun: { readonly lines: ReadonlyArray<string>; readonly time: number } | undefined
      const sight = (): NonNullable<typeof begun> => ({
        lines: searcher
          .search()
          .matchingLines()
          .take(MAX_WAITING + 1)
          .toArray(),
        time: output.arrivalOf(searcher.offset() - 1).time
      })

      const record = Effect.suspend(() => {
        const latest = sight()
        const { lines } = latest.lines.length > 0 ? latest : (begun ?? latest)
        const place = { time: (begun ?? latest).time, offset: searcher.offset(), more: false }
        const found = lines.map((line) => ({ ...place, line: shorten(line, MAX_LINE) }))
        begun = undefined
        searcher.restart()
        return Ref.update(matches, (all) => bounded([...unseen(all), ...found]))
      }).pipe(Effect.map(onFound))

      const step = Effect.gen(function* () {
        const { end, time } = output.arrivalOf(searcher.offset())
        yield* searcher.step(Math.min(output.end, end), { byLines: true })
        if (searcher.search().state === "match") begun ??= sight()
        if (begun !== undefined && (!searcher.isInsideLine() || time - begun.time >= LINE_WAIT)) yield* record
        if (!searcher.isInsideLine() && unseen(yield* Ref.get(matches)).length === 0) {
          pass({ matches: new Map([[source, searcher.offset()]]) })
        }
        yield* Ref.set(searched, searcher.offset())
        progressed.notify()
      })

      while (true) {
        while (searcher.offset() < output.end) {
          yield* step
          if (searcher.offset() < output.end) yield* Effect.yieldNow
        }
        const next = yield* Effect.raceAll([
          Effect.as(output.beyond(searcher.offset()), "output"),
          Effect.as(begun === undefined ? searcher.confirmed : timer(LINE_WAIT), "match"),
          Effect.as(session.outputEnds, "end")
        ])
        if (searcher.offset() < output.end) continue
        if (begun !== undefined || searcher.search().state !== "none") yield* record
        if (next === "end") return
      }
    })
    const searching = yield* forkNow(Effect.scoped(Effect.andThen(output.retain, search)))

    const toFinding = ({ line, time, offset, more }: Match): Finding => ({
      notice: { _tag: "Matched", ...originAt(session, time), line, more },
      time,
      seen: { matches: new Map([[source, offset]]) }
    })
    return {
      findings: () => unseen(Ref.getUnsafe(matches)).map(toFinding),
      caughtUp: Effect.suspend(() => {
        const { end } = output
        const finished = Effect.asVoid(Fiber.await(searching))
        if (Deferred.isDoneUnsafe(session.process.closed)) return finished
        return Effect.raceAll([progressed.until(() => Ref.getUnsafe(searched) >= end), finished])
      })
    }
  })

/** The last that is kept stands for those that are not, and so takes the offset after them. */
const bounded = (matches: ReadonlyArray<Match>): ReadonlyArray<Match> => {
  const offset = matches.at(-1)?.offset ?? 0
  const isOver = matches.length > MAX_WAITING
  return matches
    .slice(0, MAX_WAITING)
    .map((match, index) => (isOver && index === MAX_WAITING - 1 ? { ...match, offset, more: true } : match))
}
