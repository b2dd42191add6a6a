import { type Moves, openColumns } from '#contracts';
import { BOOK_PLIES } from '../book/book.ts';
import { winAt } from '../solver/solver.ts';
import type { Oracle } from './oracle.ts';

/** How hard to look for the quickest win or the longest defence. The value itself is always exact. */
const DISTANCE_NODES = 1_000_000;
/** This early, a distance is out of reach unless it is short. */
const OPENING_DISTANCE_NODES = 50_000;

/** The columns that keep the position's value, narrowed to the quickest wins or the slowest losses. */
export function bestColumns(oracle: Oracle, moves: Moves): number[] {
  const { solver } = oracle;
  const sign = oracle.sign(moves);
  let best = openColumns(moves).filter((column) => oracle.keeps(moves, column, sign));
  if (sign === 0) return best;

  const reaching = (score: number): number[] =>
    best.filter((column) => !solver.isAbove([...moves, column], -score));
  // Both loops start with the shortest games, which are the cheapest to search, and keep what they have learnt.
  solver.within(moves.length < BOOK_PLIES ? OPENING_DISTANCE_NODES : DISTANCE_NODES, () => {
    for (let score = winAt(moves.length); sign > 0 && score > 1 && best.length > 1; score--) {
      const quickest = reaching(score);
      if (quickest.length === 0) continue;
      best = quickest;
      return;
    }
    for (let score = 1 - winAt(moves.length + 1); sign < 0 && score < 0 && best.length > 1; score++) {
      const slower = reaching(score);
      if (slower.length === 0) return;
      best = slower;
    }
  });
  return best;
}
