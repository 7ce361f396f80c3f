import { describe } from "@effect/vitest"
import { NodeProcessBackend } from "@unified-exec/pty"
import * as Sandbox from "@unified-exec/pty/Sandbox"
import { Conformance } from "@unified-exec/test"
import { has, portableBackend } from "./support.ts"

for (const kind of ["Pipe", "Terminal"] as const) {
  Conformance.suite(`the Node backend's ${kind}`, NodeProcessBackend.layer(), kind)
  Conformance.suite(`the ${kind} without /proc`, portableBackend, kind)
  describe.skipIf(!has("bwrap"))("sandbox", () => Conformance.suite(`the ${kind}`, Sandbox.layerBackend(), kind))
}
