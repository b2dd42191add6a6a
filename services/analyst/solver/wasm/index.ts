/** The solver's core, in AssemblyScript. `npm run build:solver` compiles it, and ../solver.ts drives it. */
import { BOARD, columnCells, playable, threatsOf } from './bitboard';
import { search, winAt } from './search';

export { NODES_PER_PULSE, reset } from './search';
export { allocate } from './table';

let mover: u64 = 0;
let opponent: u64 = 0;
let ply = 0;

export function clear(): void {
  mover = 0;
  opponent = 0;
  ply = 0;
}

export function play(column: i32): void {
  const moved = mover | (playable(mover | opponent) & columnCells(column));
  mover = opponent;
  opponent = moved;
  ply++;
}

/** Searches an unfinished position. A result above the threshold is a lower bound, and any other an upper bound. */
export function bound(threshold: i32): i32 {
  const empty = BOARD & ~(mover | opponent);
  const threats = threatsOf(mover) & empty;
  if (threats & playable(mover | opponent)) return winAt(ply);
  return search(mover, opponent, threats, threatsOf(opponent) & empty, ply, threshold);
}
