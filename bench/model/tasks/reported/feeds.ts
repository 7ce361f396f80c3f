import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { commit, git, initRepository } from "../support.ts"

// Stage 1 has the escaping, stage 2 the sorting too, and stage 3 a later change.
const feed = (stage: number): string => `${stage > 0 ? "from html import escape\n" : ""}from time import strftime

LIMIT = ${stage > 2 ? 50 : 20}


def stamp(post):
    return strftime("%a, %d %b %Y %H:%M:%S +0000", post.published)


def latest(posts):
    public = [post for post in posts if not post.draft]
${stage > 1 ? "    public.sort(key=lambda post: post.published, reverse=True)\n" : ""}    return public[:LIMIT]


def item(post):
    title = ${stage > 0 ? "escape(post.title)" : "post.title"}
    return f"<item><title>{title}</title><pubDate>{stamp(post)}</pubDate></item>"


def render(posts):
    return "<channel>" + "".join(map(item, latest(posts))) + "</channel>"
`

const readme = "# feeds\n\nA feed has the newest 50 posts.\n"

export const feeds: Task = {
  name: "feeds",
  prompt:
    'Review on the rss branch in feeds wants the "Feed fixes" commit split in two: "Escape titles" first, then "Sort posts newest first", each with only its own lines. Keep the commits after it as they are, and the final code the same.',
  setUp: (directory) => {
    initRepository(directory)
    commit(directory, "Start the project", { "README.md": "# feeds\n" })
    git(directory, "switch", "--create", "rss")
    commit(directory, "Render a feed", { "feed.py": feed(0) })
    commit(directory, "Feed fixes", { "feed.py": feed(2) })
    commit(directory, "Raise the limit to 50", { "feed.py": feed(3) })
    commit(directory, "Describe the limit", { "README.md": readme })
  },
  check: (directory) => {
    assert.equal(git(directory, "branch", "--show-current"), "rss")
    assert.equal(git(directory, "status", "--porcelain", "--untracked-files=no"), "")
    assert.equal(git(directory, "rev-list", "--count", "main"), "1")
    assert.equal(git(directory, "rev-parse", "rss~5"), git(directory, "rev-parse", "main"))
    assert.deepEqual(git(directory, "log", "--reverse", "--format=%s", "--name-only", "main..rss").split(/\n+/), [
      ...["Render a feed", "Escape titles", "Sort posts newest first", "Raise the limit to 50"].flatMap((subject) => [
        subject,
        "feed.py"
      ]),
      "Describe the limit",
      "README.md"
    ])
    for (const stage of [0, 1, 2, 3]) {
      assert.equal(git(directory, "show", `rss~${4 - stage}:feed.py`), feed(stage).trim())
    }
    assert.equal(git(directory, "show", "rss:README.md"), readme.trim())
  }
}
