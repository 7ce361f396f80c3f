import type { Task } from "../Task.ts"
import { bootorder } from "./reported/bootorder.ts"
import { gateway } from "./reported/gateway.ts"
import { handbook } from "./reported/handbook.ts"
import { postage } from "./reported/postage.ts"
import { relay } from "./reported/relay.ts"
import { stockroom } from "./reported/stockroom.ts"
import { tenants } from "./reported/tenants.ts"

export const tasks: ReadonlyArray<Task> = [postage, handbook, stockroom, relay, bootorder, tenants, gateway]
