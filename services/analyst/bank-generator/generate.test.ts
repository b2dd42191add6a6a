import { countBy } from 'es-toolkit';
import { expect, test } from 'vitest';
import { plainChoices } from '../testing/plain-search.ts';
import { generateBank } from './generate.ts';
import { themeOf } from './theme.ts';

test('a seed gives the same bank again, with each column as the answer equally often', () => {
  const sizes = [2, 3, 1, 1];
  const bank = generateBank(5, sizes);
  expect(generateBank(5, sizes)).toEqual(bank);

  expect(countBy(bank, ({ level }) => level)).toEqual({ 1: 14, 2: 21, 3: 7, 4: 7 });
  expect(Object.values(countBy(bank, ({ best_columns }) => best_columns[0]!))).toEqual(Array(7).fill(7));
  for (const { moves, level, best_columns } of bank) expect(plainChoices(moves, level)).toEqual(best_columns);
});

test.each([
  { theme: 'vertical', moves: [0, 6, 0, 6, 0, 6], answer: 0, level: 1 },
  { theme: 'horizontal', moves: [0, 0, 1, 1, 2, 2], answer: 3, level: 1 },
  { theme: 'diagonal', moves: [0, 1, 1, 2, 2, 3, 2, 3, 3, 6], answer: 3, level: 1 },
  { theme: 'block', moves: [0, 6, 0, 6, 0], answer: 0, level: 2 },
  { theme: 'fork', moves: [2, 2, 3, 3], answer: 4, level: 3 },
  { theme: 'trap', moves: [2, 2, 3], answer: 4, level: 4 },
  { theme: 'vertical', moves: [0, 6, 0, 6], answer: 0, level: 5 },
])('column $answer after $moves has the theme $theme', ({ theme, moves, answer, level }) => {
  expect(themeOf(moves, answer, level)).toBe(theme);
});
