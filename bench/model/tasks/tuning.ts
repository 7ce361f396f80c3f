import type { Task } from "../Task.ts"
import { bootorder } from "./tuning/bootorder.ts"
import { catalog } from "./tuning/catalog.ts"
import { regionExports } from "./tuning/exports.ts"
import { firmware } from "./tuning/firmware.ts"
import { gateway } from "./tuning/gateway.ts"
import { handbook } from "./tuning/handbook.ts"
import { helpdesk } from "./tuning/helpdesk.ts"
import { imaging } from "./tuning/imaging.ts"
import { invoicing } from "./tuning/invoicing.ts"
import { meters } from "./tuning/meters.ts"
import { postage } from "./tuning/postage.ts"
import { relay } from "./tuning/relay.ts"
import { scheduler } from "./tuning/scheduler.ts"
import { searchd } from "./tuning/searchd.ts"
import { soak } from "./tuning/soak.ts"
import { starter } from "./tuning/starter.ts"
import { stockroom } from "./tuning/stockroom.ts"
import { storefront } from "./tuning/storefront.ts"
import { tenants } from "./tuning/tenants.ts"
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
  imaging,
  postage,
  handbook,
  stockroom,
  relay,
  bootorder,
  tenants,
  gateway
]
