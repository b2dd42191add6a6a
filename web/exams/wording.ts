/** The texts and number formats of the exam pages. */
import { capitalize } from 'es-toolkit';
import type { ComparisonView, ExamSummary, Theme } from '#contracts';
import type { Wording } from '../runs/fields.tsx';

export function themeName(theme: Theme): string {
  return capitalize(theme);
}

export function formatRate(rate: number | null): string {
  return rate === null ? '–' : `${Number((100 * rate).toFixed(1))}%`;
}

export function titleOf({ agents, comparison }: Pick<ExamSummary, 'agents' | 'comparison'>): string {
  if (comparison) return `Exam of ${agents.join(' against ')}`;
  return `Exam of ${agents.length === 1 ? agents[0] : `${agents.length} agents`}`;
}

/** What a comparison counts. */
export function unitOf({ method }: Pick<ComparisonView, 'method'>): string {
  return method === 'games' ? 'Pairs of games' : 'Positions';
}

/** The fields that mean something else when positions are asked than when games are played. */
export const EXAM_WORDING: Wording = {
  concurrency: { label: 'Calls at once' },
  timeout: { label: 'Seconds per answer', hint: 'A slower answer is wrong.' },
  seed: { hint: 'The same seed asks the same positions.' },
};
