import { expect, test } from 'vitest';
import { costText } from './spend.ts';

test.each([
  [0, 0, '$0.00'],
  [1.2, 0, '$1.20'],
  [0.0042, 0, '$0.0042'],
  [1.2, 1, '≥ $1.20'],
  [0.000012, 1, '≥ $0.000012'],
  [0, 3, 'unknown'],
])('%d dollars and %d calls of unknown cost read %s', (known_cost_usd, unpriced_calls, text) => {
  expect(costText({ known_cost_usd, unpriced_calls })).toBe(text);
});
