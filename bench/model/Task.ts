/** Something that a user asks of an agent. It needs no network, and touches nothing outside its directory. */
export interface Task {
  /** Also the name of its directory. */
  readonly name: string
  /** The user's words. They name no tool, and give no advice on how to work. */
  readonly prompt: string
  /** Fills the empty directory. */
  readonly setUp: (directory: string) => void | Promise<void>
  /** Throws unless the task was done right, going by the directory, the machine and the model's answer. */
  readonly check: (directory: string, answer: string) => void | Promise<void>
}
