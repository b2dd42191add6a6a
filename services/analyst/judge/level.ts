/** A position's level: how many plies a plain win/loss search must look ahead to leave only right columns. */
import { CELLS, MAX_LEVEL, type Moves, openColumns } from '#contracts';
import { type Solver, winAt } from '../solver/solver.ts';
import type { Oracle } from './oracle.ts';

/** The columns that a search of `depth` plies leaves. At an odd depth they win, and at an even depth the others lose. */
export interface Shortlist {
  depth: number;
  columns: number[];
}

/** Searches ever deeper, and lists each depth that rules a column out. It stops at a win, or when no choice is left. */
export function shortlistsOf(solver: Solver, moves: Moves, maxDepth: number = MAX_LEVEL): Shortlist[] {
  const shortlists: Shortlist[] = [];
  let columns = openColumns(moves);
  for (let depth = 1; depth <= Math.min(maxDepth, CELLS - moves.length) && columns.length > 1; depth++) {
    const score = winAt(moves.length + depth - 1);
    if (depth % 2 === 0) {
      const safe = columns.filter((column) => !solver.isAbove([...moves, column], score - 1));
      if (safe.length < columns.length) shortlists.push({ depth, columns: safe });
      columns = safe;
    } else if (solver.isAbove(moves, score - 1)) {
      const winning = columns.filter((column) => !solver.isAbove([...moves, column], -score));
      return [...shortlists, { depth, columns: winning }];
    }
  }
  return shortlists;
}

/**
 * The level of an unfinished position, whose value for the player to move is `sign`. It is null if every column keeps
 * that value, or if the answer needs more than `MAX_LEVEL` plies.
 */
export function levelOf(oracle: Oracle, moves: Moves, sign: number = oracle.sign(moves)): number | null {
  if (sign < 0) return null;
  const shortlists = shortlistsOf(oracle.solver, moves);
  const win = shortlists.find(({ depth }) => depth % 2 === 1);
  // Each earlier shortlist still holds a column that the last one shows to lose, so only the last can be all right.
  const defence = shortlists.findLast(({ depth }) => depth % 2 === 0);
  if (!win && !defence) return null;
  const safe = defence?.columns ?? openColumns(moves);
  const areAllRight = safe.every(
    (column) => win?.columns.includes(column) || oracle.keeps(moves, column, sign),
  );
  return (areAllRight ? defence : win)?.depth ?? null;
}
