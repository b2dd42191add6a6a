import { range } from 'es-toolkit';
import type { z } from 'zod';
import {
  type AgentAnswer,
  type AskedPosition,
  accept,
  chargedCallOf,
  type ExamCreated,
  type ExamQuestion,
  FIND_REUSABLE_ANSWERS,
  type FIND_REUSABLE_POSITIONS,
  planExam,
  type Result,
  refuse,
  type START_EXAM,
  type STEER_EXAM,
  snapshotOf,
  unknownExam,
} from '#contracts';
import { ask, packageVersion } from '#kit';
import type { Engine } from '../engine.ts';
import { answerEvent, unusedEvent } from '../exams/answers.ts';
import { store, withdraw } from '../exams/ask.ts';
import { positionAt } from '../exams/bank.ts';
import { isDoneAsking } from '../exams/count.ts';
import type { Exams } from '../exams/progress.ts';
import { isSamePosition, needsCall } from '../exams/questions.ts';
import { open } from '../exams/rules.ts';
import { callsLeftOf, capReached } from '../studies/caps.ts';
import { pricedAmong, randomSeed } from '../studies/study.ts';

export async function startExam(
  engine: Engine,
  { exam_id, request, margin }: z.infer<typeof START_EXAM.input>,
): Promise<Result<ExamCreated>> {
  const { exams, answers, roster, capacity, log } = engine;
  if (await exams.last(exam_id)) return accept({ exam_id });
  const announcements = await roster.values();
  const plan = planExam(request, announcements, margin);
  if (!plan.ok) return plan;
  const seed = request.seed ?? randomSeed();
  const reusable = request.fresh
    ? accept([])
    : await findReusable(engine, { ...request, ...plan.value, seed });
  if (!reusable.ok) return reusable;
  const begun = await capacity.admitExam(async () => {
    const answers_seq = (await answers.range()).lastSeq;
    const snapshot = snapshotOf(plan.value.agents, announcements, packageVersion, request.move_timeout_ms);
    const setup = { ...plan.value, snapshot, exam_id, seed, margin, reusable: reusable.value, answers_seq };
    if (await exams.append(exam_id, open(request, setup, new Date().toISOString()), 0))
      log.info({ exam_id, agents: request.agents }, 'Exam started');
  });
  return begun.ok ? accept({ exam_id }) : begun;
}

/** For each agent, the numbers of the positions that it has answered before. Built-in bots are always asked again. */
export async function findReusable(
  { bus }: Engine,
  { agents, bank, seed, positions: count, move_timeout_ms }: z.infer<typeof FIND_REUSABLE_POSITIONS.input>,
): Promise<Result<number[][]>> {
  const positions = range(count).map((number) => positionAt(bank, seed, number).moves);
  const replies = await Promise.all(
    agents.map(({ kind, config_id, timeout_ms }) =>
      kind === 'builtin'
        ? accept([])
        : ask(bus, FIND_REUSABLE_ANSWERS, {
            config_id,
            timeout_ms: move_timeout_ms ?? timeout_ms,
            positions,
          }),
    ),
  );
  const failed = replies.find((reply) => !reply.ok);
  if (!failed) return accept(replies.map((reply) => (reply.ok ? reply.value : [])));
  return refuse(
    503,
    `Earlier answers cannot be looked up. ${failed.problem.detail} Try again, or ask every position afresh (--fresh).`,
  );
}

export async function steerExam(
  exams: Exams,
  { exam_id, action, limits }: z.infer<typeof STEER_EXAM.input>,
): Promise<Result<null>> {
  const last = await exams.advance(exam_id);
  if (!last) return unknownExam(exam_id);
  const newlyPriced = pricedAmong(last.event.data.entrants, await exams.engine.roster.values());
  const steered = await exams.steer(
    exam_id,
    action === 'resume' ? { type: action, limits, newlyPriced } : { type: action },
  );
  return steered.ok ? accept(null) : steered;
}

/** Stores an agent's answer. Runners retry this request, so the answer may already be stored. */
export async function applyExamAnswer(
  engine: Engine,
  asked: AskedPosition,
  answer: AgentAnswer,
): Promise<Result<'appended' | 'stale'>> {
  const { attempt } = answer;
  const time = new Date().toISOString();
  const event = answerEvent(asked, answer, time);
  if (await store(engine, event)) return accept('appended');
  const stored = await engine.answers.last(event.id);
  if (stored && chargedCallOf(stored.event)?.id === attempt.id) return accept('appended');
  const isBuiltIn = attempt.prompt === null;
  if (!isBuiltIn) await store(engine, unusedEvent(asked, attempt, time));
  return accept('stale');
}

/** Whether a runner may now make the call for this question. Pauses the exam at a cap. */
export async function mayCallInExam(
  exams: Exams,
  id: string,
  question: ExamQuestion,
): Promise<Result<boolean>> {
  const logged = (await exams.engine.exams.last(id))?.event.data;
  // An answer that is stored but not yet counted may have reached a cap or given a verdict.
  const mayStop = logged && (logged.max_calls !== null || logged.max_cost_usd !== null || logged.test);
  const state = mayStop ? (await exams.advance(id))?.event.data : logged;
  if (!state) return accept(false);
  if (isDoneAsking(state)) await withdraw(exams.engine, state, question);
  if (isDoneAsking(state) || state.status !== 'running') return accept(false);
  if (capReached(state)) {
    await exams.steer(id, { type: 'halt-at-cap' });
    return accept(false);
  }
  // If `max_calls` was lowered, more questions may be open than it allows. The earliest of them go ahead.
  const calls = state.running.filter((other) => needsCall(state, other));
  return accept(calls.findIndex((other) => isSamePosition(other, question)) < callsLeftOf(state));
}
