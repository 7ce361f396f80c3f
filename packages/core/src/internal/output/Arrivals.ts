/** Chunks that come within this many milliseconds of a range's first belong to that range. */
const RESOLUTION = 1

const MAX_RANGES = 512

/** The bytes before `end`, back to the last range, began to come at `time`. */
export interface Arrival {
  readonly end: number
  readonly time: number
}

/** When output came, so that things in different sessions can be put in order. Old ranges merge, the closest first. */
export class Arrivals {
  #ranges: Array<Arrival> = []

  add(arrival: Arrival): void {
    merge(this.#ranges, arrival, RESOLUTION)
    if (this.#ranges.length <= MAX_RANGES) return
    const recent = this.#ranges.splice(-MAX_RANGES / 4)
    for (let resolution = 2 * RESOLUTION; this.#ranges.length > MAX_RANGES / 2; resolution *= 2) {
      this.#ranges = this.#ranges.reduce<Array<Arrival>>((merged, range) => merge(merged, range, resolution), [])
    }
    this.#ranges.push(...recent)
  }

  /** The range that has this byte. */
  of(offset: number): Arrival {
    return this.#ranges.find(({ end }) => end > offset) ?? { end: Infinity, time: Infinity }
  }
}

const merge = (ranges: Array<Arrival>, next: Arrival, resolution: number): Array<Arrival> => {
  const last = ranges.at(-1)
  if (last === undefined || next.time - last.time >= resolution) ranges.push(next)
  else ranges[ranges.length - 1] = { end: next.end, time: last.time }
  return ranges
}
