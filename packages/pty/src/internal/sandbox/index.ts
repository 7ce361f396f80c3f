export { makeConfinement } from "./confinement.ts"
export { trySandbox } from "./trial.ts"
