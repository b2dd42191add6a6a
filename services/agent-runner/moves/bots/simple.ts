import { openColumns, threatenedColumns, winningColumns } from '#contracts';
import { type Bot, pick } from './bot.ts';

export const randomBot: Bot = (moves, random) => pick(openColumns(moves), random);

export const greedyBot: Bot = (moves, random) => {
  const urgent = [winningColumns(moves), threatenedColumns(moves)].find((columns) => columns.length > 0);
  return pick(urgent ?? openColumns(moves), random);
};
