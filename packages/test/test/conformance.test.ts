import { Conformance, ScriptedBackend, ShellConformance, TestShell } from "@unified-exec/test"

Conformance.suite("the scripted pipe", ScriptedBackend.layer(Conformance.scripts), "Pipe")
Conformance.suite("the scripted terminal", ScriptedBackend.layer(Conformance.scripts), "Terminal")
ShellConformance.suite("the test shell", TestShell.layer(ShellConformance.scripts))
