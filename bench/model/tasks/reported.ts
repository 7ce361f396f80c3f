import type { Task } from "../Task.ts"
import { catalog } from "./reported/catalog.ts"
import { helpdesk } from "./reported/helpdesk.ts"
import { imaging } from "./reported/imaging.ts"
import { scheduler } from "./reported/scheduler.ts"
import { soak } from "./reported/soak.ts"
import { starter } from "./reported/starter.ts"
import { webhooks } from "./reported/webhooks.ts"

export const tasks: ReadonlyArray<Task> = [helpdesk, webhooks, scheduler, starter, catalog, soak, imaging]
