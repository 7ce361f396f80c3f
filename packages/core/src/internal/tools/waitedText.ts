import * as Duration from "effect/Duration"
import type { Notice, Waited } from "../../Notice.ts"
import { noticesText, noticeText } from "../notices/noticeText.ts"
import { encode } from "../output/utf8.ts"
import { type Budget, tokensIn } from "./budget.ts"

const MAX_END_NOTES = 10

export const waitedText = ({ notices, running }: Waited, elapsed: Duration.Duration, budget: Budget): string => {
  if (notices.length === 0) {
    return `Nothing happened in ${Duration.toSeconds(elapsed).toFixed(1)} s. Still running: ${running.join(", ")}`
  }
  const tokens = tokensIn(encode(noticesText(notices, Infinity)))
  return noticesText(notices, Math.max(1, Math.floor((notices.length * budget.tokens) / tokens)))
}

export const endNotes = (ends: ReadonlyArray<Notice>): ReadonlyArray<string> => {
  const notes = ends.slice(0, MAX_END_NOTES).map((end) => noticeText(end, { timed: false }).replace(/\.?$/, "."))
  const others = [...new Set(ends.slice(MAX_END_NOTES).map(({ id }) => id))]
  return others.length === 0 ? notes : [...notes, `More ended in sessions ${others.join(", ")}.`]
}
