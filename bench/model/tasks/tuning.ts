import type { Task } from "../Task.ts"
import { catalog } from "./tuning/catalog.ts"
import { regionExports } from "./tuning/exports.ts"
import { firmware } from "./tuning/firmware.ts"
import { helpdesk } from "./tuning/helpdesk.ts"
import { imaging } from "./tuning/imaging.ts"
import { invoicing } from "./tuning/invoicing.ts"
import { meters } from "./tuning/meters.ts"
import { scheduler } from "./tuning/scheduler.ts"
import { searchd } from "./tuning/searchd.ts"
import { soak } from "./tuning/soak.ts"
import { starter } from "./tuning/starter.ts"
import { storefront } from "./tuning/storefront.ts"
import { uploader } from "./tuning/uploader.ts"
import { webhooks } from "./tuning/webhooks.ts"

export const tasks: ReadonlyArray<Task> = [
  invoicing,
  storefront,
  meters,
  searchd,
  uploader,
  regionExports,
  firmware,
  helpdesk,
  webhooks,
  scheduler,
  starter,
  catalog,
  soak,
  imaging
]
