/** Gets an exam's open questions answered. Every step here is safe to repeat, on any replica. */
import {
  ANSWER_LOG,
  type AnswerEvent,
  type AskedPosition,
  type ExamQuestion,
  type ExamState,
  hasEnded,
  MOVE_QUEUE,
  type MoveJob,
  READ_REUSABLE_ANSWER,
} from '#contracts';
import { ask, isHeld, issueJob } from '#kit';
import type { Engine } from '../engine.ts';
import { countAnswer } from '../telemetry.ts';
import { reusedEvent, withdrawnEvent } from './answers.ts';
import { positionAt } from './bank.ts';
import { isDoneAsking } from './count.ts';
import { examineeOf, isReused, questionId } from './questions.ts';

/** Asks an open question of a runner or of history, or withdraws it if the exam no longer needs the answer. */
export async function pursue(engine: Engine, state: ExamState, question: ExamQuestion): Promise<void> {
  if (isDoneAsking(state)) {
    // Withdrawing a question aborts its call. A cancelled exam wants that, but a comparison with a verdict lets its calls
    // under way finish, so that their cost is known.
    const isInCall = !hasEnded(state) && (await isHeld(engine.bus, questionId(state.exam_id, question)));
    if (!isInCall) await withdraw(engine, state, question);
  } else if (isReused(state, question)) await reuse(engine, state, question);
  else if (state.status === 'running') await issueQuestion(engine, state, question);
}

export async function withdraw(engine: Engine, state: ExamState, question: ExamQuestion): Promise<void> {
  await store(engine, withdrawnEvent(askedOf(state, question), new Date().toISOString()));
}

/** Appends an event under its own id. Returns false if that id already has an event. */
export async function store({ answers, bus }: Engine, event: AnswerEvent): Promise<boolean> {
  const isStored = (await answers.append(event.id, event, 0)) !== null;
  if (isStored) countAnswer(bus.metrics, event);
  return isStored;
}

/** While history is down the question stays open, so an answer that is stored there is never paid for again. */
async function reuse(engine: Engine, state: ExamState, question: ExamQuestion): Promise<void> {
  const asked = askedOf(state, question);
  const { config_id, timeout_ms } = examineeOf(state, question);
  const earlier = await ask(engine.bus, READ_REUSABLE_ANSWER, {
    config_id,
    timeout_ms,
    moves: asked.position.moves,
  });
  if (!earlier.ok) return;
  if (earlier.value) await store(engine, reusedEvent(asked, earlier.value, new Date().toISOString()));
  else await withdraw(engine, state, question);
}

async function issueQuestion({ bus }: Engine, state: ExamState, question: ExamQuestion): Promise<void> {
  const { exam_id, seed } = state;
  const asked = askedOf(state, question);
  const key = questionId(exam_id, question);
  const job: MoveJob = {
    key,
    agent: asked.agent,
    question: {
      moves: asked.position.moves,
      faults: [],
      timeout_ms: examineeOf(state, question).timeout_ms,
      seed,
    },
    origin: { kind: 'exam', id: exam_id },
    issuer: 'game-engine',
    issuer_data: asked,
    wanted_while_last: { stream: ANSWER_LOG.stream, id: key, seq: 0 },
    budget: { exam_id, question },
  };
  await issueJob(bus, MOVE_QUEUE, asked.agent, job);
}

function askedOf(state: ExamState, question: ExamQuestion): AskedPosition {
  const { id, config_id } = examineeOf(state, question);
  const position = positionAt(state.bank, state.seed, question.number);
  return { exam_id: state.exam_id, agent: { id, config_id }, question, position };
}
