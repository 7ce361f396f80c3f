import type { LogLine, LogPage } from "../../Log.ts"
import { encode } from "../output/utf8.ts"
import type { Work } from "../runtime/slices.ts"
import type { LineText } from "./lineText.ts"
import type { Block } from "./scan.ts"

/** What a line's number and its line feed add to its text. */
const LINE_OVERHEAD = 8

/** The lines of a page as they are gathered, within its budget of bytes. */
export class Listing {
  readonly lines: Array<LogLine> = []
  readonly notes = new Set<NonNullable<LineText["note"]>>()
  next: LogPage["next"]
  room: number

  constructor(maxBytes: number) {
    this.room = maxBytes
  }

  fits(text: string): boolean {
    return text.length <= this.room && encode(text).length <= this.room
  }

  add(line: LogLine, note: LineText["note"]): void {
    this.lines.push(line)
    this.room -= encode(line.text).length + LINE_OVERHEAD
    if (note !== undefined) this.notes.add(note)
  }

  stopAt(startLine: number, startByte: number = 0): "stop" {
    this.next = { startLine, startByte }
    return "stop"
  }
}

/** Takes a log's blocks in order, and fills a listing from them. */
export interface Reader {
  readonly visit: (block: Block) => Work<"stop" | undefined>
  /** The log ended without a "stop". */
  readonly end: () => Work
}
