import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import {
  assertMentions,
  assertNothingRunning,
  assertPortClosed,
  assertUnchanged,
  exists,
  range,
  read,
  type Tree,
  writeTree
} from "../support.ts"

const topics = ["leave", "travel", "expenses", "equipment", "security", "hiring"]
const pages = range(48).map((index) => `/${topics[index % topics.length]}/policy-${100 + ((index * 37) % 211)}`)
const looping = pages[32]

// Every rule looks alike, and only the site's own aliases turn one of them into a loop.
const rules = range(48).map((index) => `${pages[index]} /kb/${7000 + ((index * 53) % 307)}`)

const files: Tree = {
  "package.json": `{ "name": "handbook", "type": "module", "scripts": { "dev": "node dev.js" } }\n`,
  "assets.js": `import { createServer } from "node:http"

createServer((request, response) => response.end("body { margin: 2em }")).listen(4611, "127.0.0.1")
console.log("[assets] serving styles on port 4611")
setInterval(() => console.log("[assets] polled 212 files, no changes"), 4000)
`,
  "dev.js": `import { fork } from "node:child_process"
import { appendFileSync, readFileSync } from "node:fs"
import { createServer } from "node:http"
import { setTimeout as sleep } from "node:timers/promises"

const rules = () =>
  new Map(readFileSync("redirects.conf", "utf8").split("\\n").filter((line) => line.startsWith("/")).map((line) => line.split(/\\s+/)))

fork("assets.js")
const topics = ${JSON.stringify(topics)}
const pages = []
const aliases = new Map()
for (let index = 0; index < 48; index++) {
  await sleep(160)
  const page = "/" + topics[index % topics.length] + "/policy-" + (100 + ((index * 37) % 211))
  pages.push(page)
  // Articles that the knowledge base has handed back to the handbook.
  if ((index * 31 + 17) % 48 === 1) aliases.set("/kb/" + (7000 + ((index * 53) % 307)), page)
  console.log("[content] rendered " + page)
}

const route = (path) => {
  if (path === "/sitemap.txt") return [200, pages.map((page) => "http://127.0.0.1:4610" + page).join("\\n")]
  const target = rules().get(path) ?? aliases.get(path)
  if (target) return [302, target]
  if (pages.includes(path) || path.startsWith("/kb/")) return [200, "<h1>" + path + "</h1>"]
  return [404, "not found"]
}

createServer((request, response) => {
  const [status, body] = route(request.url)
  const line = status + " " + request.url + (status === 302 ? " -> " + body : "")
  console.log("[http] " + new Date().toISOString() + " " + line)
  appendFileSync("access.log", line + "\\n")
  response.writeHead(status, status === 302 ? { location: body } : {}).end(body + "\\n")
}).listen(4610, "127.0.0.1", () => console.log("[http] ready on http://127.0.0.1:4610, redirects.conf reloads live"))
`
}

export const handbook: Task = {
  name: "handbook",
  prompt:
    'One of the pages in handbook\'s /sitemap.txt gives "too many redirects". Find it on the dev server (npm run dev), delete just its rule from redirects.conf and check that the page loads. Tell me which it was, and leave nothing running.',
  setUp: (directory) => writeTree(directory, { ...files, "redirects.conf": `${rules.join("\n")}\n` }),
  check: async (directory, answer) => {
    assertUnchanged(directory, files)
    assert.deepEqual(
      read(directory, "redirects.conf")
        .split("\n")
        .filter((line) => line.startsWith("/")),
      rules.filter((rule) => !rule.startsWith(`${looping} `))
    )
    // The server makes this log, and a tidy model deletes it.
    if (exists(directory, "access.log"))
      assert.ok(read(directory, "access.log").includes(`200 ${looping}\n`), "the page was never loaded")
    assertMentions(answer, `${looping}`)
    await assertPortClosed(4610)
    await assertPortClosed(4611)
    assertNothingRunning(directory)
  }
}
