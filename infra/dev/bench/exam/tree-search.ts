/** Monte Carlo tree search with the UCT rule and random playouts. */
import { maxBy } from 'es-toolkit';
import { ALL_COLUMNS, ROWS } from '#contracts';
import { pickFrom, type Random } from '#kit';
import { Grid } from './grid.ts';
import type { SimulatedPlayer } from './measure.ts';

const EXPLORATION = 1.4;

/** A move in the tree. `total` sums the results, from -1 to 1, for the player who makes the move. */
interface TreeNode {
  column: number;
  visits: number;
  total: number;
  children?: TreeNode[];
}

export function treeSearcher(playouts: number): SimulatedPlayer {
  return (moves, random) => {
    const grid = new Grid(moves);
    const root: TreeNode = { column: 0, visits: 0, total: 0 };
    for (; root.visits < playouts; root.visits++) {
      descend(root, grid, random);
      while (grid.moves.length > moves.length) grid.undo();
    }
    return maxBy(root.children ?? [], ({ visits, total }) => visits + total + random())?.column ?? 0;
  };
}

/** Plays one game on from the node, and returns the side that won it, or 0. */
function descend(node: TreeNode, grid: Grid, random: Random): number {
  node.children ??= grid.open().map((column) => ({ column, visits: 0, total: 0 }));
  const child = maxBy(node.children, ({ visits, total }) =>
    visits === 0 ? 100 + random() : total / visits + EXPLORATION * Math.sqrt(Math.log(node.visits) / visits),
  );
  if (!child) return 0;
  const { mover } = grid;
  const wins = grid.wins(child.column);
  grid.play(child.column);
  const winner = wins ? mover : child.visits === 0 ? playOut(grid, random) : descend(child, grid, random);
  child.visits++;
  child.total += winner * mover;
  return winner;
}

function playOut(grid: Grid, random: Random): number {
  while (!grid.isFull) {
    const column = pickFrom(ALL_COLUMNS, random);
    if (grid.heightOf(column) === ROWS) continue;
    if (grid.wins(column)) return grid.mover;
    grid.play(column);
  }
  return 0;
}
