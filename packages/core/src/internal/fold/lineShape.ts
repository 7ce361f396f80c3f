/**
 * Tells the lines that only report progress from all others. A line counts as progress only on evidence, so whatever is
 * not recognised stays. No pattern here can backtrack far.
 */

/** A longer line is not looked at. */
const MAX_LENGTH = 4096

const anyOf = (patterns: ReadonlyArray<RegExp>, flags?: string): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), flags)

/** A test starts or passes. The rest of the line is its name, which may hold any word. */
const TEST_MARK = anyOf([
  /^\s{0,16}(?:[✓✔√▶] |ok \d|(?:--- )?PASS\b|=== RUN |Start {1,6}\d{1,6}: |# Subtest: |\[ {1,7}(?:RUN|OK) {1,7}\])/,
  /(?:\.\.\. ?|: )(?:ok|OK)\s?$/,
  /\sPASSED(?: {1,200}\[ {0,2}\d{1,3}%\])?\s?$/,
  /(?:\sPassed {1,8}[\d.]{1,12} sec|\d s = \.)\s?$/,
  /^\S{1,200} \.{1,200}(?: {1,200}\[ {0,2}\d{1,3}%\])\s?$/
])

/** Some runners give a test that did not run the mark of one that passed. */
const NOT_RUN = /# ?(?:skip|todo)\b|\b\d{1,6} (?:skipped|todo|failed)\b/i

const ALARM_WORDS =
  "err(?:ors?)?|fail(?:s|ed|ing|ures?)?|fatal|panic(?:ked)?|warn(?:ings?)?|deprecat(?:ed|ion)|skip(?:ped|ping)|ignor(?:ed|ing)|" +
  "abort(?:ed|ing)?|retry(?:ing)?|time[d ]{0,2}out|denied|refused|invalid|missing|unable|cannot|could not|not found|exception|critical"

/** A word in a path or a name, as in `error.c`, is no alarm. Neither is a count of zero. */
const ALARM = new RegExp(`(?<![\\w./=-]|\\b0 )(?:${ALARM_WORDS})(?![\\w/-]|\\.\\w|[:=] ?0\\b)|[✖✗✘✕×⚠]`, "i")

const TIME = /(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d?:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d| [AP]M)?/
const TIMESTAMP = new RegExp(`^\\s{0,16}\\[?${TIME.source}\\]?[\\s|-]{0,8}`)
const LEVEL = /^\s{0,16}(?:\[ ?info ?\]|info\b:?|\w{1,12} (?:info|http)\b)[\s|-]{0,8}/i

/** As in `[ 42%]`, `[3/120]` and `(3/120)`. */
const COUNTER = /^\s{0,16}[[(] {0,6}\d{1,7}(?:%| ?\/ ?\d{1,7})[\])]:?\s{0,8}/

const DURATION = /\b\d{1,9}(?:\.\d{1,9})? ?(?:[mµn]?s|secs?)\b|(?<=_ms: )[\d.]{1,24}/g

const ACTION = anyOf([
  /^[A-Z][a-z]{2,16}ing\s/,
  /^(?:[Cc]ompil|[Bb]undl|[Ll]ink|[Dd]ownload|[Ff]etch|[Ii]nstall|[Ee]xtract|[Gg]enerat|[Cc]opi|[Pp]rocess|[Uu]npack)(?:ed|ing)\s/,
  /^(?:[Bb]uil(?:t|ding)|[Ww]r(?:ote|iting)|[Cc]opying|[Cc]hecking|Get:\d{1,6}|Requirement already)\s/,
  // A quiet build, as in `CC net/socket.o`.
  /^[A-Z]{2,8} {1,12}[\w./-]{1,300}\.\w{1,4}\s?$/
])

/** An action with a result, as in `Checking db: 12 rows`, is data. */
const RESULT = /(?::|->|→) (?!https?:)\S|=/

/** A command as a build tool echoes it: a program, and at least two options. */
const COMMAND = /^[\w./+-]{1,200}(?= )(?:.{0,1000}? --?[A-Za-z]){2}/

const REQUEST = /\b(?:GET|HEAD|POST|PUT|PATCH|DELETE) (?:\S{1,2000} (?:HTTP\/[\d.]{1,3}"? )?)?(?<status>\d{3})\b/

/** A sentence, not a row of measurements. */
const PROSE = /(?:\b[a-z]{2,20} ){4}/

export type Shape =
  /** It stays. */
  | { readonly _tag: "Alarm" }
  | { readonly _tag: "Test" }
  /** Lines with the same `key` are alike, unless one of their `words` sets them apart. */
  | { readonly _tag: "Progress"; readonly key: string; readonly words: ReadonlyArray<string> }
  /** Lines with the same `key` differ at most in a duration. */
  | { readonly _tag: "Other"; readonly key: string }

export const shapeOf = (line: string): Shape => {
  if (line.length > MAX_LENGTH) return { _tag: "Alarm" }
  if (TEST_MARK.test(line)) return { _tag: NOT_RUN.test(line) ? "Alarm" : "Test" }
  const status = REQUEST.exec(line)?.groups?.["status"]
  if (Number(status) >= 400 || ALARM.test(line)) return { _tag: "Alarm" }

  const afterTime = line.replace(TIMESTAMP, "")
  const afterLevel = afterTime.replace(LEVEL, "")
  const afterCounter = afterLevel.replace(COUNTER, "")
  const message = afterCounter.replaceAll(DURATION, "").trim()
  const isRequest = status !== undefined
  const isProgress =
    isRequest ||
    afterLevel !== afterTime ||
    (afterTime !== line && PROSE.test(message)) ||
    (ACTION.test(message) && !RESULT.test(message)) ||
    COMMAND.test(message)
  if (!isProgress) return { _tag: "Other", key: message }
  const words = isRequest ? [] : message.split(/\s+/)
  return { _tag: "Progress", key: `${words.length} ${words[0]?.replaceAll(/\d+|\W+/g, "_")}`, words }
}
