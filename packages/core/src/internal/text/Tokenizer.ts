/** Splits output into text and escape sequences. The cleaner, the screen's shortcuts and the search all use it. */

/** Indexes count in the piece that is being written. A sequence that began in an earlier piece starts at 0. */
export interface Tokens {
  /** It may hold any control character but ESC. */
  readonly text: (text: string) => void
  /** `ESC [ ? 25 h` has the name "?h" and the parameters "25". `ESC 7` has the name "ESC 7". */
  readonly sequence: (name: string, parameters: string, start: number, end: number) => void
  /** A title, a link, an image or the like. The body starts with its kind, such as "]", and is cut if it is long. */
  readonly string?: (body: string, end: number) => void
  /** What followed an ESC, in a sequence that was never finished. */
  readonly stray?: (body: string, end: number) => void
}

const ESC = "\x1b"
const STRING_KINDS = "]PX^_"
// oxlint-disable-next-line no-control-regex
const ENDS_STRING = /[\x07\x1b\n]/g

/** A sequence that runs on for longer is taken for a stray escape, so that it cannot swallow the output. */
const MAX_SEQUENCE = 256
const MAX_STRING = 1 << 20
const MAX_BODY = 4096

type State = "text" | "escape" | "control" | "string" | "string, then escape"

/** It can be fed in any pieces: an unfinished sequence waits for the next one. A line feed ends any sequence. */
export class Tokenizer {
  #state: State = "text"
  #body = ""
  #stringLength = 0
  #start = 0

  clone(): Tokenizer {
    const copy = new Tokenizer()
    copy.#state = this.#state
    copy.#body = this.#body
    copy.#stringLength = this.#stringLength
    return copy
  }

  get isInSequence(): boolean {
    return this.#state !== "text"
  }

  get isInString(): boolean {
    return this.#state === "string"
  }

  /** What has come of the unfinished sequence, after its ESC. */
  get unfinished(): string {
    return this.#body
  }

  /** How many characters ago the unfinished sequence began. */
  get unfinishedLength(): number {
    if (this.#state === "text") return 0
    if (this.#state === "escape" || this.#state === "control") return 1 + this.#body.length
    return 2 + this.#stringLength + (this.#state === "string" ? 0 : 1)
  }

  write(text: string, tokens: Tokens): void {
    this.#start = 0
    for (let at = 0; at < text.length;) {
      switch (this.#state) {
        case "text":
          at = this.#readText(text, at, tokens)
          break
        case "string":
          at = this.#readString(text, at, tokens)
          break
        case "string, then escape":
          at = this.#endString(text, at, tokens)
          break
        default:
          at = this.#readSequence(text, at, tokens)
      }
    }
  }

  #readText(text: string, at: number, tokens: Tokens): number {
    const found = text.indexOf(ESC, at)
    const end = found === -1 ? text.length : found
    if (end > at) tokens.text(text.slice(at, end))
    if (found === -1) return end
    this.#state = "escape"
    this.#start = found
    return found + 1
  }

  #readSequence(text: string, at: number, tokens: Tokens): number {
    const first = text.charAt(at)
    if (this.#body === "" && (first === "[" || STRING_KINDS.includes(first))) {
      this.#state = first === "[" ? "control" : "string"
      this.#body = first
      this.#stringLength = 0
      return at + 1
    }
    const lowestFinal = this.#state === "control" ? 0x40 : 0x30
    const limit = Math.min(text.length, at + MAX_SEQUENCE - this.#body.length)
    let end = at
    while (end < limit && text.charCodeAt(end) >= 0x20 && text.charCodeAt(end) < lowestFinal) end++
    this.#body += text.slice(at, end)
    if (end === text.length) return end

    const code = text.charCodeAt(end)
    const isControl = this.#state === "control"
    const body = this.#finish()
    if (code < lowestFinal || code > 0x7e) {
      tokens.stray?.(body, end)
      return end
    }
    const final = text.charAt(end)
    if (isControl) emitControl(body, final, this.#start, end + 1, tokens)
    else tokens.sequence(`ESC ${body}${final}`, "", this.#start, end + 1)
    return end + 1
  }

  #readString(text: string, at: number, tokens: Tokens): number {
    ENDS_STRING.lastIndex = at
    const limit = at + MAX_STRING - this.#stringLength
    const end = Math.min(ENDS_STRING.exec(text)?.index ?? text.length, limit)
    this.#body += text.slice(at, Math.min(end, at + MAX_BODY - this.#body.length))
    this.#stringLength += end - at
    if (end === text.length) return end
    if (text[end] === ESC) {
      this.#state = "string, then escape"
      return end + 1
    }
    const body = this.#finish()
    if (text[end] !== "\x07") {
      tokens.stray?.(body, end)
      return end
    }
    tokens.string?.(body, end + 1)
    return end + 1
  }

  #endString(text: string, at: number, tokens: Tokens): number {
    const body = this.#finish()
    if (text[at] === "\\") {
      tokens.string?.(body, at + 1)
      return at + 1
    }
    this.#state = "escape"
    this.#start = Math.max(0, at - 1)
    tokens.stray?.(body, this.#start)
    return at
  }

  #finish(): string {
    const body = this.#body
    this.#state = "text"
    this.#body = ""
    return body
  }
}

/** The body is "[", perhaps a private marker such as "?", the parameters, and perhaps some punctuation. */
const emitControl = (body: string, final: string, start: number, end: number, tokens: Tokens): void => {
  const from = body.charCodeAt(1) >= 0x3c ? 2 : 1
  let to = body.length
  while (to > from && body.charCodeAt(to - 1) < 0x30) to--
  tokens.sequence(body.slice(1, from) + body.slice(to) + final, body.slice(from, to), start, end)
}

/** One that is left out is 0. */
export const parseParameters = (parameters: string): Array<number> =>
  parameters === "" ? [] : parameters.split(";").map((parameter) => parseInt(parameter, 10) || 0)
