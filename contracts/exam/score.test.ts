import { range } from 'es-toolkit';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SEEDED } from '../testing/fixtures.ts';
import {
  fading,
  flat,
  type Skill,
  seededRandom,
  simulatedAnswer,
  trueScoreOf,
} from '../testing/simulated-answers.ts';
import { gapOf, type ScoredAnswer, scoreOf } from './score.ts';

const FULL_COLUMNS = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1];
const answersOf = (rights: boolean[]) =>
  rights.map((isRight, number) => simulatedAnswer(flat(0), number, isRight ? 0 : 1));

describe('a score', () => {
  test('is null without answers', () => {
    expect(scoreOf([])).toEqual({ answered: 0, right: 0, score: null, low: null, high: null });
  });

  test.each([
    ['one column of seven', [], [3], 1, 7],
    ['two columns of five', FULL_COLUMNS, [3, 4], 2, 5],
  ])('is 0 for guessing %s, and 100 for no mistake', (_name, moves, best_columns, right, open) => {
    const position = { moves, best_columns, level: 1 };
    const guesses = range(open).map(
      (guess): ScoredAnswer => ({ position, outcome: guess < right ? 'right' : 'illegal' }),
    );
    expect(scoreOf(guesses).score).toBeCloseTo(0);
    expect(scoreOf(guesses.slice(0, right))).toMatchObject({ score: 100, high: 100 });
  });

  test('lies in an interval that has a width, however few or uniform the answers', () => {
    fc.assert(
      fc.property(fc.array(fc.boolean(), { minLength: 1, maxLength: 60 }), (rights) => {
        for (const answers of [rights, rights.map(() => true), rights.map(() => false)].map(answersOf)) {
          const { score, low, high } = scoreOf(answers);
          expect(low).toBeLessThanOrEqual(score!);
          expect(high).toBeGreaterThanOrEqual(score!);
          expect(high! - low!).toBeGreaterThan(1);
        }
      }),
      SEEDED,
    );
  });
});

describe('a gap', () => {
  test('rests on the positions that both answered, in whatever order', () => {
    const [a, b] = [answersOf([true, true, true, false, true]), answersOf([true, false, false, false])];
    const difference = scoreOf(a.slice(0, 4)).score! - scoreOf(b).score!;
    expect(gapOf(a, b.toReversed())!.difference).toBeCloseTo(difference);
    expect(gapOf(b, a)!.high).toBeCloseTo(-gapOf(a, b)!.low);
    expect(gapOf(a, [])).toBeNull();
  });

  test('of agents that always agree still has a width', () => {
    const answers = answersOf(range(100).map((number) => number % 3 === 0));
    const { low, difference, high } = gapOf(answers, answers)!;
    expect([Math.round(low), difference, Math.round(high)]).toEqual([-6, 0, 6]);
  });
});

describe('95% intervals hold the truth in 93 to 98% of exams', () => {
  const RUNS = 1000;
  function expectCoverage(
    truth: number,
    intervalOf: () => { low: number | null; high: number | null } | null,
  ) {
    const covered = range(RUNS)
      .map(intervalOf)
      .filter((interval) => interval!.low! <= truth && truth <= interval!.high!);
    expect(covered.length / RUNS).toBeGreaterThanOrEqual(0.93);
    expect(covered.length / RUNS).toBeLessThanOrEqual(0.98);
  }

  const players: [string, Skill][] = [
    ['a guesser', flat(0)],
    ['an even player', flat(60)],
    ['a weak player', fading(20, 2)],
    ['a strong player', fading(80, 1)],
    ['a search of fixed depth', (level) => Number(level <= 4)],
  ];
  test.each([
    ...players.flatMap((player) => [50, 200].map((positions) => [positions, ...player] as const)),
    ...[2, 3, 4, 6].map(
      (depth) => [120, `a search of ${depth} plies`, (level: number) => Number(level <= depth)] as const,
    ),
    [1000, 'a middling player', fading(50, 1)] as const,
  ])('of %i positions for %s', (positions, _name, skill) => {
    const random = seededRandom(positions);
    expectCoverage(trueScoreOf(skill), () =>
      scoreOf(range(positions).map((number) => simulatedAnswer(skill, number, random()))),
    );
  });

  test('for the ten answers of one level', () => {
    const random = seededRandom(10);
    expectCoverage(50, () =>
      scoreOf(range(10).map((cycle) => simulatedAnswer(flat(50), 20 * cycle, random()))),
    );
  });

  test.each([
    ['independent players', 50, fading(60, 2), flat(40), 0],
    ['players that often err together', 100, fading(60, 1), fading(50, 1), 0.5],
    ['a player and a weaker copy', 100, fading(60, 0.3), fading(40, 0.3), 1],
  ])('for the gap between %s', (_name, positions, a, b, together) => {
    const random = seededRandom(positions);
    expectCoverage(trueScoreOf(a) - trueScoreOf(b), () => {
      const lucks = range(positions).map(random);
      return gapOf(
        lucks.map((luck, number) => simulatedAnswer(a, number, luck)),
        lucks.map((luck, number) => simulatedAnswer(b, number, random() < together ? luck : random())),
      );
    });
  });
});
