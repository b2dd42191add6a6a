import { expect, test } from 'vitest';
import { formatDifference, formatRange } from './wording.ts';

test.each([
  [0.34, 12.4, '+0.3 to +12'],
  [-20.6, -0.04, '−21 to −0.04'],
  [1e-15, 5, '0 to +5'],
])('the interval of a gap from %d to %d shows on which side of 0 it lies', (low, high, text) => {
  expect(formatRange({ low, high }, formatDifference)).toBe(text);
});
