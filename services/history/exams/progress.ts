/** How far an exam has got, and the time and money that the rest is expected to take. */
import { sumBy } from 'es-toolkit';
import {
  costOf,
  countedCostOf,
  type ExamState,
  type ExamSummary,
  examSummarySchema,
  hasEnded,
  meanCallUsd,
  roundedUsd,
  totalSpend,
} from '#contracts';
import type { TalliedExaminee } from './results.ts';

export interface TalliedExam extends ExamState {
  entrants: TalliedExaminee[];
  voided: boolean;
}

/** How many of the answers that the exam has counted are not in its totals. */
export function missingAnswersOf({ entrants }: TalliedExam): number {
  return sumBy(entrants, ({ answered, tally }) => Math.max(0, answered - tally.answered));
}

/**
 * Keeps an exam from showing as finished while its results lack an answer. It shows as running while those answers
 * are on their way, and as cancelled if they will never come.
 */
export function asUnfinished(exam: TalliedExam, areAnswersLost: boolean): TalliedExam {
  if (!areAnswersLost) return { ...exam, status: 'running' };
  const reason = `It finished, but history lacks ${missingAnswersOf(exam)} of its answers, so its results are incomplete. A store lost them, or they are dead letters.`;
  return { ...exam, status: 'cancelled', reason };
}

export function examSummaryOf(exam: TalliedExam): ExamSummary {
  const { entrants } = exam;
  const spend = totalSpend(...entrants.map((entrant) => entrant.spend));
  return examSummarySchema.parse({
    ...exam,
    id: exam.exam_id,
    agents: entrants.map(({ id }) => id),
    ended_at: hasEnded(exam) ? exam.updated_at : null,
    answered: sumBy(entrants, ({ tally }) => tally.answered),
    total: entrants.length * exam.positions,
    spend,
    cost_usd: costOf(spend),
    counted_cost_usd: countedCostOf(exam, []),
    estimated_total_cost_usd: isPredictable(exam) ? estimatedTotalCostOf(exam) : null,
  });
}

/** The time that the slowest agent still needs at its pace so far. Null until each has answered a call. */
export function timeLeftMsOf(exam: TalliedExam): number | null {
  if (!isPredictable(exam)) return null;
  const times = exam.entrants.map((entrant) => {
    const left = callsLeftOf(exam, entrant);
    return left === 0 ? 0 : left / (entrant.tally.answered - entrant.tally.reused);
  });
  const ms = Math.round(exam.active_ms * Math.max(...times));
  return Number.isFinite(ms) ? ms : null;
}

/** A comparison may stop at any position, so what is left of it is unknown. */
function isPredictable(exam: TalliedExam): boolean {
  return !hasEnded(exam) && !exam.comparison;
}

function estimatedTotalCostOf(exam: TalliedExam): number | null {
  let total = countedCostOf(exam, []);
  for (const entrant of exam.entrants) {
    const { kind, spend, assumed_call_usd } = entrant;
    const callsLeft = callsLeftOf(exam, entrant);
    const callUsd = meanCallUsd(spend) ?? (kind === 'builtin' || assumed_call_usd === 0 ? 0 : null);
    if (callUsd === null && callsLeft + spend.unpriced_calls > 0) return null;
    total += callsLeft * (callUsd ?? 0);
  }
  return roundedUsd(total);
}

function callsLeftOf({ positions }: ExamState, { answered, reusable = '', tally }: TalliedExaminee): number {
  const offered = sumBy(
    [...Buffer.from(reusable, 'base64')],
    (byte) => byte.toString(2).replaceAll('0', '').length,
  );
  return Math.max(0, positions - answered - Math.max(0, offered - tally.reused));
}
