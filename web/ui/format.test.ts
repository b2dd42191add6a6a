import { expect, test } from 'vitest';
import {
  formatClock,
  formatCost,
  formatDuration,
  formatRoughly,
  formatSpend,
  formatTokens,
} from './format.ts';

test.each([
  [0.2, '<1 ms'],
  [999.6, '1 s'],
  [1540, '1.5 s'],
  [59_990, '1 min'],
  [61_000, '1 min 1 s'],
  [3_600_000, '1 h'],
  [3_720_000, '1 h 2 min'],
])('%d ms is %s', (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});

test("a clock never runs below zero, whatever the server's time", () => {
  expect([-3000, 65_900].map(formatClock)).toEqual(['0:00', '1:05']);
});

test('neither an unknown nor a tiny amount is shown as zero', () => {
  expect([null, 0, 0.00002, 0.0123, 2].map(formatCost)).toEqual([
    'unknown',
    '$0.00',
    '$0.00002',
    '$0.0123',
    '$2.00',
  ]);
  expect([null, { input: 1200, output: 3 }].map(formatTokens)).toEqual(['unknown', '1,200 in, 3 out']);
});

test.each([
  [0, 0, '$0.00'],
  [0.21, 0, '$0.21'],
  [0.0042, 0, '$0.0042'],
  [0, 3, 'unknown'],
  [1.5, 3, '≥ $1.50'],
])('%d dollars and %d unpriced calls read %s', (known_cost_usd, unpriced_calls, text) => {
  expect(formatSpend({ known_cost_usd, unpriced_calls })).toBe(text);
});

test('forecasts are rounded', () => {
  expect([null, 3, 7400, 425_000].map(formatRoughly)).toEqual([
    'unknown',
    'about 1 s',
    'about 7 s',
    'about 7 min',
  ]);
});
