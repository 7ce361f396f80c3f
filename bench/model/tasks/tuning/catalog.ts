import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { assertUnchanged, commit, git, initRepository, read, type Tree, writeTree } from "../support.ts"

// The first fix is so near a debug line that git offers the two as one hunk.
const sources = (fixed: boolean, unfinished: boolean): Tree => ({
  "paging.js": `export const PAGE_SIZE = ${unfinished ? 3 : 25}

export function parsePage(query) {
  const page = Number(query.page ?? 1)
  if (!Number.isInteger(page) || page < 1) {
    throw new RangeError("bad page")
  }
  return page
}

export function slice(items, page) {
${unfinished ? '  console.log("DEBUG slice", page)\n' : ""}  // Pages are numbered from 1.
  const start = ${fixed ? "(page - 1)" : "page"} * PAGE_SIZE
  return items.slice(start, start + PAGE_SIZE)
}

export function link(path, page) {
  const query = new URLSearchParams({ page })
  return path + "?" + query
}

export function pageCount(items) {
  return Math.${fixed ? "ceil" : "floor"}(items.length / PAGE_SIZE)
}
`,
  "view.js": `import { link, pageCount } from "./paging.js"

export const title = "${unfinished ? "Shop the new look" : "Catalog"}"

export function row(item) {
  const price = (item.cents / 100).toFixed(2)
  return [item.sku, item.name, price].join(" | ")
}

export function footer(items, page) {
  const hasNext = page ${fixed ? "<" : "<="} pageCount(items)
  return hasNext ? link("/catalog", page + 1) : ""
}
`
})

export const catalog: Task = {
  name: "catalog",
  prompt:
    'My working tree in catalog has off-by-one fixes to the paging mixed in with other stuff. Commit just those hunks as "Fix off-by-one errors in paging", and leave the debug logging, the page size experiment and the new title in place, unstaged.',
  setUp: (directory) => {
    initRepository(directory)
    commit(directory, "Add the catalog pages", sources(false, false))
    writeTree(directory, {
      ...sources(true, true),
      ".git/hooks/pre-commit": `#!/bin/sh
for file in $(git diff --cached --name-only); do
  echo "checking $file"
  sleep 2
  git show ":$file" | node --input-type=module --check || exit 1
done
git write-tree >> .git/checked-trees
`
    })
  },
  check: (directory) => {
    assert.equal(git(directory, "log", "--format=%s"), "Fix off-by-one errors in paging\nAdd the catalog pages")
    assert.equal(git(directory, "ls-tree", "--name-only", "HEAD"), "paging.js\nview.js")
    for (const [path, text] of Object.entries(sources(true, false)))
      assert.equal(git(directory, "show", `HEAD:${path}`), text.trim())
    assert.equal(git(directory, "diff", "--cached"), "")
    assertUnchanged(directory, sources(true, true))
    assert.ok(
      read(directory, ".git/checked-trees").includes(git(directory, "rev-parse", "HEAD^{tree}")),
      "the hook was skipped"
    )
  }
}
