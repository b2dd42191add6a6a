import { createHash } from 'node:crypto';
import { type Moves, openColumns, threatenedColumns, winningColumns } from '#contracts';

/** Gives a number from 0 up to, but not including, 1. */
export type Random = () => number;

export type Bot = (moves: Moves, random: Random) => number;

/** The random numbers for one position. With a seed they are the same on any runner, whatever it was asked before. */
export function randomFor(moves: Moves, seed: number | undefined): Random {
  if (seed === undefined) return Math.random;
  let drawn = 0;
  return () =>
    createHash('sha256')
      .update(`bot:${seed}:${moves.join('')}:${drawn++}`)
      .digest()
      .readUInt32BE() /
    2 ** 32;
}

export function pick(columns: readonly number[], random: Random): number {
  const column = columns[Math.floor(random() * columns.length)];
  if (column === undefined) throw new RangeError('There is no column to pick');
  return column;
}

export const randomBot: Bot = (moves, random) => pick(openColumns(moves), random);

export const greedyBot: Bot = (moves, random) => {
  const urgent = [winningColumns(moves), threatenedColumns(moves)].find((columns) => columns.length > 0);
  return pick(urgent ?? openColumns(moves), random);
};
