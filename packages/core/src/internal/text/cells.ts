/** A line as the columns of a terminal. The further columns of a wide character or a tab are empty strings. */
export type Cells = Array<string>

const TAB_STOP = 8
const ZERO_WIDTH = /[\p{Mark}\p{Format}]/u
const WIDE =
  /[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\u{20000}-\u{3fffd}]/u

const widthAt = (character: string, col: number): number => {
  if (character === "\t") return TAB_STOP - (col % TAB_STOP)
  if (character < "\u0300") return 1
  return ZERO_WIDTH.test(character) && col > 0 ? 0 : WIDE.test(character) ? 2 : 1
}

/** Writes `text` over the cells from `start` on, and gives the column after it. */
export const overwrite = (cells: Cells, start: number, text: string): number => {
  while (cells.length < start) cells.push(" ")
  let col = start
  for (const character of text) {
    const width = widthAt(character, col)
    if (width === 0) cells[col - 1] += character
    for (let part = 0; part < width; part++) cells[col++] = part === 0 ? character : ""
  }
  return col
}
