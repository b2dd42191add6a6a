/** Two engines, with this test as their runner and as history. */
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import {
  ANSWER_MOVE,
  type AskedPosition,
  accept,
  EXAM_LOG,
  type ExamRequest,
  FIND_REUSABLE_ANSWERS,
  HUMAN,
  MOVE_QUEUE,
  READ_REUSABLE_ANSWER,
  type RequestSpec,
  ROSTER_BUCKET,
  START_EXAM,
  STEER_EXAM,
} from '#contracts';
import { setUpNats } from '#harness/bus';
import { startReady } from '#harness/light-stack';
import { ask, Bucket, EventLog, openJobQueue, type RunningService, respond } from '#kit';
import { attemptOf, CONFIG_ID } from '../../../contracts/testing/fixtures.ts';
import { gameEngine } from '../app.ts';
import { positionAt } from './bank.ts';

const nats = setUpNats();
let engines: RunningService[] = [];

beforeAll(async () => {
  engines = await Promise.all([1, 2].map(() => startReady(gameEngine, { NATS_URL: nats.serviceUrl })));
});
afterAll(() => Promise.all(engines.map((engine) => engine.stop())));

/** Offers an agent until the test ends, and returns the means to start its exam and to take its jobs. */
async function examOf(id: string) {
  const { bus } = nats;
  const agent = { ...HUMAN, id, config_id: CONFIG_ID, kind: 'command' as const };
  const announcement = {
    version: 1 as const,
    runner_id: id,
    retired: [],
    config_problem: null,
    agents: [agent],
  };
  const announce = () =>
    new Bucket(bus, ROSTER_BUCKET).put(id, { ...announcement, changed_at: new Date().toISOString() });
  await announce();
  const renewal = setInterval(announce, 2000);
  onTestFinished(() => clearInterval(renewal));
  const queue = await openJobQueue(bus, bus.link, MOVE_QUEUE, agent, bus.link.signal);
  const exam_id = crypto.randomUUID();
  return {
    exam_id,
    start: (request: Partial<ExamRequest>) =>
      ask(bus, START_EXAM, { exam_id, request: { agents: [id], seed: 1, ...request } }),
    state: async () => (await new EventLog(bus, EXAM_LOG).last(exam_id))?.event.data,
    async nextJob(): Promise<AskedPosition> {
      const taken = await queue.wait();
      taken?.finish();
      return taken ? (taken.job.issuer_data as AskedPosition) : this.nextJob();
    },
  };
}

function serveAsHistory<Input, Output>(spec: RequestSpec<Input, Output>, output: Output) {
  const serving = new AbortController();
  const stopped = respond(nats.bus, spec, serving.signal, async () => accept(output));
  const stop = () => {
    serving.abort();
    return stopped;
  };
  onTestFinished(stop);
  return stop;
}

const answerTo = (job: AskedPosition) => ({
  job,
  attempt: attemptOf({ cost_usd: 0.25 }),
  reading: { column: 3 },
});

test('a lost job is issued again. Of its two answers one is scored, and each is charged once', async () => {
  const exam = await examOf('ada');
  await exam.start({ positions: 1, fresh: true });
  const answers = [answerTo(await exam.nextJob()), answerTo(await exam.nextJob())];
  const replies = await Promise.all(
    [...answers, ...answers].map((answer) => ask(nats.bus, ANSWER_MOVE, answer)),
  );
  expect(replies.map((reply) => reply.ok && reply.value).sort()).toEqual([
    'appended',
    'appended',
    'stale',
    'stale',
  ]);
  await expect.poll(exam.state).toMatchObject({
    status: 'finished',
    entrants: [{ answered: 1, spend: { calls: 2, known_cost_usd: 0.5 } }],
  });
});

test('without history, only a fresh exam starts', async () => {
  const exam = await examOf('bob');
  expect(await exam.start({})).toMatchObject({
    problem: { status: 503, detail: expect.stringContaining('--fresh') },
  });
  expect(await exam.state()).toBeUndefined();
  expect(await exam.start({ fresh: true })).toMatchObject({ ok: true });
  await ask(nats.bus, STEER_EXAM, { exam_id: exam.exam_id, action: 'cancel', limits: {} });
  await expect.poll(exam.state).toMatchObject({ status: 'cancelled', running: [] });
});

test('while history is down, new positions are asked and a reusable answer is waited for', async () => {
  const exam = await examOf('cy');
  const stopFinding = serveAsHistory(FIND_REUSABLE_ANSWERS, [0]);
  await expect.poll(() => exam.start({ positions: 2 })).toMatchObject({ ok: true });
  await stopFinding();
  const job = await exam.nextJob();
  expect(job.question.number).toBe(1);
  await ask(nats.bus, ANSWER_MOVE, answerTo(job));
  await expect.poll(exam.state).toMatchObject({ status: 'running', running: [{ number: 0, try: 0 }] });

  serveAsHistory(READ_REUSABLE_ANSWER, {
    exam_id: crypto.randomUUID(),
    agent: 'cy',
    config_id: CONFIG_ID,
    number: 0,
    position: positionAt(1, 1, 0),
    column: null,
    outcome: 'unreadable',
    attempt: attemptOf({ cost_usd: 1 }),
    reused_from: null,
  });
  await expect.poll(exam.state).toMatchObject({
    status: 'finished',
    entrants: [{ answered: 2, spend: { calls: 1, known_cost_usd: 0.25 } }],
  });
});
