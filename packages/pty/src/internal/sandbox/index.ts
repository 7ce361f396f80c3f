export { makeConfinement } from "./confinement.ts"
export { setupFailure, trySandbox } from "./trial.ts"
