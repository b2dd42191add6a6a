import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../testing/fixtures.ts';
import { likelihoodInterval } from './likelihood.ts';
import {
  comparisonResultOf,
  isTestOver,
  pairsStillNeeded,
  sequentialTestSchema,
  startTest,
  stepTest,
} from './sequential.ts';

test("the likelihood interval is the textbook's for a proportion", () => {
  // 300 wins in 1,000 pairs without ties. The small-sample correction changes the fifth decimal.
  const [low, high] = likelihoodInterval([700, 0, 0, 0, 300], 1.96 ** 2).map((mean) => (mean + 1) / 2);
  for (const share of [low!, high!])
    expect(2 * (300 * Math.log(0.3 / share) + 700 * Math.log(0.7 / (1 - share)))).toBeCloseTo(3.84, 1);
});

test('the interval agrees with the verdict, the state is JSON, and nothing changes after the end', () => {
  const differences = fc.array(fc.constantFrom(-1, -0.5, 0, 0.5, 1), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(
      differences,
      fc.integer({ min: 1, max: 50 }),
      fc.integer({ min: 1, max: 150 }),
      (cycle, margin, limit) => {
        let state = startTest(margin, limit);
        for (let number = 0; !isTestOver(state); number++)
          state = stepTest(state, { difference: cycle[number % cycle.length]!, weight: 0.8 });
        const { verdict, low, difference, high, pairs } = comparisonResultOf(state);
        expect(low <= difference && difference <= high && low < high).toBe(true);
        const holds = {
          better: low > 0,
          worse: high < 0,
          same: -margin <= low && high <= margin,
          undecided: pairs === limit,
        };
        expect(verdict).toBe(Object.entries(holds).find(([, isTrue]) => isTrue)?.[0]);
        expect(sequentialTestSchema.parse(JSON.parse(JSON.stringify(state)))).toEqual(state);
        expect(stepTest(state, { difference: 1, weight: 1 })).toBe(state);
      },
    ),
    SEEDED,
  );
});

test.each([
  [1, 'better', 13],
  [-1, 'worse', 13],
  [0, 'same', 91],
])('a difference of %i in every pair is %s after %i pairs', (difference, verdict, pairs) => {
  let state = startTest();
  while (!isTestOver(state)) state = stepTest(state, { difference, weight: 1 });
  expect(comparisonResultOf(state)).toMatchObject({ verdict, pairs });
});

test('the pairs still needed end at the earliest verdict, or at the limit', () => {
  expect([pairsStillNeeded(startTest(), 64), pairsStillNeeded(startTest(), 4)]).toEqual([13, 4]);
  expect(pairsStillNeeded(startTest(10, 3), 64)).toBe(3);
});
