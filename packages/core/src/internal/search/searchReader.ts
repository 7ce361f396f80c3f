import type { Work } from "../runtime/slices.ts"
import type { Listing, Reader } from "./Listing.ts"
import { cannotMatch, type Found, LongLine, matchLine, type Query, textToSearch } from "./matchLine.ts"
import { type Block, linesOf } from "./scan.ts"

export interface Search extends Query {
  readonly startLine: number
  readonly maxMatches: number
  readonly context: number
}

/** Lists the lines that match, with their context. It holds one block, however long the lines are. */
export const searchReader = (listing: Listing, search: Search): Reader => {
  const { context, startLine } = search
  let before: Array<Found> = []
  let owed = 0
  let matches = 0
  let long: LongLine | undefined

  const consider = (found: Found): "stop" | undefined => {
    const [line] = found
    if (line.number < startLine) return undefined
    if (!line.match && owed === 0) {
      if (before.push(found) > 2 * context) before = before.slice(before.length - context)
      return undefined
    }
    const group = [...before.filter(([{ number }]) => number >= line.number - context), found]
    const fits = listing.fits(group.map(([{ text }]) => text).join("\n"))
    if ((line.match && matches++ === search.maxMatches) || (!fits && listing.lines.length > 0)) {
      return listing.stopAt(group[0]?.[0].number ?? line.number)
    }
    for (const [member, note] of fits ? group : [found]) listing.add(member, note)
    before = []
    owed = line.match ? context : owed - 1
    return undefined
  }

  const finishLongLine = (): "stop" | undefined => {
    const found = long?.found
    long = undefined
    return found && consider([found])
  }

  function* visitPart(block: Block): Work<"stop" | undefined> {
    const { start, cut } = block
    long ??= new LongLine(start.line, search)
    for (const [, part] of linesOf(block)) yield* long.feed(part, start.column, cut)
    return cut ? undefined : finishLongLine()
  }

  function* visitLines(block: Block): Work<"stop" | undefined> {
    const canSkip = owed === 0 && cannotMatch(textToSearch(block.bytes, search), search)
    if (canSkip && context === 0) return undefined
    const first = canSkip ? block.end.line - context : 0
    for (const [number, line] of linesOf(block)) {
      if (number < first) continue
      if (consider(yield* matchLine(number, line, search)) === "stop") return "stop"
      yield
    }
    return undefined
  }

  return {
    *visit(block) {
      if (long !== undefined && long.number !== block.start.line && finishLongLine() === "stop") return "stop"
      if (block.end.line < startLine) return undefined
      return yield* block.cut || block.start.column > 0 ? visitPart(block) : visitLines(block)
    },
    // oxlint-disable-next-line require-yield
    *end() {
      finishLongLine()
    }
  }
}
