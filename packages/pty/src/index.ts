export * as NodeLogStore from "./NodeLogStore.ts"
export * as NodeProcessBackend from "./NodeProcessBackend.ts"
export * as NodeShellHost from "./NodeShellHost.ts"
export * as NodeUnifiedExec from "./NodeUnifiedExec.ts"
