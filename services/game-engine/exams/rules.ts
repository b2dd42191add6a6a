/** The rules of an exam: a pure function from a state and a command to the next event. */
import {
  type AnswerEvent,
  accept,
  comparisonResultOf,
  type ExamEvent,
  type ExamPlan,
  type ExamRequest,
  type ExamState,
  envelope,
  hasEnded,
  type Result,
  type Snapshot,
  startTest,
} from '#contracts';
import type { Stored } from '#kit';
import { whyFailing } from '../studies/backoff.ts';
import { capReached } from '../studies/caps.ts';
import { type Resumption, resumed } from '../studies/resume.ts';
import { newStudy, pauseFor, refuseEnded, timesAt, whyAbandoned } from '../studies/study.ts';
import { isDoneAsking, withCounted } from './count.ts';
import { examineeOf, packNumbers } from './questions.ts';
import { withNextQuestions } from './schedule.ts';

export type ExamCommand =
  /** Counts the new answers, then asks more or ends the exam. `offered` holds the agents that have a runner. */
  | { type: 'advance'; answers: readonly Stored<AnswerEvent>[]; offered: ReadonlySet<string> }
  | { type: 'pause' }
  | { type: 'halt-at-cap' }
  | ({ type: 'resume' } & Resumption)
  | { type: 'cancel' };

export interface ExamSetup extends ExamPlan {
  exam_id: string;
  seed: number;
  margin?: number;
  snapshot?: Snapshot;
  /** For each agent, the numbers of the positions that have a reusable answer. */
  reusable: number[][];
  /** The last sequence of the answers' log, so that the exam never searches the log from its start. */
  answers_seq: number;
}

interface Step {
  name: 'progressed' | 'paused' | 'resumed' | 'cancelled' | 'finished';
  state: ExamState;
}

export function open(
  request: ExamRequest,
  { agents, margin, reusable, snapshot, ...setup }: ExamSetup,
  time: string,
): ExamEvent {
  const study = newStudy(request, agents, time);
  const test = margin === undefined ? undefined : startTest(margin, setup.positions);
  const state: ExamState = {
    ...setup,
    ...study,
    fresh: request.fresh ?? false,
    entrants: study.entrants.map((entrant, place) => ({
      ...entrant,
      asked: 0,
      answered: 0,
      reusable: packNumbers(reusable[place] ?? []),
    })),
    running: [],
    to_retry: [],
    ...(test && { comparison: comparisonResultOf(test), test: { ...test, untested: [] } }),
  };
  return { ...envelopeOf(state), type: 'agora.exam.started', data: { ...state, snapshot } };
}

/** The event that a command adds: none if there is nothing to do, so commands are safe to repeat. */
export function decide(state: ExamState, command: ExamCommand, time: string): Result<ExamEvent[]> {
  const steps = stepsOf(state, command, time);
  if (!steps.ok) return steps;
  return accept(
    steps.value.map((step) => {
      const data = { ...step.state, ...timesAt(state, time), index: state.index + 1 };
      return { ...envelopeOf(data), type: `agora.exam.${step.name}`, data };
    }),
  );
}

function stepsOf(state: ExamState, command: ExamCommand, time: string): Result<[] | [Step]> {
  if (command.type === 'advance') return accept(advance(state, command, time));
  if (command.type === 'cancel' && state.status === 'cancelled') return accept([]);
  if (hasEnded(state)) return refuseEnded('exam', state);
  switch (command.type) {
    case 'pause':
      return accept(pauseFor('Paused on request.', state));
    case 'halt-at-cap':
      return accept(pauseFor(capReached(state), state));
    case 'resume': {
      const after = resumed(state, command);
      return after.ok ? accept([{ name: 'resumed', state: after.value }]) : after;
    }
    case 'cancel':
      return accept([cancelFor('Cancelled on request.', state)]);
  }
}

function advance(
  before: ExamState,
  { answers, offered }: ExamCommand & { type: 'advance' },
  time: string,
): [] | [Step] {
  const counted = answers.reduce(withCounted, before);
  if (!hasEnded(counted) && isComplete(counted))
    return [{ name: 'finished', state: { ...counted, status: 'finished', reason: null, to_retry: [] } }];
  const isAsking = counted.status === 'running' && !isDoneAsking(counted);
  const failing = isAsking ? whyFailing(counted.entrants) : null;
  if (failing) return pauseFor(failing, counted);
  const state = isAsking ? withNextQuestions(counted, offered, time) : counted;
  // Pause at a cap only once the questions under way are answered, so that the paused exam shows all that it spent.
  const isStalled =
    isAsking && !state.running.some((question) => offered.has(examineeOf(state, question).id));
  const cap = isStalled ? capReached(state) : null;
  if (cap) return pauseFor(cap, state);
  if (state !== before) return [{ name: 'progressed', state }];
  const abandoned = hasEnded(state) ? null : whyAbandoned(state, time);
  return abandoned ? [cancelFor(abandoned, state)] : [];
}

/** A comparison that has its verdict waits for its calls under way, whose cost would be unknown if they were aborted. */
function isComplete(state: ExamState): boolean {
  const isAnswered = state.entrants.every(({ answered }) => answered >= state.positions);
  return state.running.length === 0 && (isAnswered || isDoneAsking(state));
}

function cancelFor(reason: string, state: ExamState): Step {
  return { name: 'cancelled', state: { ...state, status: 'cancelled', reason, to_retry: [] } };
}

function envelopeOf({ exam_id, index, updated_at }: ExamState): ReturnType<typeof envelope> {
  return envelope('game-engine', { id: `${exam_id}:${index}`, subject: exam_id, time: updated_at });
}
