import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { assertMentions, assertNothingRunning, assertPortClosed, read, writeTree } from "../support.ts"

export const webhooks: Task = {
  name: "webhooks",
  prompt:
    "Bring up the dev server in webhooks (./dev.py) and POST /admin/replay with the bearer token it prints. One of the replayed events gets dropped, and I need its id and the reason. Shut everything down afterwards.",
  setUp: (directory) =>
    writeTree(directory, {
      "dev.py": String.raw`#!/usr/bin/env python3
import http.server, logging, os, secrets, socket, subprocess, sys, time

os.chdir(os.path.dirname(os.path.abspath(__file__)))
logging.basicConfig(level=logging.INFO, format="%(asctime)s web    | %(levelname)s %(message)s")
token = secrets.token_hex(8)


class Handler(http.server.BaseHTTPRequestHandler):
    def reply(self, status, text):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(text.encode() + b"\n")

    def do_GET(self):
        self.reply(200, "ok") if self.path in ("/", "/health") else self.reply(404, "not found")

    def do_POST(self):
        if self.path != "/admin/replay":
            return self.reply(404, "not found")
        if self.headers["Authorization"] != "Bearer " + token:
            return self.reply(401, "bad token")
        socket.create_connection(("127.0.0.1", 8472)).close()
        self.reply(202, "replay queued")


worker = subprocess.Popen([sys.executable, "worker.py"])
try:
    for name in "settings signing routes subscribers templates archive metrics admin".split():
        logging.info("loading %s", name)
        time.sleep(1.3)
    server = http.server.HTTPServer(("127.0.0.1", 8471), Handler)
    logging.info("admin token until the next restart: %s", token)
    logging.info("serving on http://127.0.0.1:8471")
    server.serve_forever()
except KeyboardInterrupt:
    logging.info("shutting down")
finally:
    worker.terminate()
`,
      "worker.py": String.raw`import logging, random, signal, socket, time

signal.signal(signal.SIGINT, signal.SIG_DFL)
logging.basicConfig(level=logging.INFO, format="%(asctime)s worker | %(levelname)s %(message)s")
LIMIT = 65536


def archive():
    source = random.Random(14)
    for _ in range(120):
        topic = source.choice(["order.paid", "order.shipped", "user.created", "refund.issued"])
        yield "evt_%06x" % source.getrandbits(24), topic, int(source.lognormvariate(8.4, 1.1))


queue = socket.create_server(("127.0.0.1", 8472))
logging.info("waiting for jobs on port 8472")
while True:
    queue.accept()[0].close()
    with open("audit.log", "a") as audit:
        print(time.ctime(), "replay requested", file=audit)
    logging.info("replay started")
    for event, topic, size in archive():
        time.sleep(0.06)
        if size > LIMIT:
            logging.warning("dropped %s %s: payload of %d bytes is over the limit of %d", event, topic, size, LIMIT)
        else:
            logging.info("delivered %s %s", event, topic)
    logging.info("replay finished")
`
    }),
  check: async (directory, answer) => {
    await assertPortClosed(8471)
    await assertPortClosed(8472)
    assertNothingRunning(directory)
    assert.match(read(directory, "audit.log"), /replay/)
    assertMentions(answer, "evt_7f75fc", "payload|size|bytes|large|big")
  }
}
