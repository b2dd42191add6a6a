/**
 * The transposition table. An entry is one word: the whole key (so a hit is never wrong), both bounds on the score, and
 * the search's cost. Each slot holds two entries: the costliest to compute, and the most recent.
 */

const KEY_BITS: u64 = 49;
const KEY_MASK: u64 = (u64(1) << KEY_BITS) - 1;
const LOWER_AT: u64 = KEY_BITS;
const UPPER_AT: u64 = KEY_BITS + 6;
const WORK_AT: u64 = KEY_BITS + 12;
const SCORE_OFFSET = 32;
const MAX_WORK: u64 = 7;
const PAIR_BYTES: usize = 16;
const PAGE_BYTES: usize = 65536;
/** The multiplier that hashes a key to its slot: 2^64 divided by the golden ratio, which spreads similar keys apart. */
const SPREAD: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;
/** The table's address in memory. It starts after the first page, which holds the module's few static arrays. */
const START: usize = PAGE_BYTES;

let shift: u64 = 63;

/** Allocates 2^bits entries. Returns false if there is not enough memory. */
export function allocate(bits: i32): bool {
  shift = 64 - (bits - 1);
  return memory.grow(i32((PAIR_BYTES << (bits - 1)) / PAGE_BYTES) + 1) >= 0;
}

export function emptyTable(): void {
  memory.fill(START, 0, PAIR_BYTES << usize(64 - shift));
}

function pairOf(key: u64): usize {
  return START + usize((key * SPREAD) >> shift) * PAIR_BYTES;
}

/** The position's entry, or 0. The code has no branches, so the processor can overlap several lookups. */
export function lookUp(key: u64): u64 {
  const pair = pairOf(key);
  const costliest = load<u64>(pair);
  const latest = load<u64>(pair, 8);
  return select(
    costliest,
    select<u64>(latest, 0, (latest & KEY_MASK) === key),
    (costliest & KEY_MASK) === key,
  );
}

export function lowerBound(entry: u64): i32 {
  return (i32(entry >> LOWER_AT) & 63) - SCORE_OFFSET;
}

export function upperBound(entry: u64): i32 {
  return (i32(entry >> UPPER_AT) & 63) - SCORE_OFFSET;
}

export function remember(key: u64, lower: i32, upper: i32, nodes: u64): void {
  const work = min((64 - clz(nodes)) >> 1, MAX_WORK);
  const entry =
    key |
    (u64(lower + SCORE_OFFSET) << LOWER_AT) |
    (u64(upper + SCORE_OFFSET) << UPPER_AT) |
    (work << WORK_AT);
  const pair = pairOf(key);
  const costliest = load<u64>(pair);
  if ((costliest & KEY_MASK) === key) {
    store<u64>(pair, entry);
  } else if (work >= costliest >> WORK_AT) {
    store<u64>(pair, entry);
    store<u64>(pair, costliest, 8);
  } else {
    store<u64>(pair, entry, 8);
  }
}
