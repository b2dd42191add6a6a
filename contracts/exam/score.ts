/** An exam's scores, on which 0 is what guessing among the open columns earns and 100 is perfect. */
import { groupBy, partition, sumBy } from 'es-toolkit';
import { openColumns } from '../game/board.ts';
import { likelihoodInterval, meanDifference, type Pentanomial } from '../study/likelihood.ts';
import type { Pair } from '../study/sequential.ts';
import type { AnswerOutcome } from './answer.ts';
import type { ExamPosition } from './position.ts';
import type { ExamScore } from './view.ts';

const Z = 1.96;
/** A continuity correction, in answers. The usual half makes intervals too wide, and none leaves dips below 93%. */
const CONTINUITY = 0.1;
/** Added to both variances of the design effect, so that a few uniform answers cannot make an interval vanish. */
const PRIOR_VARIANCE = 0.5;
/** How far an interval's skew follows the levels with mistakes rather than all answers. Simulations chose the value. */
const SKEW_WEIGHT = 0.7;

export interface ScoredAnswer {
  position: Pick<ExamPosition, 'moves' | 'best_columns' | 'level'>;
  outcome: AnswerOutcome;
}

export interface Gap {
  difference: number;
  low: number;
  high: number;
}

/** Totals over some positions of one level. Each position counts 1, 0 or, in a difference between two agents, -1. */
export interface LevelTotals {
  level: number;
  count: number;
  ones: number;
  minusOnes: number;
  /** The sum, over the positions, of 1 minus the chance of a guess. */
  weight: number;
}

type Totals = Omit<LevelTotals, 'level'>;

/** How often a guess among the open columns is right. */
export function chanceOf({ moves, best_columns }: ScoredAnswer['position']): number {
  return best_columns.length / openColumns(moves).length;
}

/** The score of one agent's answers, or of any part of them, with Wilson's 95% interval. It can be below 0. */
export function scoreOf(answers: readonly ScoredAnswer[]): ExamScore {
  return scoreOfTotals(
    answers.map((answer) =>
      totalsOf(answer, { difference: pointOf(answer), weight: 1 - chanceOf(answer.position) }),
    ),
  );
}

/** The same score from totals, which spares a large exam the work for each answer. A level may occur several times. */
export function scoreOfTotals(totals: readonly LevelTotals[]): ExamScore {
  const { count: answered, ones: right, weight } = sumOf(totals);
  if (answered === 0) return { answered, right, score: null, low: null, high: null };
  const scoreAt = (share: number): number => 100 * (1 - ((1 - share) * answered) / weight);
  const share = right / answered;
  const spread = (Z ** 2 * designEffectOf(totals)) / answered;
  const shift = (Z ** 2 * skewOf(totals)) / (2 * answered * (1 + spread));
  const centre = share + shift;
  const halfWidth =
    Math.sqrt((spread * share * (1 - share)) / (1 + spread) + shift ** 2) + CONTINUITY / answered;
  const [low, high] = [scoreAt(Math.max(0, centre - halfWidth)), scoreAt(Math.min(1, centre + halfWidth))];
  return { answered, right, score: scoreAt(share), low, high };
}

/** A's score minus B's on the positions that both answered, with a 95% interval. Null if there are none. */
export function gapOf(answersA: readonly ScoredAnswer[], answersB: readonly ScoredAnswer[]): Gap | null {
  const keyOf = ({ position }: ScoredAnswer): string => position.moves.join('');
  const others = new Map(answersB.map((answer) => [keyOf(answer), answer]));
  return gapOfTotals(
    answersA.flatMap((answer) => {
      const other = others.get(keyOf(answer));
      return other ? totalsOf(answer, pairOf(answer, other)) : [];
    }),
  );
}

/** The same gap from the totals of A's points minus B's. */
export function gapOfTotals(totals: readonly LevelTotals[]): Gap | null {
  const { count, ones, minusOnes, weight } = sumOf(totals);
  if (count === 0) return null;
  const counts: Pentanomial = [minusOnes, 0, count - ones - minusOnes, 0, ones];
  const [low, high] = likelihoodInterval(counts, Z ** 2 * designEffectOf(totals));
  const scale = (100 * count) / weight;
  return {
    difference: scale * meanDifference(counts),
    low: scale * Math.max(-1, low - CONTINUITY / count),
    high: scale * Math.min(1, high + CONTINUITY / count),
  };
}

/** Two agents' answers to one position, as a step of the sequential test. */
export function pairOf(a: ScoredAnswer, b: Pick<ScoredAnswer, 'outcome'>): Pair {
  return { difference: pointOf(a) - pointOf(b), weight: 1 - chanceOf(a.position) };
}

function pointOf({ outcome }: Pick<ScoredAnswer, 'outcome'>): number {
  return Number(outcome === 'right');
}

/**
 * The share of the variance that lies within levels. Every exam has the same mix of levels, so only that share varies
 * from seed to seed.
 */
function designEffectOf(totals: readonly LevelTotals[]): number {
  const within = sumBy(strataOf(totals), varianceOfSum);
  return Math.min(1, (within + PRIOR_VARIANCE) / (varianceOfSum(sumOf(totals)) + PRIOR_VARIANCE));
}

/**
 * Which way a score's interval leans, from 1 (upwards) to -1. An agent that aces the easy levels and guesses at the rest
 * has a high score, but its luck is a guesser's, so the levels with mistakes count most.
 */
function skewOf(totals: readonly LevelTotals[]): number {
  const skewIn = ({ ones, count }: Totals): number => (count === 0 ? -1 : 1 - (2 * ones) / count);
  const imperfect = strataOf(totals).filter(({ ones, count }) => ones < count);
  return SKEW_WEIGHT * skewIn(sumOf(imperfect)) + (1 - SKEW_WEIGHT) * skewIn(sumOf(totals));
}

/** Each level's totals. A single answer shows no variance, so the levels that have only one are taken together. */
function strataOf(totals: readonly LevelTotals[]): Totals[] {
  const levels = Object.values(groupBy(totals, ({ level }) => level)).map(sumOf);
  const [singles, groups] = partition(levels, ({ count }) => count === 1);
  return [...groups, sumOf(singles)];
}

function varianceOfSum({ count, ones, minusOnes }: Totals): number {
  if (count < 2) return 0;
  return ((ones + minusOnes) * count - (ones - minusOnes) ** 2) / (count - 1);
}

function totalsOf({ position }: ScoredAnswer, { difference, weight }: Pair): LevelTotals {
  return {
    level: position.level,
    count: 1,
    ones: Number(difference > 0),
    minusOnes: Number(difference < 0),
    weight,
  };
}

function sumOf(totals: readonly Totals[]): Totals {
  return {
    count: sumBy(totals, ({ count }) => count),
    ones: sumBy(totals, ({ ones }) => ones),
    minusOnes: sumBy(totals, ({ minusOnes }) => minusOnes),
    weight: sumBy(totals, ({ weight }) => weight),
  };
}
