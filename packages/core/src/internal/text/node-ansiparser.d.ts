declare module "node-ansiparser" {
  interface Handlers {
    readonly inst_x?: (control: string) => void
    readonly inst_c?: (prefix: string, params: ReadonlyArray<number>, final: string) => void
    readonly inst_e?: (prefix: string, final: string) => void
  }

  export default class AnsiParser {
    constructor(handlers: Handlers)
    /** 0 outside a sequence. */
    current_state: number
    collected: string
    params: Array<number>
    parse(text: string): void
    reset(): void
  }
}
