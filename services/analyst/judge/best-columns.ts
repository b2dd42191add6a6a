import { type Moves, openColumns } from '#contracts';
import { BOOK_PLIES } from '../book/book.ts';
import { winAt } from '../solver/solver.ts';
import type { Oracle } from './oracle.ts';

/** The most positions to search for the quickest win or slowest loss. Win, draw or loss is exact whatever the budget. */
const DISTANCE_NODES = 1_000_000;
/** The same budget in the opening. It is smaller, because only a very short win or loss can be found there in time. */
const OPENING_DISTANCE_NODES = 50_000;

/** The columns that keep the position's value, narrowed to the quickest wins or the slowest losses. */
export function bestColumns(oracle: Oracle, moves: Moves): number[] {
  const sign = oracle.sign(moves);
  let best = openColumns(moves).filter((column) => oracle.keeps(moves, column, sign));
  if (sign === 0) return best;

  // A position must always get the same columns, or a seed would not fix the play of `perfect`.
  const solver = oracle.solver.scratch();
  const reaching = (score: number): number[] =>
    best.filter((column) => !solver.isAbove([...moves, column], -score));
  // Both loops try the shortest games first, which are cheapest. If the budget runs out, `best` is still valid.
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
