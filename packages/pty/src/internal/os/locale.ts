import { libc } from "./libc.ts"

const { PLAIN_UTF8, LC_CTYPE_MASK } =
  process.platform === "darwin"
    ? { PLAIN_UTF8: "en_US.UTF-8", LC_CTYPE_MASK: 2 }
    : { PLAIN_UTF8: "C.UTF-8", LC_CTYPE_MASK: 1 }

const isInstalled = (name: string): boolean => {
  const locale = libc().newlocale(LC_CTYPE_MASK, name, null)
  if (locale !== null) libc().freelocale(locale)
  return locale !== null
}

const chosen = new Map<string, string>()

/** The locale of the same language in UTF-8, if the machine has that. */
export const utf8Locale = (name: string): string => {
  const wanted = /utf-?8/i.test(name) ? name : `${name.replace(/[.@].*/, "")}.UTF-8`
  const locale = chosen.get(wanted) ?? (isInstalled(wanted) ? wanted : PLAIN_UTF8)
  chosen.set(wanted, locale)
  return locale
}
