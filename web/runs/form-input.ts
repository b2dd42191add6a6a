/** Parses the fields that the forms of tournaments, exams and comparisons share. */
import {
  accept,
  budgetShape,
  DEFAULT_TOURNAMENT_CONCURRENCY,
  examRequestSchema,
  MAX_EXAM_POSITIONS,
  MAX_PAIRS,
  MAX_TOURNAMENT_CONCURRENCY,
  marginSchema,
  type Result,
  type ResumeRequest,
  refuse,
  tournamentRequestSchema,
} from '#contracts';
import { readTimeoutMs } from '../start/match-input.ts';
import type { Draft } from '../url/search.ts';

export const FIX_THE_FIELD = refuse(400, 'Fix the marked field to see an estimate.');
export const DEFAULT_PAIRS = 5;

const DOLLARS_RULE = 'Give dollars above 0, such as 2.50.';

const NUMBERS = {
  pairs: [tournamentRequestSchema.shape.pairs, `Give a whole number from 1 to ${MAX_PAIRS}.`],
  positions: [examRequestSchema.shape.positions, `Give a whole number from 1 to ${MAX_EXAM_POSITIONS}.`],
  margin: [marginSchema, `Give points above 0, up to ${marginSchema.maxValue}.`],
  concurrency: [
    tournamentRequestSchema.shape.concurrency,
    `Give a whole number from 1 to ${MAX_TOURNAMENT_CONCURRENCY}.`,
  ],
  cost: [tournamentRequestSchema.shape.max_cost_usd, DOLLARS_RULE],
  budget: [budgetShape.budget_usd, DOLLARS_RULE],
  calls: [tournamentRequestSchema.shape.max_calls, 'Give a whole number from 1.'],
  seed: [tournamentRequestSchema.shape.seed, 'Give a whole number.'],
} as const;
export type Field = keyof typeof NUMBERS | 'timeout';

/** Parses one numeric field; empty gives undefined. A comma is refused, as 1,500 means 1500 or 1.5 depending on the country. */
export function readField(draft: Draft, field: Field): Result<number | undefined> {
  const text = draft[field]?.trim() ?? '';
  if (field === 'timeout') return readTimeoutMs(text);
  if (text === '') return accept(undefined);
  const [schema, rule] = NUMBERS[field];
  const digits = field === 'cost' || field === 'budget' ? text.replace(/^\$/, '') : text;
  const value = /^-?\d*\.?\d+$/.test(digits) ? schema.safeParse(Number(digits)).data : undefined;
  return typeof value === 'number' ? accept(value) : refuse(400, rule);
}

export function readFields(draft: Draft, fields: readonly Field[]): Partial<Record<Field, number>> | null {
  const values: Partial<Record<Field, number>> = {};
  for (const field of fields) {
    const read = readField(draft, field);
    if (!read.ok) return null;
    values[field] = read.value;
  }
  return values;
}

/** The ticked agents that can play, in the order in which they were ticked. */
export function tickedAgents(draft: Draft, offered: readonly string[]): string[] {
  return [...new Set(draft.agents?.split(','))].filter((id) => offered.includes(id));
}

type Settings = ResumeRequest & { budget_usd?: number; move_timeout_ms?: number; seed?: number };

/** The part of a request that every kind of run has, or null if a field is invalid. */
export function readSettings(draft: Draft): Settings | null {
  const values = readFields(draft, ['concurrency', 'budget', 'cost', 'calls', 'timeout', 'seed']);
  return (
    values && {
      concurrency: values.concurrency,
      budget_usd: values.budget,
      max_cost_usd: values.cost,
      max_calls: values.calls,
      move_timeout_ms: values.timeout,
      seed: values.seed,
    }
  );
}

/**
 * The limits that the user changed in the form, or null if a field is invalid. Unchanged limits are left out, so
 * that they do not overwrite a change made elsewhere in the meantime. Emptying a cap's field removes that cap.
 */
export function changedLimits(shown: Draft, typed: Draft): ResumeRequest | null {
  const fields = ['concurrency', 'cost', 'calls'] as const;
  const [before, after] = [readFields(shown, fields), readFields(typed, fields)];
  if (!after) return null;
  const isChanged = (field: Field): boolean => field in typed && after[field] !== before?.[field];
  return {
    ...(isChanged('concurrency') && { concurrency: after.concurrency ?? DEFAULT_TOURNAMENT_CONCURRENCY }),
    ...(isChanged('cost') && { max_cost_usd: after.cost ?? null }),
    ...(isChanged('calls') && { max_calls: after.calls ?? null }),
  };
}
