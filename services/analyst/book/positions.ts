import { type Moves, openColumns, winningCells } from '#contracts';
import { keyOf } from './book.ts';

/**
 * The unfinished positions that follow from `root`, by ply up to `lastPly`, with mirror images merged. Adjacent
 * positions share most of their moves, so solving them in order reuses the transposition table.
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
