import { type Moves, openColumns, winningCells } from '#contracts';
import { keyOf } from './book.ts';

/**
 * The unfinished positions of each ply up to `lastPly` that follow from `root`, mirror images merged.
 * Neighbours in a list share most of their moves, so solving them in order keeps a solver's table warm.
 */
export function positionsByPly(lastPly: number, root: Moves = []): Moves[][] {
  const plies: Moves[][] = [[root]];
  for (let ply = root.length; ply < lastPly; ply++) {
    const next = new Map<number, Moves>();
    for (const moves of plies.at(-1) ?? []) {
      for (const column of openColumns(moves)) {
        const child = [...moves, column];
        const key = keyOf(child);
        if (!next.has(key) && !winningCells(child)) next.set(key, child);
      }
    }
    plies.push([...next.values()]);
  }
  return plies;
}
