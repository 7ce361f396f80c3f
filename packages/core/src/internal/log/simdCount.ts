/**
 * Counts line feeds with vector instructions. The log counts every byte of a flood to keep its line numbers true, and
 * the best loop in JavaScript takes longer for that than the kernel does to deliver the bytes.
 */

declare const WebAssembly: {
  readonly Module: new (code: Uint8Array) => object
  readonly Memory: new (size: { readonly initial: number }) => { readonly buffer: ArrayBuffer }
  readonly Instance: new (
    module: object,
    imports: object
  ) => { readonly exports: { readonly count: (length: number) => number } }
}

/** The function reads this many bytes a step. */
export const STRIDE = 64
const PAGE = 64 * 1024

type Code = ReadonlyArray<number>

// The instructions that it uses, as the WebAssembly specification encodes them.
const get = (local: number): Code => [0x20, local]
const set = (local: number): Code => [0x21, local]
const constant = (value: number): Code => [0x41, value | 0x80, 0]
const doWhile = (body: Code, condition: Code): Code => [0x03, 0x40, ...body, ...condition, 0x0d, 0, 0x0b]
const add: Code = [0x6a]
const subtract: Code = [0x6b]
const load = (offset: number): Code => [0xfd, 0x00, 4, offset]
const splat8: Code = [0xfd, 0x0f]
const equal8: Code = [0xfd, 0x23]
const add8: Code = [0xfd, 0x6e]
const addPairs8: Code = [0xfd, 0x7c]
const subtract16: Code = [0xfd, 0x91, 0x01]
const addPairs16: Code = [0xfd, 0x7e]
const lane32 = (lane: number): Code => [0xfd, 0x1b, lane]

const [I32, V128] = [0x7f, 0x7b]
const [LENGTH, LINE_FEEDS, SUMS] = [0, 1, 2]

/** Sixteen bytes, each -1 for a line feed and 0 for anything else. */
const matches = (offset: number): Code => [get(LENGTH), load(offset), get(LINE_FEEDS), equal8].flat()

const step: Code = [
  [get(LENGTH), constant(STRIDE), subtract, set(LENGTH)],
  [get(SUMS), matches(0), matches(16), add8, matches(32), add8, matches(48), add8, addPairs8, subtract16, set(SUMS)]
].flat(2)

/** `count(length)`: the line feeds in the first `length` bytes of memory, a positive multiple of the stride. */
const count: Code = [
  [constant(0x0a), splat8, set(LINE_FEEDS)],
  [doWhile(step, get(LENGTH))],
  [get(SUMS), addPairs16, set(SUMS)],
  [get(SUMS), lane32(0), get(SUMS), lane32(1), add, get(SUMS), lane32(2), add, get(SUMS), lane32(3), add]
].flat(2)

const sized = (code: Code): Code => [(code.length & 0x7f) | 0x80, code.length >> 7, ...code]
const name = (text: string): Code => sized(Array.from(text, (letter) => letter.charCodeAt(0)))
const section = (id: number, entry: Code): Code => [id, ...sized([1, ...entry])]

const MODULE: Code = [
  [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0], // "\0asm", version 1
  section(1, [0x60, 1, I32, 1, I32]), // type: (i32) => i32
  section(2, [...name("host"), ...name("memory"), 2, 0, 1]), // import: a memory of one page
  section(3, [0]), // function: of that type
  section(7, [...name("count"), 0, 0]), // export
  section(10, sized([1, 2, V128, ...count, 0x0b])) // code, with two vector locals
].flat()

/** Gives a counter for bytes whose length is a multiple of the stride, unless the host forbids WebAssembly. */
export const makeSimdCount = (): ((bytes: Uint8Array) => number) | undefined => {
  try {
    const memory = new WebAssembly.Memory({ initial: 1 })
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(MODULE)), { host: { memory } })
    const page = new Uint8Array(memory.buffer)
    return (bytes) => {
      let total = 0
      for (let start = 0; start < bytes.length; start += PAGE) {
        const piece = bytes.subarray(start, start + PAGE)
        page.set(piece)
        total += exports.count(piece.length)
      }
      return total
    }
  } catch {
    return undefined
  }
}
