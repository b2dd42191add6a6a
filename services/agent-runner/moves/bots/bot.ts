import type { Moves } from '#contracts';

/** Gives a number from 0 up to, but not including, 1. */
export type Random = () => number;

export type Bot = (moves: Moves, random: Random) => number;

export function pick(columns: readonly number[], random: Random): number {
  const column = columns[Math.floor(random() * columns.length)];
  if (column === undefined) throw new RangeError('There is no column to pick');
  return column;
}
