/**
 * The sequential test behind a comparison. After each pair it narrows a repeated confidence interval (Jennison and
 * Turnbull) for the difference, and the verdict is read from that interval. With 95% probability, all of a run's
 * intervals hold the true difference at once, so the run may stop at any of them.
 */
import { clamp, sum } from 'es-toolkit';
import { z } from 'zod';
import { type ComparisonResult, marginSchema, type Verdict } from './comparison.ts';
import { likelihoodInterval, meanDifference, noPairs, withDifference } from './likelihood.ts';

export const DEFAULT_COMPARISON_MARGIN = 10;
/** A comparison's default limit: this many positions, or with `games`, this many pairs of games. */
export const DEFAULT_COMPARISON_PAIRS = 1000;

/** Most of the 5% risk is spent by this many pairs, which is about what a gap of 15 points needs. */
const FIRST_STAGE_PAIRS = 124;
/** A lower limit shortens the first stage, but not below this, where the counts are too coarse for the constants. */
const MIN_STAGE_PAIRS = 12;
/** Lets a lopsided comparison end after a dozen pairs. */
const MAX_THRESHOLD = 16;

export const sequentialTestSchema = z.object({
  margin: marginSchema,
  limit: z.int().describe('The most pairs that the test takes.'),
  counts: z
    .tuple([z.int(), z.int(), z.int(), z.int(), z.int()])
    .describe("How often A's result minus B's was -1, -½, 0, ½ and 1."),
  weight: z.number().describe("The sum of the pairs' weights."),
  bounds: z.tuple([z.number(), z.number()]).describe('The interval for the mean of those differences.'),
});
export type SequentialTest = z.infer<typeof sequentialTestSchema>;

/** One position that both agents answered, or one opening that they played from both sides. */
export interface Pair {
  /** A's result minus B's: -1, -0.5, 0, 0.5 or 1. */
  difference: number;
  /** The difference that is worth 100 points. It is 1 for games, and 1 minus the chance of a guess for a position. */
  weight: number;
}

export function startTest(
  margin = DEFAULT_COMPARISON_MARGIN,
  limit = DEFAULT_COMPARISON_PAIRS,
): SequentialTest {
  return { margin, limit, counts: noPairs(), weight: 0, bounds: [-1, 1] };
}

/**
 * Adds the next pair, unless the test is over. Pairs must be added in the order of the draw. The order of arrival would
 * bias the test, because quick answers and short games are not typical ones.
 */
export function stepTest(test: SequentialTest, { difference, weight }: Pair): SequentialTest {
  if (isTestOver(test)) return test;
  const counts = withDifference(test.counts, difference);
  const [low, high] = likelihoodInterval(counts, thresholdAt(sum(counts), test.limit));
  // Keep the tightest bounds so far, but never let them exclude the current estimate.
  const mean = meanDifference(counts);
  const bounds: [number, number] = [
    Math.min(mean, Math.max(low, test.bounds[0])),
    Math.max(mean, Math.min(high, test.bounds[1])),
  ];
  return { ...test, counts, weight: test.weight + weight, bounds };
}

/** The result so far. Its verdict is `undecided` both while the test runs and if it reaches its limit. */
export function comparisonResultOf({ counts, weight, bounds, margin }: SequentialTest): ComparisonResult {
  const pairs = sum(counts);
  const scale = pairs === 0 ? 100 : (100 * pairs) / weight;
  const [low, high] = [scale * bounds[0], scale * bounds[1]];
  const difference = scale * meanDifference(counts);
  return { verdict: verdictOf(low, high, margin), pairs, difference, low, high, margin };
}

export function isTestOver(test: SequentialTest): boolean {
  const { verdict, pairs } = comparisonResultOf(test);
  return verdict !== 'undecided' || pairs >= test.limit;
}

/**
 * How many more pairs the test needs even if they all go one way, up to `most`. That many can be asked at once
 * without paying for any that a verdict would make needless.
 */
export function pairsStillNeeded(test: SequentialTest, most: number): number {
  const weight = test.weight / sum(test.counts) || 1;
  let futures = [-1, 0, 1].map((difference) => ({ difference, test }));
  for (let needed = 0; needed < most; needed++) {
    if (futures.some((future) => isTestOver(future.test))) return needed;
    futures = futures.map(({ difference, test }) => ({
      difference,
      test: stepTest(test, { difference, weight }),
    }));
  }
  return most;
}

function verdictOf(low: number, high: number, margin: number): Verdict {
  if (low > 0) return 'better';
  if (high < 0) return 'worse';
  return low >= -margin && high <= margin ? 'same' : 'undecided';
}

/**
 * The square of the z-value for the interval after this many pairs. In the first stage it falls steeply, as in Wang
 * and Tsiatis's boundaries, which saves power for the stage's end. In the second it is flat, as in Pocock's.
 * The constants are calibrated so that both stages together err in under 5% of runs, which the tests compute exactly.
 */
function thresholdAt(pairs: number, limit: number): number {
  if (pairs > FIRST_STAGE_PAIRS) return 8.6 + 2.4 * Math.log(1 + Math.log(limit / FIRST_STAGE_PAIRS));
  return Math.min(MAX_THRESHOLD, 4.75 * (clamp(limit, MIN_STAGE_PAIRS, FIRST_STAGE_PAIRS) / pairs) ** 1.5);
}
