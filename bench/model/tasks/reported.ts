import type { Task } from "../Task.ts"
import { backoffice } from "./reported/backoffice.ts"
import { backups } from "./reported/backups.ts"
import { feeds } from "./reported/feeds.ts"
import { freight } from "./reported/freight.ts"
import { lending } from "./reported/lending.ts"
import { parking } from "./reported/parking.ts"
import { synth } from "./reported/synth.ts"

export const tasks: ReadonlyArray<Task> = [parking, lending, freight, backoffice, feeds, backups, synth]
