import { createHash } from 'node:crypto';
import { type Moves, openColumns, threatenedColumns, winningColumns } from '#contracts';
import { pickFrom, type Random } from '#kit';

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

export const randomBot: Bot = (moves, random) => pickFrom(openColumns(moves), random);

export const greedyBot: Bot = (moves, random) => {
  const urgent = [winningColumns(moves), threatenedColumns(moves)].find((columns) => columns.length > 0);
  return pickFrom(urgent ?? openColumns(moves), random);
};
