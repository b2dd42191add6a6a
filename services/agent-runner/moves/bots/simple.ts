import { type Moves, openColumns, threatenedColumns, winningColumns } from '#contracts';

/** Gives a number from 0 up to, but not including, 1. */
export type Random = () => number;

export type Bot = (moves: Moves, random: Random) => number;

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
