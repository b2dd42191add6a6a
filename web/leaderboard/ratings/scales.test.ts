import { expect, test } from 'vitest';
import { costScale, ratingScale } from './scales.ts';

test.each([
  [1310, 1690, [1400, 1600]],
  [-420, 380, [-250, 0, 250]],
  [1500, 1500, [1450, 1475, 1500, 1525, 1550]],
])('ratings from %d to %d fit an axis with round ticks', (low, high, ticks) => {
  const scale = ratingScale([{ low, high }], 4);
  expect(scale.ticks).toEqual(ticks);
  expect(scale.at(low)).toBeGreaterThan(0);
  expect(scale.at(high)).toBeLessThan(1);
});

test('costs are spaced by their ratio', () => {
  const scale = costScale([0.002, 0.7]);
  expect(scale.ticks).toEqual([0.001, 0.01, 0.1, 1]);
  expect(scale.at(0.01)).toBeCloseTo(1 / 3);
});

test('one cost that is a power of ten still has an axis', () => {
  expect(costScale([0.01]).ticks).toEqual([0.01, 0.1]);
});
