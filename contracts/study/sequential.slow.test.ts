import { median, range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { pairOf } from '../exam/score.ts';
import { fading, flat, type Skill, seededRandom, simulatedAnswer } from '../testing/simulated-answers.ts';
import type { ComparisonResult, Verdict } from './comparison.ts';
import {
  comparisonResultOf,
  DEFAULT_COMPARISON_MARGIN,
  DEFAULT_COMPARISON_PAIRS,
  isTestOver,
  type Pair,
  startTest,
  stepTest,
} from './sequential.ts';

function runOf(pairAt: (number: number) => Pair): ComparisonResult {
  let state = startTest();
  for (let number = 0; !isTestOver(state); number++) state = stepTest(state, pairAt(number));
  return comparisonResultOf(state);
}

/** Comparisons by exam. The two players have the same luck in a share `together` of the positions. */
function examsOf(runs: number, a: Skill, b: Skill, together: number): ComparisonResult[] {
  const random = seededRandom(16);
  return range(runs).map(() =>
    runOf((number) => {
      const luck = random();
      return pairOf(
        simulatedAnswer(a, number, luck),
        simulatedAnswer(b, number, random() < together ? luck : random()),
      );
    }),
  );
}

function shareOf(results: ComparisonResult[], ...verdicts: Verdict[]): number {
  return results.filter(({ verdict }) => verdicts.includes(verdict)).length / results.length;
}

describe('equal players are called better or worse in at most 5% of runs', () => {
  /** The exact probability. Equal players' untied pairs are fair coin flips, so every path can be summed. */
  function riskOf(limit: number, untied: number): number {
    let risk = 0;
    // The paths that are still running, by their untied pairs and then by A's wins.
    let paths: number[][] = [[1]];
    for (let pairs = 1; pairs <= limit; pairs++) {
      const before = paths;
      paths = range(pairs + 1).map((flips) => {
        const [tied, flipped] = [before[flips] ?? [], before[flips - 1] ?? []];
        if (tied.length + flipped.length === 0) return [];
        const row = new Array<number>(flips + 1);
        for (let wins = 0; wins <= flips; wins++) {
          const afterFlip = ((flipped[wins] ?? 0) + (wins > 0 ? (flipped[wins - 1] ?? 0) : 0)) / 2;
          row[wins] = (tied[wins] ?? 0) * (1 - untied) + afterFlip * untied;
        }
        for (let wins = flips; 2 * wins > flips; wins--) {
          if (!row[wins]) continue;
          const state = {
            ...startTest(1e-9, limit),
            counts: [flips - wins, 0, pairs - flips, 0, wins - 1],
            weight: pairs - 1,
          };
          if (comparisonResultOf(stepTest(state, { difference: 1, weight: 1 })).verdict !== 'better') break;
          risk += 2 * row[wins];
          row[wins] = row[flips - wins] = 0;
        }
        return row.some((chance) => chance > 1e-10) ? row : [];
      });
    }
    return risk;
  }

  test.each([5, 20, 50, 124, 200])('with a limit of %i, however often they disagree', (limit) => {
    const risks = [0.05, 0.15, 0.3, 0.5, 0.7].map((untied) => riskOf(limit, untied));
    expect(Math.max(...risks)).toBeLessThan(0.05);
  });

  test('with the default limit, and most of that risk is used', () => {
    const risk = riskOf(DEFAULT_COMPARISON_PAIRS, 0.5);
    expect(risk).toBeLessThan(0.05);
    expect(risk).toBeGreaterThan(0.045);
  });

  test('and are mostly called the same, even if they err independently', () => {
    expect(shareOf(examsOf(500, fading(50, 2), fading(50, 2), 0), 'same')).toBeGreaterThan(0.7);
  });
});

describe('players that are a margin apart are called the same, or put in the wrong order, in at most 5% of runs', () => {
  test.each([
    ['that err independently', flat, 0],
    ['of which one makes all the mistakes of the other', (score: number) => fading(score, 1), 1],
  ])('%s', (_name, skillOf, together) => {
    const results = examsOf(500, skillOf(50 + DEFAULT_COMPARISON_MARGIN), skillOf(50), together);
    expect(shareOf(results, 'same', 'worse')).toBeLessThanOrEqual(0.05);
  });
});

describe('a gap of 15 points takes under 250 calls at the median', () => {
  test.each([
    ['even skill and independent errors', flat(80), flat(65), 0],
    ['even skill and shared errors', flat(50), flat(35), 0.5],
    ['fading skill and independent errors', fading(65, 2), fading(50, 2), 0],
    ['fading skill and shared errors', fading(65, 2), fading(50, 2), 0.5],
    ['sharp horizons and independent errors', fading(55, 0.5), fading(40, 0.5), 0],
  ])('with %s', (_name, a, b, together) => {
    const results = examsOf(400, a, b, together);
    expect(2 * median(results.map(({ pairs }) => pairs))).toBeLessThan(250);
    expect(shareOf(results, 'better')).toBeGreaterThan(0.97);
  });
});

test('even players near the middle that err independently are the hardest, and about half take under 250 calls', () => {
  const results = examsOf(400, flat(55), flat(40), 0);
  expect(results.filter(({ pairs }) => 2 * pairs < 250).length / results.length).toBeGreaterThan(0.43);
  expect(shareOf(results, 'better')).toBeGreaterThan(0.97);
});

test.each([
  ['equal', 0.4, ['better', 'worse']],
  ['a margin apart', 0.45, ['same', 'worse']],
] as const)(
  'pairs of games between players that are %s give a wrong verdict in at most 5% of runs',
  (_name, wins, wrong) => {
    const random = seededRandom(4);
    const resultOf = (luck: number) => (luck < wins ? 1 : luck < wins + 0.2 ? 0 : -1);
    const results = range(500).map(() =>
      runOf(() => ({ difference: (resultOf(random()) + resultOf(random())) / 2, weight: 1 })),
    );
    expect(shareOf(results, ...wrong)).toBeLessThanOrEqual(0.05);
  },
);
