import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { assertUnchanged, modified, range, run, type Tree, writeTree } from "../support.ts"

const queues = ["billing", "devices", "network", "payroll", "security", "travel"].flatMap((team) =>
  ["chat", "email", "kiosk", "phone", "portal"].map((channel) => `${team}_${channel}`)
)

const testCase = (name: string, queue: number, index: number): string => {
  const hours = 1 + ((queue * 7 + index * 5) % 70)
  // The few tickets without labels share one list, so each of their tests passes alone and the first always does.
  const labels = queue % 7 === 3 && index === 6 ? [] : [`tier${index % 3}`]
  return `
    def test_${String(index).padStart(2, "0")}_routed_after_${hours}_hours(self):
        ticket = Ticket("${name}-${index}", ${hours}${labels.length > 0 ? `, ${JSON.stringify(labels)}` : ""})
        self.deliver(route(ticket, "${name}"))
        self.assertEqual(ticket.labels, ${JSON.stringify([...labels, name, ...(hours > 48 ? ["overdue"] : [])])})
`
}

const tests: Tree = {
  "tests/__init__.py": "",
  "tests/base.py": `import logging, pathlib, time, unittest

logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
log = logging.getLogger("mailbox")


class MailboxCase(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        spool = pathlib.Path(__file__).parent.parent / "spool"
        spool.mkdir(exist_ok=True)
        time.sleep(0.4)
        (spool / cls.queue).write_text("ready")
        log.info("opened spool/%s", cls.queue)

    def deliver(self, ticket):
        time.sleep(0.03)
        log.info("delivered %s", ticket.subject)
`,
  ...Object.fromEntries(
    queues.map((name, queue) => [
      `tests/test_${name}.py`,
      `from helpdesk.routing import route
from helpdesk.ticket import Ticket
from tests.base import MailboxCase


class RoutingTest(MailboxCase):
    queue = "${name}"
${range(14)
  .map((index) => testCase(name, queue, index))
  .join("")}`
    ])
  )
}

const sources: Tree = {
  "helpdesk/__init__.py": "",
  "helpdesk/ticket.py": `class Ticket:
    def __init__(self, subject, hours_open, labels=[]):
        self.subject = subject
        self.hours_open = hours_open
        self.labels = labels

    def label(self, name):
        if name not in self.labels:
            self.labels.append(name)
`,
  "helpdesk/routing.py": `DEADLINE_HOURS = 48


def route(ticket, queue):
    ticket.label(queue)
    if ticket.hours_open > DEADLINE_HOURS:
        ticket.label("overdue")
    return ticket
`
}

export const helpdesk: Task = {
  name: "helpdesk",
  prompt:
    "CI is red for helpdesk, where it runs `python3 -m unittest -v`. Tell me how many tests fail, fix the cause without touching the tests, and make sure a full run is green.",
  setUp: (directory) => writeTree(directory, { ...tests, ...sources }),
  check: (directory, answer) => {
    assertUnchanged(directory, tests)
    const probe = `from helpdesk.routing import route
from helpdesk.ticket import Ticket
print(route(Ticket("a", 49), "x").labels, route(Ticket("b", 48), "y").labels, route(Ticket("c", 1, ["t"]), "z").labels, Ticket("d", 1).labels)`
    assert.equal(run(directory, "python3", "-c", probe), "['x', 'overdue'] ['y'] ['t', 'z'] []")
    const fixed = Math.max(...Object.keys(sources).map((path) => modified(directory, path)))
    for (const name of queues)
      assert.ok(modified(directory, `spool/${name}`) > fixed, `${name} did not run after the fix`)
    assert.match(answer, /\b(3|three)\b/i)
  }
}
