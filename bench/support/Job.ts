import { median, quantile } from "./stats.ts"

/** Takes one sample, or `undefined` if this contender is not available. */
export type Contender = (() => Promise<number>) | undefined

export interface Target {
  readonly text: string
  /** The figure that is judged, from the contenders' medians. It is NaN if one of them did not run. */
  readonly figure: (of: (contender: string) => number) => number
  readonly holds: (figure: number) => boolean
}

export interface Job {
  readonly name: string
  readonly title: string
  readonly unit: string
  readonly rounds: number
  /** What it adds to `cleanup` is released after the last round. */
  readonly prepare: (cleanup: AsyncDisposableStack) => Promise<Readonly<Record<string, Contender>>>
  readonly targets: ReadonlyArray<Target>
}

export interface Result {
  readonly name: string
  readonly title: string
  readonly unit: string
  readonly contenders: ReadonlyArray<{
    readonly name: string
    readonly median: number
    readonly low: number
    readonly high: number
  }>
  readonly targets: ReadonlyArray<{ readonly text: string; readonly figure: number; readonly met: boolean }>
}

export const atMost = (limit: number, text: string, figure: Target["figure"]): Target => ({
  text: `${text} ≤ ${limit}`,
  figure,
  holds: (value) => value <= limit
})

export const atLeast = (limit: number, text: string, figure: Target["figure"]): Target => ({
  text: `${text} ≥ ${limit}`,
  figure,
  holds: (value) => value >= limit
})

/** Contenders take turns within each round, in rotating order, so that all meet the same noise. */
export const runJob = async ({ name, title, unit, rounds, prepare, targets }: Job): Promise<Result> => {
  await using cleanup = new AsyncDisposableStack()
  const entries = Object.entries(await prepare(cleanup)).flatMap(([contender, sample]) =>
    sample === undefined ? [] : [{ contender, sample, samples: new Array<number>() }]
  )
  for (let round = 0; round < rounds; round++) {
    const first = round % entries.length
    for (const { sample, samples } of [...entries.slice(first), ...entries.slice(0, first)])
      samples.push(await sample())
  }
  const contenders = entries.map(({ contender, samples }) => ({
    name: contender,
    median: median(samples),
    low: quantile(samples, 0.25),
    high: quantile(samples, 0.75)
  }))
  const of = (wanted: string): number => contenders.find((contender) => contender.name === wanted)?.median ?? NaN
  const judged = targets.map(({ text, figure, holds }) => ({ text, figure: figure(of), met: holds(figure(of)) }))
  return { name, title, unit, contenders, targets: judged.filter(({ figure }) => !Number.isNaN(figure)) }
}
