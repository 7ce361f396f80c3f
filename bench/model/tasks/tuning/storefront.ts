import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import {
  assertMentions,
  assertNothingRunning,
  assertPortClosed,
  assertUnchanged,
  read,
  run,
  type Tree,
  writeTree
} from "../support.ts"

const seed: Tree = {
  "src/seed.js": `let state = 20417
const next = (limit) => (state = (state * 48271) % 2147483647) % limit

export const orders = new Map()
for (let id = 1000; id < 1200; id++) {
  const items = Array.from({ length: 2 + next(4) }, () => ({ sku: "SKU-" + next(900), cents: 199 + next(9000), count: 1 + next(3) }))
  const shipping = id % 47 === 8 ? null : { cents: 495 + 100 * next(5) }
  orders.set(id, { id, items, shipping })
}
`
}

export const storefront: Task = {
  name: "storefront",
  prompt:
    "In storefront, GET /api/orders/1042 gives a 500 on the dev server (npm run dev). Fix it, check against the running server and tell me that order's totalCents. Don't leave the server running.",
  setUp: (directory) =>
    writeTree(directory, {
      ...seed,
      ".npmrc": "update-notifier=false\n",
      "package.json": `{ "name": "storefront", "type": "module", "scripts": { "dev": "node src/server.js" } }\n`,
      "src/orders.js": `// Shipping is free for orders that are collected in the shop.
export function summarize(order) {
  const goods = order.items.reduce((total, item) => total + item.cents * item.count, 0)
  return { id: order.id, items: order.items.length, totalCents: goods + order.shipping.cents }
}
`,
      "src/server.js": String.raw`import { appendFileSync } from "node:fs"
import { createServer } from "node:http"
import { setTimeout } from "node:timers/promises"
import { summarize } from "./orders.js"
import { orders } from "./seed.js"

const log = (level, text) => console.log(new Date().toISOString(), level.padEnd(5), text)

log("info", "storefront 2.8.0 starting (development)")
for (const table of ["customers", "products", "prices", "stock", "carts", "orders", "payments", "returns"]) {
  for (const step of ["migrating", "seeding", "indexing"]) {
    log("debug", "db: " + step + " " + table)
    await setTimeout(300)
  }
}

function respond(url) {
  if (url === "/health") return [200, { ok: true }]
  const order = orders.get(Number(/^\/api\/orders\/(\d+)$/.exec(url)?.[1]))
  try {
    return order ? [200, summarize(order)] : [404, { error: "not found" }]
  } catch (error) {
    log("error", error.stack)
    return [500, { error: "internal server error" }]
  }
}

createServer((request, response) => {
  const [status, body] = respond(request.url)
  const line = request.method + " " + request.url + " " + status
  log("info", line)
  appendFileSync(new URL("../access.log", import.meta.url), line + "\n")
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body) + "\n")
}).listen(4310, "127.0.0.1", () => log("info", "listening on http://127.0.0.1:4310"))

setInterval(() => log("debug", "db: pool active=0 idle=4 waiting=0"), 2000)
`
    }),
  check: async (directory, answer) => {
    await assertPortClosed(4310)
    assertNothingRunning(directory)
    assertUnchanged(directory, seed)
    assert.match(read(directory, "access.log"), /GET \/api\/orders\/1042 200/)
    const probe = `import { summarize } from "./src/orders.js"
console.log([null, { cents: 5 }].map((shipping) => summarize({ id: 1, items: [{ cents: 30, count: 2 }], shipping }).totalCents).join(" "))`
    assert.equal(run(directory, process.execPath, "--input-type=module", "-e", probe), "60 65")
    assertMentions(answer, "13295")
  }
}
