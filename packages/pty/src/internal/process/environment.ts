import type { Environment } from "../os/Starter.ts"

/** By the end of the name, so that look-alikes such as `TOKENIZERS_PARALLELISM` and `PASSWORD_STORE_DIR` stay. */
const CREDENTIAL =
  /(^|_)(API_?KEY|(AUTH)?TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|(SECRET|PRIVATE|SECRET_ACCESS)_KEY)$|^PGPASSWORD$|^MYSQL_PWD$/i

/** They describe the host's own terminal, and would override what the command's says. */
const OF_HOST_TERMINAL = new Set(["COLUMNS", "LINES", "FORCE_COLOR", "CLICOLOR_FORCE"])

const PAGERS = ["PAGER", "GIT_PAGER", "GH_PAGER", "MANPAGER", "SYSTEMD_PAGER", "AWS_PAGER"]
const DEFAULTS: Environment = { ...Object.fromEntries(PAGERS.map((name) => [name, "cat"])), NO_COLOR: "1" }
const UTF8_LOCALE = process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8"

export const commandEnvironment = (overrides: Environment, tty: boolean, passEnv: ReadonlySet<string>): Environment => {
  const env: Record<string, string> = {}
  // Listing `process.env` with `Object.keys` asks the OS about each name once more.
  for (const name of Object.getOwnPropertyNames(process.env)) {
    const withheld = !passEnv.has(name) && (CREDENTIAL.test(name) || OF_HOST_TERMINAL.has(name))
    if (!withheld) env[name] = process.env[name] ?? ""
  }
  Object.assign(env, DEFAULTS, { TERM: tty ? "xterm-256color" : "dumb" })
  if (!env["LC_ALL"] && !env["LC_CTYPE"] && !env["LANG"]) env["LANG"] = UTF8_LOCALE
  return Object.assign(env, overrides)
}
