/** A search too plain to be wrong, and late positions that it can manage. */
import fc from 'fast-check';
import {
  ALL_COLUMNS,
  CELLS,
  type Moves,
  openColumns,
  playerAt,
  winningCells,
  winningColumns,
} from '#contracts';

interface Outcome {
  sign: number;
  plies: number;
}

const known = new Map<string, Outcome>();

/** The result for the player to move, and the plies until then. */
export function naiveSolve(moves: Moves): Outcome {
  const columns = ALL_COLUMNS.map(() => '');
  for (const [ply, column] of moves.entries()) columns[column] += playerAt(ply);
  const key = columns.join();
  const outcome = known.get(key) ?? search(moves);
  known.set(key, outcome);
  return outcome;
}

function search(moves: Moves): Outcome {
  if (winningCells(moves)) return { sign: -1, plies: 0 };
  if (moves.length === CELLS) return { sign: 0, plies: 0 };
  if (winningColumns(moves).length > 0) return { sign: 1, plies: 1 };
  const worth = ({ sign, plies }: Outcome): number => sign * (100 - plies);
  return openColumns(moves)
    .map((column) => naiveSolve([...moves, column]))
    .map(({ sign, plies }) => ({ sign: 0 - sign, plies: plies + 1 }))
    .reduce((best, other) => (worth(other) > worth(best) ? other : best));
}

/** Unfinished positions of this ply. Both sides avoid winning and losing while they can, so that much is left open. */
export function latePositions(ply: number): fc.Arbitrary<Moves> {
  return fc
    .noBias(fc.array(fc.nat(1000), { minLength: ply, maxLength: ply }))
    .map((choices) => {
      const moves: number[] = [];
      for (const choice of choices) {
        const quiet = openColumns(moves).filter((column) => !winningCells([...moves, column]));
        const safe = quiet.filter((column) => winningColumns([...moves, column]).length === 0);
        const columns = safe.length > 0 ? safe : quiet;
        const column = columns[choice % columns.length];
        if (column === undefined) break;
        moves.push(column);
      }
      return moves;
    })
    .filter((moves) => moves.length === ply);
}
