import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CELLS, openColumns, threatenedColumns, winningCells, winningColumns } from '#contracts';
import { positions, SEEDED } from '../../../../contracts/testing/fixtures.ts';
import { minimaxBot } from './minimax.ts';
import type { Bot } from './simple.ts';
import { greedyBot, randomBot } from './simple.ts';

const chances = fc.double({ min: 0, max: 1, maxExcluded: true, noNaN: true });

test.each([randomBot, greedyBot, minimaxBot])('bot %# always picks an open column', (bot) => {
  fc.assert(
    fc.property(positions, chances, (moves, chance) => {
      expect(openColumns(moves)).toContain(bot(moves, () => chance));
    }),
    SEEDED,
  );
});

test.each([greedyBot, minimaxBot])('bot %# wins when it can, and otherwise blocks a lone threat', (bot) => {
  fc.assert(
    fc.property(positions, chances, (moves, chance) => {
      const [wins, threats] = [winningColumns(moves), threatenedColumns(moves)];
      fc.pre(
        wins.length > 0 || (threats.length === 1 && winningColumns([...moves, threats[0]!]).length === 0),
      );
      expect(wins.length > 0 ? wins : threats).toContain(bot(moves, () => chance));
    }),
    SEEDED,
  );
});

test.each([
  ['greedy', greedyBot, 'random', randomBot],
  ['minimax', minimaxBot, 'greedy', greedyBot],
])('%s is clearly stronger than the one before', (_name, strong: Bot, _other, weak: Bot) => {
  const stream = fc.sample(fc.noBias(fc.nat(999)), { seed: 1, numRuns: 40 * CELLS });
  const random = () => stream.pop()! / 1000;
  let wins = 0;
  for (let game = 0; game < 40; game++) {
    const moves: number[] = [];
    const botAt = (ply: number) => ((game + ply) % 2 === 0 ? strong : weak);
    while (!winningCells(moves) && moves.length < CELLS) moves.push(botAt(moves.length)(moves, random));
    if (winningCells(moves) && botAt(moves.length - 1) === strong) wins++;
  }
  expect(wins).toBeGreaterThanOrEqual(34);
});
