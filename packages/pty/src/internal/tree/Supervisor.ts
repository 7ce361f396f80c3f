import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as SynchronizedRef from "effect/SynchronizedRef"
import type { SpawnFailed } from "@unified-exec/core/Errors"
import type { Platform } from "../os/Platform.ts"
import { type Marker, NO_MARKER, proveMarker } from "./marker.ts"
import { makeMarks } from "./marks.ts"
import { makeProcTable } from "./procTable.ts"
import { psTable } from "./psTable.ts"
import { makeTrees, type Trees } from "./Trees.ts"

/** All that it takes to keep track of commands' descendants. */
export interface Supervisor {
  readonly trees: Trees
  readonly marker: Effect.Effect<Marker, SpawnFailed>
}

export const makeSupervisor = Effect.fnUntraced(function* ({
  hasProc,
  start
}: Platform): Effect.fn.Return<Supervisor, never, Scope.Scope> {
  const marks = hasProc ? makeMarks() : undefined
  const trees = yield* makeTrees(start, hasProc ? yield* makeProcTable(marks) : psTable(start), marks)

  // The first command proves the marks. If it cannot, for want of descriptors or processes, the next one tries.
  const proven = yield* SynchronizedRef.make<Marker | undefined>(undefined)
  const prove = marks ? proveMarker(start, marks) : Effect.succeed(NO_MARKER)
  const marker = SynchronizedRef.modifyEffect(proven, (known) =>
    Effect.map(known ? Effect.succeed(known) : prove, (mark) => [mark, mark] as const)
  )
  return { trees, marker }
})
