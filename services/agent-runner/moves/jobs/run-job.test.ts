/** A runner serves any issuer. Here that is a stand-in for the analyst, with no engine and no match. */
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import {
  accept,
  answerRequest,
  chunksOf,
  LONG_TEXT_LOG,
  MOVE_QUEUE,
  mayCallRequest,
  ROSTER_BUCKET,
} from '#contracts';
import { setUpNats } from '#harness/bus';
import { Bucket, childController, EventLog, issueJob, respond, startService } from '#kit';
import { attemptOf, jobOf } from '../../../../contracts/testing/fixtures.ts';
import { agentRunner } from '../../app.ts';

const nats = setUpNats();
const AGENTS = {
  quick: { kind: 'command', command: ['sh', '-c', 'echo 4'] },
  slow: { kind: 'command', command: ['sleep', '60'] },
};

async function setUp(id: keyof typeof AGENTS) {
  const { bus } = nats;
  const folder = await mkdtemp(join(tmpdir(), 'agora-jobs-'));
  const AGORA_CONFIG = join(folder, 'agora.yaml');
  await writeFile(AGORA_CONFIG, JSON.stringify({ agents: AGENTS }));
  const env = { NATS_URL: nats.serviceUrl, AGORA_LOG_LEVEL: 'silent', AGORA_DETECT_CLIS: 'false' };
  const runner = await startService(agentRunner, { ...env, AGORA_CONFIG });
  const serving = childController();
  onTestFinished(async () => {
    await runner.stop();
    serving.abort();
    await rm(folder, { recursive: true });
  });
  const onAnswer = vi.fn(async (_answer: unknown) => accept('appended' as const));
  const onMayCall = vi.fn(async (_budget: unknown) => accept(true));
  void respond(bus, answerRequest('analyst', z.unknown()), serving.signal, (answer) => onAnswer(answer));
  void respond(bus, mayCallRequest('analyst', z.unknown()), serving.signal, (budget) => onMayCall(budget));
  await vi.waitUntil(async () => !(await runner.check()), 30_000);
  const offers = (await new Bucket(bus, ROSTER_BUCKET).values()).flatMap(({ agents }) => agents);
  const agent = offers.find((offer) => offer.id === id)!;

  const chunk = chunksOf(attemptOf())[0]!;
  const publishEvent = () => new EventLog(bus, LONG_TEXT_LOG).publish(chunk.subject, chunk);
  const job = jobOf({
    agent,
    issuer: 'analyst',
    issuer_data: { item: 7 },
    budget: { account: 'a' },
    wanted_while_last: { stream: LONG_TEXT_LOG.stream, id: chunk.subject, seq: await publishEvent() },
  });
  const issue = () => issueJob(bus, MOVE_QUEUE, agent, job);
  const queued = async () => (await bus.link.manager.streams.info(MOVE_QUEUE.stream)).state.messages;
  const untilFinished = () => expect.poll(queued).toBe(0);
  return { onAnswer, onMayCall, publishEvent, issue, untilFinished };
}

test("the answer goes to the job's issuer with its data, but only once its budget allows the call", async () => {
  const { onAnswer, onMayCall, issue, untilFinished } = await setUp('quick');
  onMayCall.mockResolvedValueOnce(accept(false));
  await issue().then(untilFinished);
  expect(onMayCall.mock.calls).toEqual([[{ account: 'a' }]]);
  expect(onAnswer).not.toHaveBeenCalled();
  await issue().then(untilFinished);
  expect(onAnswer.mock.calls).toMatchObject([[{ job: { item: 7 }, reading: { column: 4 } }]]);
});

test('a later event in the named log aborts the call, and the job is not called again', async () => {
  const { onAnswer, onMayCall, publishEvent, issue, untilFinished } = await setUp('slow');
  await issue();
  await expect.poll(() => onMayCall.mock.calls).toHaveLength(1);
  await publishEvent();
  await untilFinished();
  expect(onAnswer.mock.calls).toMatchObject([[{ job: { item: 7 }, reading: null }]]);
  expect(onMayCall).toHaveBeenCalledTimes(1);
});
