import { rename, writeFile } from 'node:fs/promises';
import { chunk } from 'es-toolkit';
import { type Moves, openColumns, winningCells } from '#contracts';
import { Book, keyOf, printBook } from '../book/book.ts';
import { positionsByPly } from '../book/positions.ts';
import type { SolverPool } from '../pool/pool.ts';
import type { Sign } from '../solver/solver.ts';

/** Positions solved between saves, which takes a few seconds. An interruption loses at most one batch for each thread. */
const BATCH_SIZE = 250;

export interface Generation {
  file: string;
  pool: SolverPool;
  lastPly: number;
  root?: Moves;
  onProgress(solved: number, total: number): void;
}

/** Solves the last ply's positions that the file lacks, saving after each batch, then derives the rest by minimax. */
export async function generateBook({ file, pool, lastPly, root, onProgress }: Generation): Promise<void> {
  const signs = Book.read(file).entries();
  let saving = Promise.resolve();
  const save = (): Promise<void> => {
    saving = saving
      .then(() => writeFile(`${file}.part`, printBook(signs)))
      .then(() => rename(`${file}.part`, file));
    return saving;
  };

  const [leaves = [], ...earlier] = positionsByPly(lastPly, root).reverse();
  const unsolved = leaves.filter((moves) => !signs.has(keyOf(moves)));
  let solved = leaves.length - unsolved.length;
  // The workers share one iterator, so each batch goes to one of them.
  const batches = chunk(unsolved, BATCH_SIZE).values();
  const work = async (): Promise<void> => {
    for (const batch of batches) {
      const found = await pool.run('solve', batch, 'backlog');
      for (const [index, moves] of batch.entries()) signs.set(keyOf(moves), required(found[index]));
      await save();
      solved += batch.length;
      onProgress(solved, leaves.length);
    }
  };
  await Promise.all(Array.from({ length: pool.size }, work));

  for (const moves of earlier.flat()) {
    const children = openColumns(moves).map((column) => [...moves, column]);
    const worst = Math.min(
      ...children.map((child) => (winningCells(child) ? -1 : required(signs.get(keyOf(child))))),
    );
    signs.set(keyOf(moves), (0 - worst) as Sign);
  }
  await save();
}

function required(sign: Sign | undefined): Sign {
  if (sign === undefined) throw new Error('A position was left unsolved');
  return sign;
}
