/**
 * Tells the lines that only report progress from all others. A line counts as progress only on evidence, so whatever is
 * not recognised stays. No pattern here can backtrack far.
 */

/** A longer line is not looked at. */
const MAX_LENGTH = 4096

const anyOf = (patterns: ReadonlyArray<RegExp>, flags?: string): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), flags)

/** As grep prints it, after the name of its file. */
const SEARCH_HIT = /^(?=[^:]{0,300}[./])[A-Za-z_./][\w./-]{0,300}:[^:\s]/

/** A test starts or passes. The rest of the line is its name, which may hold any word. */
const TEST_MARK = anyOf([
  /^\s{0,16}(?:[✓✔√▶] |ok \d|(?:--- )?PASS\b|=== RUN |Start {1,6}\d{1,6}: |# Subtest: |\[ {1,7}(?:RUN|OK) {1,7}\])/,
  /(?:^|\.\.\. ?)(?:ok|OK)\s?$/,
  /\sPASSED(?: {1,200}\[ {0,2}\d{1,3}%\])?\s?$/,
  /(?:\sPassed {1,8}[\d.]{1,12} sec|\d s = \.)\s?$/,
  /^\S{1,200} \.{1,200}(?: {1,200}\[ {0,2}\d{1,3}%\])\s?$/
])

/** These outweigh that mark. Some runners give it to a test that did not run. */
const NOT_PASSED =
  /^\s{0,16}(?:not ok|[✖✗✘✕×]|(?:--- )?FAIL|ERROR)|# ?(?:skip|todo)\b|\b\d{1,6} (?:skipped|todo|failed)\b/i

const ALARM_WORDS =
  "err(?:ors?)?|fail(?:s|ed|ing|ures?)?|fatal|panic(?:ked)?|warn(?:ings?)?|deprecat(?:ed|ion)|skip(?:ped|ping)|ignor(?:ed|ing)|" +
  "abort(?:ed|ing)?|retry(?:ing)?|time[d ]{0,2}out|denied|refused|invalid|missing|unable|cannot|could not|not found|exception|critical|killed|nan"

/** A word in a path or a name, as in `error.c`, is no alarm. Neither is a count of zero. */
const ALARM = new RegExp(`(?<![\\w./-]|\\b0 )(?:${ALARM_WORDS})(?![\\w/-]|\\.\\w|[:=] ?0\\b)|[✖✗✘✕×⚠]`, "i")

const ERROR_CLASS = /[A-Za-z](?:Error|Exception|Killed)\b(?![./])/

const TIME = /(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d?:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d| [AP]M)?/

const STARTS_WITH_TIME = new RegExp(`^\\[?${TIME.source}`)

/** What loggers put before a message, in any order: a time, a level, and the name of a job or a module. */
const PREFIX = new RegExp(
  String.raw`^(?:\s{0,16}(?:\[?${TIME.source}\]?|\[? ?(?:info|debug|trace)\b ?\]?:?|(?:\[[a-z][\w -]{0,30}\]|[a-z][\w.-]{0,30}(?::| {1,20}\|))(?= ))[\s|-]{0,8}){0,5}`,
  "i"
)

/** A routine level, wherever it is. A line that only says "debug" may be a print that the model has added. */
const LEVEL = anyOf([
  /(?<![\w./:-])INFO\b|^\w{0,12} ?\[?(?:info|http)\b(?!:\/)|level"?[=:] ?"?info\b/,
  new RegExp(`${TIME.source}.{0,40}?\\b(?:[Ii]nfo|[Dd]ebug|DEBUG|[Tt]race|TRACE)\\b`)
])

/** As in `[ 42%]`, `(3/120)` and `step 3 of 120`. */
const COUNTER = /^\s{0,16}\[ {0,2}\d{1,3}%\]|(?<![\w./-])[[(]? {0,6}\d{1,7}(?:\/| of )\d{2,7}[\])]?(?![\w./-])/

/** One that is no part of a name or a version. */
const PLAIN_NUMBER = /(?<![\w./-])\d{1,15}(?:\.\d{1,15})?(?![\w./-])/g

const DURATION = /\b\d{1,9}(?:\.\d{1,9})? ?(?:[mµn]?s|secs?)\b|(?<=_ms: )[\d.]{1,24}/g

/** Durations differ in every line. All that counts of one is whether it is a second or more. */
const maskDuration = (duration: string): string =>
  /^[1-9]\d{3,}[\d.]* ?ms|^[1-9][\d.]* ?s/.test(duration) ? "slow" : "fast"

/** In the past tense most verbs could head a result, as "matched" and "changed" do. These are work. */
const VERB = new RegExp(
  "^(?:(?:appl[yi]|build|bundl|check|compil|cop[yi]|download|extract|fetch|generat|index|install|link|load|migrat|" +
    "pars|prepar|process|pull|render|scann|seed|transform|unpack|upload|writ)(?:ed|ing)|built|wrote)\\s",
  "i"
)

const ACTION = anyOf([
  /^[A-Z][a-z]{2,16}ing\s/,
  /^(?:Get:\d{1,6}|Requirement already)\s/,
  /: (?:ok|OK)$/,
  // A quiet build, as in `CC net/socket.o`.
  /^[A-Z]{2,8} {1,12}[\w./-]{1,300}\.\w{1,4}$/
])

/** An action with a result, as in `Checking db: 12 rows`, is data. */
const RESULT = /(?::|->|→) (?!https?:|ok$|OK$)\S|=/

/** A command as a build tool echoes it: a program, an option or a redirection, and then a file. */
const isCommand = ([program = "", ...args]: ReadonlyArray<string>): boolean =>
  /^[a-z./][\w./+-]*$/.test(program) &&
  args.some((word) => /^(?:--?[A-Za-z]|>$)/.test(word)) &&
  args.some((word) => /\w[./][A-Za-z]/.test(word))

const REQUEST = /\b(?:GET|HEAD|POST|PUT|PATCH|DELETE) (?:\S{1,2000} (?:HTTP\/[\d.]{1,3}"? )?)?(?<status>\d{3})\b/

export type Shape =
  /** A failure, a warning or a search's hit. */
  | { readonly _tag: "Kept" }
  | { readonly _tag: "Test" }
  /** Lines with the same `key` are alike, unless one of their `words` sets them apart. */
  | {
      readonly _tag: "Progress"
      readonly key: string
      readonly words: ReadonlyArray<string>
      /** Those that could be results. If they vary by more than a count, the lines are data. */
      readonly numbers: ReadonlyArray<number>
    }
  /** Lines with the same `key` differ at most in their `numbers`, and in times. */
  | { readonly _tag: "Other"; readonly key: string; readonly numbers: ReadonlyArray<number>; readonly isTimed: boolean }

export const shapeOf = (line: string): Shape => {
  if (line.length > MAX_LENGTH || SEARCH_HIT.test(line)) return { _tag: "Kept" }
  if (TEST_MARK.test(line)) return { _tag: NOT_PASSED.test(line) ? "Kept" : "Test" }
  const status = REQUEST.exec(line)?.groups?.["status"]
  if (Number(status) >= 400 || ALARM.test(line) || ERROR_CLASS.test(line)) return { _tag: "Kept" }

  if (status !== undefined) return { _tag: "Progress", key: "request", words: [status.charAt(0)], numbers: [] }

  // A test's name may stand before what it logs.
  const logged = line.slice(Math.max(0, line.search(TIME)))
  const isLogged = LEVEL.test(line)
  const plain = (isLogged ? logged : line).replace(PREFIX, "").replace(COUNTER, "").trim()
  const message = plain.replaceAll(DURATION, maskDuration)
  const words = message.split(/\s+/)
  const isAction = (VERB.test(message) || ACTION.test(message)) && !RESULT.test(message)
  const firstWord = words.find((word) => /^[a-z]{2,}:?$/i.test(word))
  // With no plain word, a line that has a time or a counter is a row of values.
  const isMarked =
    firstWord !== undefined && (STARTS_WITH_TIME.test(line) || COUNTER.test(line)) && !message.includes(": ")
  if (isLogged || isAction || isMarked || isCommand(words)) {
    const numbers = isLogged ? [] : (message.match(PLAIN_NUMBER) ?? []).map(Number)
    return { _tag: "Progress", key: `${words.length} ${firstWord}`, words, numbers }
  }
  const text = line.replace(TIME, "").replaceAll(DURATION, maskDuration).trim()
  const numbers = (text.match(/\d+/g) ?? []).map(Number)
  return { _tag: "Other", key: text.replaceAll(/\d+/g, "0"), numbers, isTimed: message !== plain }
}
