/** What a shell could make of typed input, which may come in pieces and as keys. */

/** Of a line that is not finished, this many pieces are kept apart. */
const MAX_PIECES = 32

const ERASE = "\x7f"

const KEYS: Readonly<Record<string, string>> = { space: " ", tab: "\t", backspace: ERASE, bspace: ERASE }

/** Any other named key may end or abandon the line. */
const textOf = (key: string): string => (Array.from(key).length === 1 ? key : (KEYS[key.toLowerCase()] ?? "\0"))

const edited = (typed: string): string => {
  const characters: Array<string> = []
  for (const character of typed) {
    if (character === ERASE || character === "\b") characters.pop()
    else characters.push(/[^\P{Control}\t]/u.test(character) ? "\n" : character)
  }
  return characters.join("").trim()
}

export interface Typed {
  /** An earlier piece may have been an answer to another program, so the line could start at any of them. */
  readonly readings: ReadonlyArray<string>
  readonly unfinished: ReadonlyArray<string>
}

export const afterTyping = (unfinished: ReadonlyArray<string>, input: string, keys: ReadonlyArray<string>): Typed => {
  const latest = input + keys.map((key) => (/^(enter|return)$/i.test(key) ? "\n" : textOf(key))).join("")
  const pieces = [...unfinished, latest]
  const readings = pieces.map((_, start) => edited(pieces.slice(start).join("")))
  const lines = latest.split(/[\r\n]/)
  const rest = (lines.length > 1 ? lines.slice(-1) : pieces).filter((piece) => piece !== "")
  return {
    readings: [...new Set(readings)].filter((reading) => reading !== ""),
    unfinished: rest.length > MAX_PIECES ? [rest.slice(0, 2).join(""), ...rest.slice(2)] : rest
  }
}
