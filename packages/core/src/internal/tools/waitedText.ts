import * as Duration from "effect/Duration"
import type { Notice, Waited } from "../../Notice.ts"
import { noticesText, noticeText } from "../notices/noticeText.ts"
import { encode } from "../output/utf8.ts"
import { type Budget, tokensIn } from "./budget.ts"

const MAX_END_NOTES = 10

export const waitedText = (waited: Waited, elapsed: Duration.Duration, budget: Budget): string =>
  [newsText(waited, elapsed, budget), ...endNotes(waited.ends ?? []).map((note) => `Note: ${note}`)].join("\n")

const newsText = ({ notices, running, atPrompt = [] }: Waited, elapsed: Duration.Duration, budget: Budget): string => {
  const names = running.map((id) => (atPrompt.includes(id) ? `${id} (waits for input)` : id))
  const stillRunning = `Still running: ${names.join(", ")}`
  if (notices.length === 0) {
    if (running.length === 0) return "None of them is running."
    return `Nothing happened in ${Duration.toSeconds(elapsed).toFixed(1)} s. ${stillRunning}`
  }
  const tokens = tokensIn(encode(noticesText(notices, Infinity)))
  const news = noticesText(notices, Math.max(1, Math.floor((notices.length * budget.tokens) / tokens)))
  const hasShrunk = notices.some(({ id }) => !running.includes(id))
  return hasShrunk && running.length > 0 ? `${news}\n${stillRunning}` : news
}

export const endNotes = (ends: ReadonlyArray<Notice>): ReadonlyArray<string> => {
  const notes = ends.slice(0, MAX_END_NOTES).map((end) => noticeText(end, { timed: false }).replace(/\.?$/, "."))
  const others = [...new Set(ends.slice(MAX_END_NOTES).map(({ id }) => id))]
  return others.length === 0 ? notes : [...notes, `More ended in sessions ${others.join(", ")}.`]
}
