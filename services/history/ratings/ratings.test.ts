import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../../../contracts/testing/fixtures.ts';
import { accuracyOf, choicesOf } from './accuracy.ts';
import { type Encounter, MEAN_RATING, rate } from './bradley-terry.ts';
import { histogramOf, medianOf } from './latency.ts';

/** `a` scores this share against `b`, from both sides. */
function series(a: string, b: string, games: number, share: number): Encounter[] {
  return [
    { x: a, o: b, games: games / 2, pointsOfX: (games / 2) * share },
    { x: b, o: a, games: games / 2, pointsOfX: (games / 2) * (1 - share) },
  ];
}

test('many games give the Elo difference and interval of the textbook', () => {
  const [ada, bob] = rate(series('ada', 'bob', 10_000, 0.75))[0]!.strengths;
  expect(ada!.rating - bob!.rating).toBeCloseTo(400 * Math.log10(3), 0);
  const errorOfDifference = 400 / Math.LN10 / Math.sqrt(10_000 * 0.75 * 0.25);
  expect(ada!.high - ada!.rating).toBeCloseTo((1.96 * errorOfDifference) / 2, 1);
});

test('winning as X is put down to the first move, not to the one who had it more often', () => {
  const [group] = rate([
    { x: 'ada', o: 'bob', games: 9000, pointsOfX: 6750 },
    { x: 'bob', o: 'ada', games: 1000, pointsOfX: 750 },
  ]);
  expect(Math.abs(group!.strengths[0]!.rating - MEAN_RATING)).toBeLessThan(1);
  expect(group!.strengths[0]!.firstMoveElo).toBeCloseTo(400 * Math.log10(3), 0);
});

test('one game says next to nothing', () => {
  const [ada, bob] = rate([{ x: 'ada', o: 'bob', games: 1, pointsOfX: 1 }])[0]!.strengths;
  expect(ada!.low).toBeLessThan(bob!.rating);
});

test('groups that never met are centred each by itself, largest first', () => {
  const pair = series('ada', 'bob', 20, 0.9);
  const groups = rate([...pair, ...series('cy', 'di', 20, 0.7), ...series('di', 'ed', 20, 0.7)]);
  expect(groups.map(({ strengths }) => strengths.map(({ player }) => player))).toEqual([
    ['cy', 'di', 'ed'],
    ['ada', 'bob'],
  ]);
  expect(groups[1]).toEqual(rate(pair)[0]);
});

test('any results, perfect scores in a million games included, give finite ratings in any order', () => {
  const player = fc.constantFrom(...'abcdefgh');
  const encounter = fc
    .tuple(player, player, fc.constantFrom(1, 2, 50, 1_000_000), fc.constantFrom(0, 0.5, 1))
    .filter(([x, o]) => x !== o)
    .map(([x, o, games, share]) => ({ x, o, games, pointsOfX: games * share }));
  fc.assert(
    fc.property(fc.uniqueArray(encounter, { selector: ({ x, o }) => x + o, maxLength: 30 }), (encounters) => {
      const groups = rate(encounters);
      expect(rate(encounters.toReversed())).toEqual(groups);
      for (const { strengths } of groups) {
        expect(strengths.every(({ low, high }) => Number.isFinite(low) && low < high)).toBe(true);
        expect(strengths.reduce((sum, { rating }) => sum + rating, 0) / strengths.length).toBeCloseTo(
          MEAN_RATING,
        );
      }
    }),
    SEEDED,
  );
});

test('accuracy counts only the moves that mattered, and one game is one observation', () => {
  const best = { grade: 'best', mattered: true } as const;
  const forced = { grade: 'best', mattered: false } as const;
  expect(accuracyOf(choicesOf([forced]))).toBeNull();
  expect(accuracyOf(choicesOf([forced, best, { grade: 'blunder', mattered: true }]))?.share).toBe(0.5);
  expect(accuracyOf(choicesOf(Array(15).fill(best)))).toEqual(accuracyOf(choicesOf([best])));
});

test("the histogram's median is within 1.5% of the true one", () => {
  expect(medianOf({})).toBeNull();
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 3_600_000 }), { minLength: 1 }), (latencies) => {
      const median = latencies.toSorted((a, b) => a - b)[Math.ceil(latencies.length / 2) - 1]!;
      expect(Math.abs(medianOf(histogramOf(latencies))! / median - 1)).toBeLessThan(0.015);
    }),
    SEEDED,
  );
});
