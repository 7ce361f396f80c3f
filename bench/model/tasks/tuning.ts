import type { Task } from "../Task.ts"
import { regionExports } from "./tuning/exports.ts"
import { firmware } from "./tuning/firmware.ts"
import { invoicing } from "./tuning/invoicing.ts"
import { meters } from "./tuning/meters.ts"
import { searchd } from "./tuning/searchd.ts"
import { storefront } from "./tuning/storefront.ts"
import { uploader } from "./tuning/uploader.ts"

export const tasks: ReadonlyArray<Task> = [invoicing, storefront, meters, searchd, uploader, regionExports, firmware]
