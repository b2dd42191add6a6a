/** Exams' events to feed history with, for tests. */
import {
  type AnswerEvent,
  type AnswerOutcome,
  type Attempt,
  type ExamAnswer,
  type ExamEvent,
  type Examinee,
  type ExamPosition,
  type ExamState,
  envelope,
  LEVEL_CYCLE,
  NO_SPEND,
  themeSchema,
} from '#contracts';
import { attemptOf, TIME } from '../../../contracts/testing/fixtures.ts';
import { configOf } from './records.ts';

/** A different position for each number. From some of them a column is full, so guessing is not always equally good. */
export function positionOf(number: number): ExamPosition {
  const full = number % 3 === 0 ? [6, 6, 6, 6, 6, 6] : [];
  return {
    moves: [...full, ...[...number.toString(6)].map(Number)],
    best_columns: [3],
    level: LEVEL_CYCLE[number % LEVEL_CYCLE.length] ?? 1,
    theme: themeSchema.options[(number % 7) % themeSchema.options.length] ?? 'trap',
  };
}

export function examinee(id: string, overrides: Partial<Examinee> = {}): Examinee {
  return {
    id,
    config_id: configOf(id),
    kind: 'command',
    timeout_ms: 1000,
    has_price: true,
    spend: NO_SPEND,
    excused_calls: 0,
    trouble: null,
    asked: 0,
    answered: 0,
    ...overrides,
  };
}

export function examEvent(exam_id: string, index: number, overrides: Partial<ExamState> = {}): ExamEvent {
  return {
    ...envelope('game-engine', { id: `${exam_id}:${index}`, subject: exam_id, time: TIME }),
    type: 'agora.exam.progressed',
    data: {
      exam_id,
      index,
      status: 'running',
      reason: null,
      bank: 1,
      positions: 10,
      seed: 1,
      fresh: false,
      concurrency: 1,
      max_cost_usd: null,
      max_calls: null,
      started_at: TIME,
      updated_at: TIME,
      active_ms: 0,
      entrants: [examinee('ada'), examinee('bob')],
      running: [],
      to_retry: [],
      answers_seq: 0,
      ...overrides,
    },
  };
}

export type ScoredEvent = Extract<AnswerEvent, { type: 'agora.answer.scored' }>;

export function scored(
  exam_id: string,
  agent: string,
  number: number,
  outcome: AnswerOutcome = 'right',
  { reused_from = null, ...attempt }: Partial<Attempt & Pick<ExamAnswer, 'reused_from'>> = {},
): ScoredEvent {
  const config_id = configOf(agent);
  return {
    ...envelope('game-engine', { id: `${exam_id}:${agent}:${number}`, subject: exam_id, time: TIME }),
    type: 'agora.answer.scored',
    data: {
      exam_id,
      agent,
      config_id,
      number,
      try: 0,
      position: positionOf(number),
      column: outcome === 'right' ? 3 : null,
      outcome,
      attempt: attemptOf({ config_id, ...attempt }),
      reused_from,
    },
  };
}

export function failed(exam_id: string, agent: string, attempt: Partial<Attempt> = {}): AnswerEvent {
  const { data, ...about } = scored(exam_id, agent, 0, 'wrong', attempt);
  return {
    ...about,
    type: 'agora.answer.failed',
    data: { exam_id, agent, number: 0, try: 0, attempt: data.attempt, fault: null },
  };
}
