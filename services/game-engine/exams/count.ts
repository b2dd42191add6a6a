/** Counts one event of the answers' log in an exam's state. */
import { range } from 'es-toolkit';
import {
  type AnswerEvent,
  chargedCallOf,
  comparisonResultOf,
  type Examinee,
  type ExamQuestion,
  type ExamState,
  hasEnded,
  isTestOver,
  NO_SPEND,
  pairOf,
  spendOf,
  stepTest,
  totalSpend,
} from '#contracts';
import type { Stored } from '#kit';
import { afterFailure, isBackingOff } from '../studies/backoff.ts';
import { positionAt } from './bank.ts';
import { examineeOf, isSamePosition } from './questions.ts';

/** This is shorter than a tournament's first backoff, because a tournament's match has already made quick retries. */
const FIRST_BACKOFF_WHEN_UNAVAILABLE_MS = 1000;

export function withCounted(before: ExamState, { event, seq }: Stored<AnswerEvent>): ExamState {
  const { agent, number } = event.data;
  const question = {
    entrant: before.entrants.findIndex(({ id }) => id === agent),
    number,
    try: event.data.try,
  };
  const examinee = afterEvent(charged(examineeOf(before, question), event), event);
  const state = { ...before, entrants: before.entrants.with(question.entrant, examinee), answers_seq: seq };
  if (event.type === 'agora.answer.unused') return state;
  const closed = withClosed(state, question);
  if (event.type === 'agora.answer.scored')
    return withTested(closed, question, event.data.outcome === 'right');
  if (isDoneAsking(closed)) return closed;
  return { ...closed, to_retry: [...closed.to_retry, { ...question, try: question.try + 1 }] };
}

/** Whether the exam has ended, or is a comparison that needs no more answers. */
export function isDoneAsking(state: ExamState): boolean {
  return hasEnded(state) || (state.test !== undefined && isTestOver(state.test));
}

function charged(examinee: Examinee, event: AnswerEvent): Examinee {
  const call = chargedCallOf(event);
  const spend = call ? spendOf(call) : NO_SPEND;
  // We aborted such a call ourselves, for example at a restart, so its unknown cost must not pause the exam.
  const isAborted =
    event.type === 'agora.answer.unused' || (event.type === 'agora.answer.failed' && !event.data.fault);
  return {
    ...examinee,
    spend: totalSpend(examinee.spend, spend),
    excused_calls: examinee.excused_calls + (isAborted ? spend.unpriced_calls : 0),
  };
}

function afterEvent(examinee: Examinee, { type, data, time }: AnswerEvent): Examinee {
  if (type === 'agora.answer.scored') {
    const hasRecovered = data.reused_from === null && !isBackingOff(examinee, time);
    return { ...examinee, answered: examinee.answered + 1, trouble: hasRecovered ? null : examinee.trouble };
  }
  if (type !== 'agora.answer.failed' || !data.fault) return examinee;
  const isBrief = data.fault.kind === 'provider_unavailable';
  return afterFailure(examinee, data.fault, time, isBrief ? FIRST_BACKOFF_WHEN_UNAVAILABLE_MS : undefined);
}

/**
 * Takes a question off the lists. A restored backup may hold answers that are newer than the exam's last event, so the
 * question may be one that this state has not asked yet. The positions before it are then still to be asked.
 */
function withClosed(state: ExamState, question: ExamQuestion): ExamState {
  const examinee = examineeOf(state, question);
  const skipped = range(examinee.asked, question.number).map((number) => ({ ...question, number, try: 0 }));
  const isOther = (other: ExamQuestion): boolean => !isSamePosition(other, question);
  const asked = Math.max(examinee.asked, question.number + 1);
  return {
    ...state,
    entrants: state.entrants.with(question.entrant, { ...examinee, asked }),
    running: state.running.filter(isOther),
    to_retry: [...state.to_retry.filter(isOther), ...skipped],
  };
}

/** Gives a comparison's test every pair that is now complete, in the order of the positions. */
function withTested(state: ExamState, { entrant, number }: ExamQuestion, right: boolean): ExamState {
  if (!state.test || isDoneAsking(state)) return state;
  let { untested, ...test } = {
    ...state.test,
    untested: [...state.test.untested, { entrant, number, right }],
  };
  for (;;) {
    const comparison = comparisonResultOf(test);
    const [a, b] = [0, 1].map((side) =>
      untested.find((answer) => answer.entrant === side && answer.number === comparison.pairs),
    );
    if (!a || !b || isTestOver(test)) return { ...state, comparison, test: { ...test, untested } };
    const position = positionAt(state.bank, state.seed, comparison.pairs);
    test = stepTest(
      test,
      pairOf({ position, outcome: a.right ? 'right' : 'wrong' }, { outcome: b.right ? 'right' : 'wrong' }),
    );
    untested = untested.filter((answer) => answer !== a && answer !== b);
  }
}
