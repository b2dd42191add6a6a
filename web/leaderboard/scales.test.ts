import { expect, test } from 'vitest';
import { costScale, ratingScale } from './scales.ts';

test.each([
  [1310, 1690, 4, [1300, 1400, 1500, 1600, 1700]],
  [-420, 380, 3, [-500, 0, 500]],
  [1500, 1500, 4, [1500, 1525]],
])('ratings from %d to %d get round ticks around them', (low, high, steps, ticks) => {
  const scale = ratingScale([{ low, high }], steps);
  expect(scale.ticks).toEqual(ticks);
  expect([scale.at(ticks[0]!), scale.at(ticks.at(-1)!)]).toEqual([0, 1]);
});

test('costs are spaced by their ratio', () => {
  const scale = costScale([0.002, 0.7]);
  expect(scale.ticks).toEqual([0.001, 0.01, 0.1, 1]);
  expect(scale.at(0.01)).toBeCloseTo(1 / 3);
});

test('one cost that is a power of ten still has an axis', () => {
  expect(costScale([0.01]).ticks).toEqual([0.01, 0.1]);
});
