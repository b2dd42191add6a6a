/**
 * The simulated players that test the exam. None of these designs was used to choose the bank or its mix of levels, and
 * none may be: tune a new bank on other players.
 */
import { maxBy } from 'es-toolkit';
import { type Moves, openColumns } from '#contracts';
import type { Random } from '#kit';
import { type Solver, shortlistsOf } from '../../../../services/analyst/admin.ts';
import { Grid } from './grid.ts';
import type { SimulatedPlayer } from './measure.ts';
import { treeSearcher } from './tree-search.ts';

const WIN = 100;

export function familiesOf(solver: Solver): Record<string, SimulatedPlayer[]> {
  const thinker = (persistence: number): SimulatedPlayer => thinkerWith(solver, persistence);
  return {
    'tree search': [1, 8, 14, 22, 35, 60, 110, 220].map(treeSearcher),
    misreading: [1, 0.6, 0.4, 0.28, 0.19, 0.12, 0.06, 0].map(misreader),
    'narrow search': [
      [1, 1],
      [2, 1],
      [2, 2],
      [3, 2],
      [4, 2],
      [4, 3],
      [6, 4],
      [7, 5],
    ].map(([width = 0, depth = 0]) => narrowSearcher(width, depth)),
    'uneven effort': [0, 0.45, 0.65, 0.78, 0.86, 0.92, 0.96, 0.99].map(thinker),
    'exact, 2 to 10 plies': [2, 3, 4, 5, 6, 8, 10].map((depth) => exactSearcher(solver, () => depth)),
    'mixed designs': [
      misreader(1),
      thinker(0.6),
      treeSearcher(14),
      misreader(0.25),
      narrowSearcher(3, 2),
      thinker(0.92),
      treeSearcher(110),
      misreader(0),
      exactSearcher(solver, () => 8),
      narrowSearcher(7, 5),
    ],
  };
}

/** Searches three plies, but overlooks each disc with some chance, as a language model misreads a board. */
function misreader(overlooked: number): SimulatedPlayer {
  return (moves, random) => {
    const seen = new Grid([]);
    for (const column of moves) seen.play(column, random() < overlooked ? 0 : seen.mover);
    return bestOf(seen.open(), (column) => worthOf(seen, column, 3, (grid) => grid.open()), random);
  };
}

/** Searches only the `width` columns that catch its eye, which are mostly those beside long runs of discs. */
function narrowSearcher(width: number, depth: number): SimulatedPlayer {
  return (moves, random) => {
    const noticed = (grid: Grid): number[] => {
      const columns = grid.open().map((column) => {
        const run = Math.max(grid.runAt(column), grid.runAt(column, -grid.mover));
        return { column, order: 6 * random() - run };
      });
      return columns
        .sort((a, b) => a.order - b.order)
        .slice(0, width)
        .map(({ column }) => column);
    };
    const grid = new Grid(moves);
    return bestOf(noticed(grid), (column) => worthOf(grid, column, depth, noticed), random);
  };
}

/** Negamax over the columns that `considered` gives. At the horizon, a move is worth the run of discs that it makes. */
function worthOf(
  grid: Grid,
  column: number,
  depth: number,
  considered: (grid: Grid) => number[],
  enough: number = Number.POSITIVE_INFINITY,
): number {
  const run = grid.runAt(column);
  if (run >= 4) return WIN * depth;
  if (depth === 1) return run;
  grid.play(column);
  let reply = grid.isFull ? 0 : Number.NEGATIVE_INFINITY;
  for (const next of considered(grid)) {
    reply = Math.max(reply, worthOf(grid, next, depth - 1, considered, -reply));
    if (reply >= enough) break;
  }
  grid.undo();
  return -reply;
}

/** Looks one ply further each time with this chance, up to eight, as a model reasons for longer on some moves. */
function thinkerWith(solver: Solver, persistence: number): SimulatedPlayer {
  return exactSearcher(solver, (random) =>
    Math.min(8, Math.floor(Math.log(random()) / Math.log(persistence))),
  );
}

/** Sees every win and loss within its depth, and otherwise leans towards the centre. */
function exactSearcher(solver: Solver, depthOf: (random: Random) => number): SimulatedPlayer {
  return (moves: Moves, random) => {
    const shortlist = shortlistsOf(solver, moves, depthOf(random)).findLast(
      ({ columns }) => columns.length > 0,
    );
    const columns = shortlist?.columns ?? openColumns(moves);
    return bestOf(columns, (column) => -Math.abs(column - 3) / 6, random);
  };
}

/** The column of the highest worth, after up to one point of noise is added to each. */
function bestOf(columns: number[], worth: (column: number) => number, random: Random): number {
  return maxBy(columns, (column) => worth(column) + random()) ?? 0;
}
