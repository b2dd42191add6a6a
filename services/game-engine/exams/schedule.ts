/** Chooses an exam's next questions. */
import { range, sortBy, sumBy } from 'es-toolkit';
import {
  type Examinee,
  type ExamQuestion,
  type ExamState,
  meanCallUsd,
  pairsStillNeeded,
  roundedUsd,
} from '#contracts';
import { mayBeCalled } from '../studies/backoff.ts';
import { callsLeftOf, capReached, usdLeftOf } from '../studies/caps.ts';
import { examineeOf, needsCall } from './questions.ts';

/**
 * The most open questions that cost nothing, which are those of built-in bots and those with a reusable answer. The
 * agents share this limit. It keeps events small, because every event lists the open questions.
 */
const FREE_QUESTIONS_AT_ONCE = 128;
/** A position that has failed this often is asked after the new ones, because it may be what makes the provider fail. */
const TRIES_BEFORE_DEFERRING = 3;
/** An agent gets no new position while this many of its positions wait for a retry. */
const MAX_DEFERRED = 64;

/**
 * Opens as many questions as the limits allow. The agent with the fewest open questions goes first, so a slow agent
 * keeps only its share of `concurrency`. `offered` holds the agents that have a runner.
 */
export function withNextQuestions(start: ExamState, offered: ReadonlySet<string>, time: string): ExamState {
  const end = Math.min(affordablePositions(start), usefulPositions(start));
  const isCapped = capReached(start) !== null;
  const freeShare = Math.ceil(FREE_QUESTIONS_AT_ONCE / start.entrants.length);
  const asking = start.entrants.flatMap(({ id }, entrant) => (offered.has(id) ? entrant : []));
  const calls = start.running.filter((question) => needsCall(start, question));
  // The questions of an agent without a runner may wait for hours, so they take no share of `concurrency`.
  let room = Math.min(
    start.concurrency - calls.filter(({ entrant }) => asking.includes(entrant)).length,
    isCapped ? 0 : callsLeftOf(start) - calls.length,
  );
  for (let state = start; ; ) {
    const candidates = asking.flatMap((entrant) => {
      const open = state.running.filter((question) => question.entrant === entrant).length;
      const question = nextQuestionOf(state, entrant, end);
      if (!question) return [];
      const isAllowed = needsCall(state, question) ? room > 0 : open < freeShare;
      const isReady = mayBeCalled(examineeOf(state, question), () => open > 0, time);
      return isAllowed && isReady ? { question, open, number: question.number } : [];
    });
    const [next] = sortBy(candidates, ['open', 'number']);
    if (!next) return state;
    if (needsCall(state, next.question)) room--;
    state = withOpened(state, next.question);
  }
}

function nextQuestionOf(state: ExamState, entrant: number, end: number): ExamQuestion | undefined {
  const { asked } = examineeOf(state, { entrant });
  const retries = state.to_retry.filter((question) => question.entrant === entrant);
  const first = asked < end && retries.length < MAX_DEFERRED ? { entrant, number: asked, try: 0 } : undefined;
  return retries.find((question) => question.try < TRIES_BEFORE_DEFERRING) ?? first ?? retries[0];
}

function withOpened(state: ExamState, question: ExamQuestion): ExamState {
  const asked = Math.max(examineeOf(state, question).asked, question.number + 1);
  return {
    ...state,
    entrants: state.entrants.with(question.entrant, { ...examineeOf(state, question), asked }),
    running: [...state.running, question],
    to_retry: state.to_retry.filter((other) => other !== question),
  };
}

/**
 * How far every agent can get within the caps, counting the position at which they run out. No agent is asked further,
 * so a quick agent leaves a slow one its share, and an exam that stops at a cap is balanced.
 */
function affordablePositions(state: ExamState): number {
  const { entrants, positions, max_calls, max_cost_usd } = state;
  if (max_calls === null && max_cost_usd === null) return positions;
  let callsLeft = callsLeftOf(state);
  let usdLeft = usdLeftOf(state);
  const reserve = (questions: ExamQuestion[]): void => {
    callsLeft -= questions.length;
    usdLeft = roundedUsd(usdLeft - sumBy(questions, (question) => callUsdOf(examineeOf(state, question))));
  };
  reserve([...state.running, ...state.to_retry].filter((question) => needsCall(state, question)));
  const asked = entrants.map((entrant) => entrant.asked);
  const furthest = Math.min(positions, Math.max(...asked) + FREE_QUESTIONS_AT_ONCE);
  for (const number of range(Math.min(...asked), furthest)) {
    const calls = asked
      .flatMap((count, entrant) => (count <= number ? { entrant, number, try: 0 } : []))
      .filter((question) => needsCall(state, question));
    if (calls.length > 0 && (callsLeft <= 0 || usdLeft <= 0)) return number;
    reserve(calls);
  }
  return furthest;
}

function callUsdOf({ spend, assumed_call_usd = 0 }: Examinee): number {
  return meanCallUsd(spend) ?? assumed_call_usd;
}

/** How far a comparison may ask: up to the earliest position at which its test could give a verdict. */
function usefulPositions({ comparison, test, concurrency }: ExamState): number {
  return comparison && test
    ? comparison.pairs + pairsStillNeeded(test, Math.ceil(concurrency / 2))
    : Infinity;
}
