import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { detailOf } from '#contracts';
import { playOut } from '../../../contracts/testing/fixtures.ts';
import { usageLines } from './usage-text.ts';

test('a side with a call of unknown cost has a lower bound, and a bot has no line', () => {
  const match = detailOf(playOut([3, 3, 3]), [], null);
  const tokens = { input: 1000, output: 50, cached_input: 600, reasoning: 40 };
  const calls = [
    { prompt: 'Move.', tokens, cost_usd: 0.25 },
    { prompt: null },
    { prompt: 'Move.', tokens, cost_usd: null },
  ];
  for (const { ply, attempts } of match.turns) Object.assign(attempts[0]!, calls[ply]);
  expect(usageLines(match).map(stripVTControlCharacters)).toEqual([
    `${match.agent_a} (X): cost ≥ $0.25; tokens 2,000 in (1,200 cached), 100 out (80 reasoning)`,
  ]);
});
