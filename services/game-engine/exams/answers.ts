/** The events of the answers' log, as pure functions of a question and what became of it. */
import {
  type AgentAnswer,
  type AnswerEvent,
  type AnswerOutcome,
  type AskedPosition,
  type Attempt,
  type Envelope,
  type ExamAnswer,
  type ExamPosition,
  envelope,
  type Fault,
  type FaultKind,
  openColumns,
} from '#contracts';
import { questionId } from './questions.ts';

/** The faults that are the agent's own. Any other is its provider's, and is never scored. */
const OUTCOMES: Partial<Record<FaultKind, AnswerOutcome>> = {
  invalid_reply: 'unreadable',
  column_full: 'illegal',
  timeout: 'timeout',
  agent_error: 'crashed',
};

/** The event that closes a question with this call. */
export function answerEvent(
  asked: AskedPosition,
  { attempt, reading }: AgentAnswer,
  time: string,
): AnswerEvent {
  if (!reading) return failed(null);
  if (attempt.config_id !== asked.agent.config_id) {
    const message = `The files of ${asked.agent.id} have changed since the exam began. Put them back, or start a new exam.`;
    return failed({ kind: 'provider_refused', message });
  }
  if ('column' in reading) {
    const { column } = reading;
    return scoredEvent(
      asked,
      { attempt, column, outcome: outcomeOf(asked.position, column), reused_from: null },
      time,
    );
  }
  const outcome = reading.fault.cause === 'token_limit' ? 'cut_off' : OUTCOMES[reading.fault.kind];
  const detail = outcome === 'crashed' ? reading.fault.message : undefined;
  return outcome
    ? scoredEvent(asked, { attempt, column: null, outcome, detail, reused_from: null }, time)
    : failed(reading.fault);

  function failed(fault: Fault | null): AnswerEvent {
    const { about, data } = partsOf(asked, time);
    return { ...about, type: 'agora.answer.failed', data: { ...data, attempt, fault } };
  }
}

/** Closes a question with an earlier exam's answer. Its column is scored again, in case that exam had another bank. */
export function reusedEvent(asked: AskedPosition, earlier: ExamAnswer, time: string): AnswerEvent {
  const { attempt, column } = earlier;
  const outcome = column === null ? earlier.outcome : outcomeOf(asked.position, column);
  return scoredEvent(
    asked,
    { attempt, column, outcome, reused_from: earlier.reused_from ?? earlier.exam_id },
    time,
  );
}

export function withdrawnEvent(asked: AskedPosition, time: string): AnswerEvent {
  const { about, data } = partsOf(asked, time);
  return { ...about, type: 'agora.answer.withdrawn', data };
}

export function unusedEvent(asked: AskedPosition, attempt: Attempt, time: string): AnswerEvent {
  const { about, data } = partsOf(asked, time);
  return {
    ...about,
    id: `${asked.exam_id}.${attempt.id}`,
    type: 'agora.answer.unused',
    data: { ...data, attempt },
  };
}

function scoredEvent(
  asked: AskedPosition,
  answer: Pick<ExamAnswer, 'attempt' | 'column' | 'outcome' | 'detail' | 'reused_from'>,
  time: string,
): AnswerEvent {
  const { about, data } = partsOf(asked, time);
  const { position, agent } = asked;
  return {
    ...about,
    type: 'agora.answer.scored',
    data: { ...data, config_id: agent.config_id, position, ...answer },
  };
}

function outcomeOf({ moves, best_columns }: ExamPosition, column: number): AnswerOutcome {
  if (best_columns.includes(column)) return 'right';
  return openColumns(moves).includes(column) ? 'wrong' : 'illegal';
}

/** What all of a question's events have in common. An event's `id` is also its id in the log. */
function partsOf(
  { exam_id, agent, question }: AskedPosition,
  time: string,
): { about: Envelope; data: Pick<AnswerEvent['data'], 'exam_id' | 'agent' | 'number' | 'try'> } {
  return {
    about: envelope('game-engine', { id: questionId(exam_id, question), subject: exam_id, time }),
    data: { exam_id, agent: agent.id, number: question.number, try: question.try },
  };
}
