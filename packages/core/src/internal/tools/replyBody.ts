import * as Arr from "effect/Array"
import type { Reply } from "../../Reply.ts"
import { shorten } from "../text/shorten.ts"
import { type Budget, fitText } from "./budget.ts"

const MAX_ERRORS = 5
const MAX_ERROR_LENGTH = 300

/** What a model is shown of a reply's output. */
export interface ReplyBody {
  readonly output: string
  /** The reply or the budget has left some out. */
  readonly isPartial: boolean
  /** The host's cap, if that is what cut it. */
  readonly cappedAt: number | undefined
  /** A heading and the omitted lines that look like errors, if there are any. */
  readonly errors: ReadonlyArray<string>
}

export const replyBody = (reply: Reply, { tokens, cappedAt }: Budget): ReplyBody => {
  const whole = reply.screenChange?.rows.map(({ number, text }) => `${number}: ${text}`).join("\n") ?? reply.text
  const output = fitText(whole, reply.gap, tokens)
  const isPartial = reply.omitted > 0 || output !== whole
  const errors = omittedErrors(reply, output, isPartial || reply.foldedLines !== undefined)
  return { output, isPartial, cappedAt: output === whole ? undefined : cappedAt, errors }
}

const omittedErrors = ({ errors = [] }: Reply, shown: string, isPartial: boolean): Array<string> => {
  const omitted = Arr.dedupeWith(errors, (a, b) => a.text === b.text).filter(
    ({ text, earlier }) => (isPartial || earlier) && !shown.includes(text)
  )
  const lines = omitted.slice(0, MAX_ERRORS).map(({ number, text }) => `${number}: ${shorten(text, MAX_ERROR_LENGTH)}`)
  if (lines.length === 0) return []
  return [
    `Omitted lines that look like errors${omitted.length > MAX_ERRORS ? `, the first ${MAX_ERRORS}` : ""}:`,
    ...lines
  ]
}

/** Text from a program must not pass for a line of ours. */
export const oneLine = (text: string): string => (/\p{Control}/u.test(text) ? JSON.stringify(text) : text)
