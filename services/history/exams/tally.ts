/** One agent's running totals in one exam. An exam's view is built from these, so that a poll reads no answers. */
import { union } from 'es-toolkit';
import {
  type AnswerEvent,
  type AnswerOutcome,
  chargedCallOf,
  type ExamAnswer,
  NO_SPEND,
  type Spend,
  spendOf,
  type Tokens,
  totalSpend,
  totalTokens,
} from '#contracts';
import { modelNameOf } from '../ratings/players.ts';

/** A provider may put a different name on every reply, and a view must fit one message. */
const MAX_LISTED_MODELS = 10;

const RIGHT = '1';
const NOT_RIGHT = '0';
const UNANSWERED = ' ';

export interface ExamTally {
  /** One character for each position, by its number: RIGHT, NOT_RIGHT or UNANSWERED. */
  marks: string;
  outcomes: Record<AnswerOutcome, number>;
  answered: number;
  reused: number;
  models: string[];
  /** The calls that this exam made, those of built-in bots and those that were not scored included. */
  calls: number;
  tokens: Tokens | null;
  /** What the scored answers cost, the reused ones included. */
  answersSpend: Spend;
  /** The calls of this exam that gave a reply. `metered` counts those whose tokens are known. */
  replies: {
    count: number;
    invalid: number;
    latencyMs: number;
    metered: number;
    tokens: Tokens;
    spend: Spend;
  };
}

export const EMPTY_EXAM_TALLY: ExamTally = {
  marks: '',
  outcomes: { right: 0, wrong: 0, illegal: 0, unreadable: 0, cut_off: 0, timeout: 0, crashed: 0 },
  answered: 0,
  reused: 0,
  models: [],
  calls: 0,
  tokens: null,
  answersSpend: NO_SPEND,
  replies: { count: 0, invalid: 0, latencyMs: 0, metered: 0, tokens: totalTokens([]), spend: NO_SPEND },
};

/** Adds an event to its agent's totals. Each event must be added only once. */
export function withAnswerEvent(tally: ExamTally, event: AnswerEvent): ExamTally {
  const counted = event.type === 'agora.answer.scored' ? withAnswer(tally, event.data) : tally;
  const call = chargedCallOf(event);
  if (!call) return counted;
  const known = [tally.tokens, call.tokens].filter((tokens) => tokens !== null);
  return { ...counted, calls: tally.calls + 1, tokens: known.length > 0 ? totalTokens(known) : null };
}

/** 1 if the agent's answer to this position is right, 0 if it is not, and null if there is none. */
export function pointAt({ marks }: ExamTally, number: number): number | null {
  const mark = marks[number] ?? UNANSWERED;
  return mark === UNANSWERED ? null : Number(mark === RIGHT);
}

/** Whether the agent replied to a call that this very exam made. */
function isOwnReply({ outcome, reused_from }: ExamAnswer): boolean {
  return reused_from === null && outcome !== 'timeout' && outcome !== 'crashed';
}

function withAnswer(tally: ExamTally, answer: ExamAnswer): ExamTally {
  const { number, outcome, attempt, reused_from } = answer;
  const mark = outcome === 'right' ? RIGHT : NOT_RIGHT;
  const model = modelNameOf(attempt.model);
  return {
    ...tally,
    marks: tally.marks.slice(0, number).padEnd(number, UNANSWERED) + mark + tally.marks.slice(number + 1),
    outcomes: { ...tally.outcomes, [outcome]: tally.outcomes[outcome] + 1 },
    answered: tally.answered + 1,
    reused: tally.reused + Number(reused_from !== null),
    models: model ? union(tally.models, [model]).sort().slice(0, MAX_LISTED_MODELS) : tally.models,
    answersSpend: totalSpend(tally.answersSpend, spendOf(attempt)),
    replies: isOwnReply(answer) ? addReplies(tally.replies, replyOf(answer)) : tally.replies,
  };
}

function replyOf({ outcome, attempt }: ExamAnswer): ExamTally['replies'] {
  return {
    count: 1,
    invalid: Number(outcome !== 'right' && outcome !== 'wrong'),
    latencyMs: attempt.latency_ms,
    metered: Number(attempt.tokens !== null),
    tokens: attempt.tokens ?? totalTokens([]),
    spend: spendOf(attempt),
  };
}

export function addReplies(a: ExamTally['replies'], b: ExamTally['replies']): ExamTally['replies'] {
  return {
    count: a.count + b.count,
    invalid: a.invalid + b.invalid,
    latencyMs: a.latencyMs + b.latencyMs,
    metered: a.metered + b.metered,
    tokens: totalTokens([a.tokens, b.tokens]),
    spend: totalSpend(a.spend, b.spend),
  };
}
