import { mkdtempSync } from "node:fs"
import { tmpdir } from "node:os"
import { resolve } from "node:path"

/** How the names of this process's temporary directories begin. The watchdog removes them by it. */
export const temporaryPrefix: string = resolve(
  tmpdir(),
  `unified-exec-${process.pid}-${Math.random().toString(36).slice(2)}-`
)

/** Only its owner can enter it. */
export const makeTemporaryDirectory = (): string => mkdtempSync(temporaryPrefix)
