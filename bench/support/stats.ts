export const quantile = (values: ReadonlyArray<number>, q: number): number =>
  values.toSorted((a, b) => a - b)[Math.round(q * (values.length - 1))] ?? NaN

export const median = (values: ReadonlyArray<number>): number => quantile(values, 0.5)

/** The milliseconds that `task` takes. `check` then sees its result, off the clock, and throws if it is wrong. */
export const time = async <A>(task: () => PromiseLike<A>, check: (result: A) => unknown): Promise<number> => {
  const began = performance.now()
  const result = await task()
  const elapsed = performance.now() - began
  check(result)
  return elapsed
}

export const repeat = async <A>(count: number, task: (index: number) => Promise<A>): Promise<Array<A>> => {
  const results: Array<A> = []
  for (let index = 0; index < count; index++) results.push(await task(index))
  return results
}

/** The most milliseconds for which the event loop did not turn while `task` ran. */
export const longestStall = async (task: () => Promise<unknown>): Promise<number> => {
  let last = performance.now()
  let longest = 0
  const note = (): void => {
    longest = Math.max(longest, performance.now() - last)
    last = performance.now()
  }
  const timer = setInterval(note, 1)
  await task().finally(() => clearInterval(timer))
  note()
  return longest
}

/** A sample is the median of a few calls in a row, so that a contender is not timed on another's leftovers. */
export const batch = (count: number, sample: () => Promise<number>) => async (): Promise<number> =>
  median(await repeat(count, sample))
