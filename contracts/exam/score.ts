/** An exam's scores, on which 0 is what guessing among the open columns earns and 100 is perfect. */
import { groupBy, partition, sumBy } from 'es-toolkit';
import { openColumns } from '../game/board.ts';
import { likelihoodInterval, meanDifference, noPairs, withDifference } from '../study/likelihood.ts';
import type { Pair } from '../study/sequential.ts';
import type { AnswerOutcome } from './answer.ts';
import type { ExamPosition } from './position.ts';
import type { ExamScore } from './view.ts';

const Z = 1.96;

export interface ScoredAnswer {
  position: Pick<ExamPosition, 'moves' | 'best_columns' | 'level'>;
  outcome: AnswerOutcome;
}

export interface Gap {
  difference: number;
  low: number;
  high: number;
}

interface Observation {
  level: number;
  value: number;
}

/** How often a guess among the open columns is right. */
export function chanceOf({ moves, best_columns }: ScoredAnswer['position']): number {
  return best_columns.length / openColumns(moves).length;
}

/** The score of one agent's answers, or of any part of them, with Wilson's 95% interval. It can be below 0. */
export function scoreOf(answers: readonly ScoredAnswer[]): ExamScore {
  const answered = answers.length;
  const right = sumBy(answers, pointOf);
  if (answered === 0) return { answered, right, score: null, low: null, high: null };
  const weight = sumBy(answers, ({ position }) => 1 - chanceOf(position));
  const scoreAt = (share: number): number => 100 * (1 - ((1 - share) * answered) / weight);
  const observations = answers.map((answer) => ({ level: answer.position.level, value: pointOf(answer) }));
  const share = right / answered;
  const spread = (Z ** 2 * designEffectOf(observations)) / answered;
  const reach = Math.sqrt(spread * share * (1 - share) + spread ** 2 / 4);
  const boundAt = (offset: number): number => scoreAt((share + spread / 2 + offset) / (1 + spread));
  const score = scoreAt(share);
  const [low, high] = [right === 0 ? score : boundAt(-reach), right === answered ? score : boundAt(reach)];
  return { answered, right, score, low, high };
}

/** A's score minus B's on the positions that both answered, with a 95% interval. Null if there are none. */
export function gapOf(answersA: readonly ScoredAnswer[], answersB: readonly ScoredAnswer[]): Gap | null {
  const keyOf = ({ position }: ScoredAnswer): string => position.moves.join('');
  const others = new Map(answersB.map((answer) => [keyOf(answer), answer]));
  const pairs = answersA.flatMap((answer) => {
    const other = others.get(keyOf(answer));
    return other ? { ...pairOf(answer, other), level: answer.position.level } : [];
  });
  if (pairs.length === 0) return null;
  const counts = pairs.reduce((sofar, { difference }) => withDifference(sofar, difference), noPairs());
  const effect = designEffectOf(pairs.map(({ level, difference }) => ({ level, value: difference })));
  const [low, high] = likelihoodInterval(counts, Z ** 2 * effect);
  const scale = (100 * pairs.length) / sumBy(pairs, ({ weight }) => weight);
  return { difference: scale * meanDifference(counts), low: scale * low, high: scale * high };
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
 * from seed to seed. One is added to both sums of squares, so that a few uniform answers cannot make the share zero.
 */
function designEffectOf(observations: readonly Observation[]): number {
  const levels = Object.values(groupBy(observations, ({ level }) => level));
  // A single answer shows no variance, so the levels that have only one are taken together.
  const [singles, groups] = partition(levels, (group) => group.length === 1);
  const within = sumBy([...groups, singles.flat()], varianceOfSum);
  return Math.min(1, (within + 1) / (varianceOfSum(observations) + 1));
}

function varianceOfSum(observations: readonly Observation[]): number {
  const { length } = observations;
  if (length < 2) return 0;
  const mean = sumBy(observations, ({ value }) => value) / length;
  return (sumBy(observations, ({ value }) => (value - mean) ** 2) * length) / (length - 1);
}
