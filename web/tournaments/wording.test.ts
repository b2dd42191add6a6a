import { expect, test } from 'vitest';
import { formatPoints, formatRoughly, formatSpend } from './wording.ts';

test.each([
  [0, 0, '$0.00'],
  [0.21, 0, '$0.21'],
  [0.0042, 0, '$0.0042'],
  [0, 3, 'unknown'],
  [1.5, 3, '≥ $1.50'],
])('%d dollars and %d unpriced calls read %s', (known_cost_usd, unpriced_calls, text) => {
  expect(formatSpend({ known_cost_usd, unpriced_calls })).toBe(text);
});

test('half points', () => {
  expect([0, 0.5, 3, 3.5].map(formatPoints)).toEqual(['0', '½', '3', '3½']);
});

test('forecasts are rounded', () => {
  expect([null, 3, 7400, 425_000].map(formatRoughly)).toEqual([
    'unknown',
    'about 1 s',
    'about 7 s',
    'about 7 min',
  ]);
});
