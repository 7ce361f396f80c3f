import * as Effect from "effect/Effect"
import { inSlices } from "../runtime/slices.ts"
import { Priority } from "./Claim.ts"
import type { Lease, Output } from "./Output.ts"

export type StreamName = "stdout" | "stderr"

/** All of a command's output with its two streams apart. The bytes stay in the store, which has them in one sequence. */
export class WholeOutput {
  readonly sizes: Record<StreamName, number> = { stdout: 0, stderr: 0 }
  /** The offsets at which the stream changes. It starts with stdout. */
  readonly #changes: Array<number> = []
  #lease: Lease | undefined

  get total(): number {
    return this.sizes.stdout + this.sizes.stderr
  }

  /** To be called before there is any output. */
  claim(output: Output): void {
    this.#lease = output.claim({ from: 0, head: Infinity, tail: 0, priority: Priority.Result })
  }

  release(): void {
    this.#lease?.release()
  }

  add(stream: StreamName, length: number): void {
    if (stream !== nameAfter(this.#changes.length)) this.#changes.push(this.total)
    this.sizes[stream] += length
  }

  /** Lends `use` each part in order. Tells whether the store still had them all. */
  read(output: Output, use: (stream: StreamName, bytes: Uint8Array) => void): Effect.Effect<boolean> {
    const { total } = this
    let offset = 0
    let passed = 0
    let isWhole = true
    const readPiece = (): Effect.Effect<void> =>
      output.read(offset, ({ start, bytes }) => {
        isWhole = start.offset <= offset
        for (const pieceEnd = Math.min(total, start.offset + bytes.length); isWhole && offset < pieceEnd;) {
          const end = Math.min(pieceEnd, this.#changes[passed] ?? Infinity)
          use(nameAfter(passed), bytes.subarray(offset - start.offset, end - start.offset))
          if (end === this.#changes[passed]) passed++
          offset = end
        }
      })
    return Effect.map(
      inSlices(() => isWhole && offset < total, readPiece),
      () => isWhole
    )
  }
}

const nameAfter = (changes: number): StreamName => (changes % 2 === 0 ? "stdout" : "stderr")
