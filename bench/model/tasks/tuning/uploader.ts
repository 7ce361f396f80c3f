import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { commit, git, initRepository } from "../support.ts"

const settings = (timeout: number, retries: number): string => `HOST = "uploads.internal"
TIMEOUT = ${timeout}
RETRIES = ${retries}
`

const retry = (attempts: string): string => `from settings import RETRIES


def retry(action):
    for _ in range(${attempts}):
        try:
            return action()
        except OSError as error:
            last = error
    raise last
`

const guide = "A failed upload is tried again, up to RETRIES times.\n"

export const uploader: Task = {
  name: "uploader",
  prompt:
    'In uploader, rebase the retries branch onto main and tidy it on the way: fold "oops, off by one" into the commit it fixes, drop the WIP commit, and reword "docs" to "Document retries". If anything conflicts, keep main\'s timeout and the branch\'s retry count.',
  setUp: (directory) => {
    initRepository(directory)
    commit(directory, "Add the uploader", { "settings.py": settings(10, 0), "README.md": "# uploader\n" })
    git(directory, "switch", "--create", "retries")
    commit(directory, "Add a retry helper", { "retry.py": retry("RETRIES") })
    commit(directory, "WIP trace requests", {
      "trace.py": "import http.client\nhttp.client.HTTPConnection.debuglevel = 1\n"
    })
    commit(directory, "Retry uploads four times", { "settings.py": settings(15, 4) })
    commit(directory, "oops, off by one", { "retry.py": retry("RETRIES + 1") })
    commit(directory, "docs", { "RETRIES.md": guide })
    git(directory, "switch", "main")
    commit(directory, "Allow slow links more time", { "settings.py": settings(45, 0) })
    commit(directory, "Say what the uploader is for", { "README.md": "# uploader\n\nSends build artifacts.\n" })
    git(directory, "switch", "retries")
  },
  check: (directory) => {
    const history = (revisions: string): Array<string> =>
      git(directory, "log", "--reverse", "--format=%s", "--name-only", revisions).split(/\n+/)
    assert.equal(git(directory, "branch", "--show-current"), "retries")
    assert.equal(git(directory, "status", "--porcelain", "--untracked-files=no"), "")
    assert.equal(git(directory, "rev-list", "--count", "main"), "3")
    assert.equal(git(directory, "rev-parse", "retries~3"), git(directory, "rev-parse", "main"))
    assert.deepEqual(history("main..retries"), [
      "Add a retry helper",
      "retry.py",
      "Retry uploads four times",
      "settings.py",
      "Document retries",
      "RETRIES.md"
    ])
    assert.equal(git(directory, "show", "retries~2:retry.py"), retry("RETRIES + 1").trim())
    assert.equal(git(directory, "show", "retries:settings.py"), settings(45, 4).trim())
    assert.equal(git(directory, "show", "retries:RETRIES.md"), guide.trim())
  }
}
