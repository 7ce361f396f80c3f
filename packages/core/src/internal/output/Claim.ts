/** How hard the store tries to keep output. When memory is short and no disk takes it, the lowest goes first. */
export const Priority = {
  /** The log, and what slow observers have not read. */
  Optional: 0,
  /** The transcript of a command whose `End` has been published. */
  Wanted: 1,
  /** What `run` has yet to return. It is kept as the next is, but goes to disk as readily as the log. */
  Result: 2,
  /** What a call, the screen or an `End` has yet to read. It is lost only if a disk that took it then fails. */
  Required: 3
} as const
export type Priority = (typeof Priority)[keyof typeof Priority]

/** A reader's interest in the first `head` and the last `tail` bytes of a range. Output lasts while it is claimed. */
export interface Claim {
  readonly from: number
  /** Without it, the range grows with the output. */
  readonly to?: number
  readonly head: number
  readonly tail: number
  readonly priority: Priority
}

/** Whether the claim includes any of the bytes from `start` to `end`, when the output has `total` bytes. */
export const covers = (claim: Claim, start: number, end: number, total: number): boolean => {
  const { from, to = total, head, tail } = claim
  return end > from && start < to && (start < from + head || end > to - tail)
}

/** All output from `from` on, for a reader that must see every byte and holds the output back while it is behind. */
export const everythingFrom = (from: number): Claim => ({ from, head: Infinity, tail: 0, priority: Priority.Required })

/** Both ends of the output from `from` on, `size` bytes in all, for as long as there is room. */
export const backlogFrom = (from: number, size: number): Claim => ({
  from,
  head: Math.floor(size / 2),
  tail: Math.ceil(size / 2),
  priority: Priority.Optional
})
