/** A request that stalls in one replica is retried on another, and its first copy may still run at any later time. */
import { randomUUID } from 'node:crypto';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { accept, BEGIN_STEP, CALL_TOOL, type RequestSpec } from '#contracts';
import { must, registerWorker, startCoordinator, startMission, useServers } from './testing/harness.ts';
import { ARENA_TOOLS } from './tools/arena.ts';

useServers();
beforeEach(async () => void (await startCoordinator()));

const stepId = randomUUID();
const TELLING: [string, RequestSpec<never, unknown>, object][] = [
  ['a step', BEGIN_STEP, { callId: stepId, news: 'mail' }],
  ['an opening step', BEGIN_STEP, { callId: stepId, news: 'context', isFresh: true }],
  ['checkInbox', CALL_TOOL, { callId: stepId, name: 'checkInbox', input: {} }],
  ['getContext', CALL_TOOL, { callId: stepId, name: 'getContext', input: {} }],
];

test.each(TELLING)('a late copy of %s hides no mail', async (_name, spec, input) => {
  const { missionId, director } = await startMission();
  const worker = await registerWorker(missionId);
  const request = { lease: director.lease, ...input };
  const heard = await must(spec, { ...request, isRepeat: true } as never);
  await worker.use('sendMessage', { to: 'director', content: 'Urgent.' });

  expect(await must(spec, request as never)).toEqual(heard);
  expect(await director.use('waitForMail')).toMatchObject({ notifications: [{ preview: 'Urgent.' }] });
});

test("a late copy of a call's start lets no agent sleep on mail that its model has not seen", async () => {
  const { missionId, director } = await startMission();
  const call = { lease: director.lease, callId: randomUUID(), news: 'none' as const };
  await must(BEGIN_STEP, { ...call, isRepeat: true });
  await (await registerWorker(missionId)).use('sendMessage', { to: 'director', content: 'Urgent.' });
  await director.use('checkInbox');

  expect(await must(BEGIN_STEP, call)).toBe('');
  expect(await director.call('waitForMail')).toMatchObject({ endsTurn: false });
});

test('a late copy of a tool call that was refused stays refused', async () => {
  const { director, delegate } = await startMission();
  const input = { to: 'writer-1', content: 'Hello.' };
  const call = { lease: director.lease, callId: randomUUID(), name: 'sendMessage', input };
  const heard = await must(CALL_TOOL, { ...call, isRepeat: true });
  expect(heard.isError).toBe(true);
  await delegate('writer', 'write');

  expect(await must(CALL_TOOL, call)).toEqual(heard);
  expect(await director.call('sendMessage', input)).toMatchObject({ isError: false });
});

test("a worker's repeated wait for mail does not begin again", async () => {
  const { lease } = await registerWorker((await startMission()).missionId);
  const call = { lease, callId: randomUUID(), name: 'waitForMail', input: { timeoutSeconds: 50 } };
  const { text } = await must({ ...CALL_TOOL, timeoutMs: 30_000 }, { ...call, isRepeat: true });
  expect(JSON.parse(text)).toEqual({ count: 0, notifications: [] });
});

test("a model hears of history's outage only if it lasts", async () => {
  const worker = await registerWorker((await startMission()).missionId);
  expect(await worker.call('getLeaderboard')).toMatchObject({
    isError: true,
    text: 'The history service is not running.',
  });

  const { getLeaderboard } = ARENA_TOOLS;
  const read = vi.spyOn(ARENA_TOOLS, 'getLeaderboard');
  onTestFinished(() => read.mockRestore());
  read.mockImplementationOnce(getLeaderboard).mockResolvedValueOnce(accept({ agents: [] }));
  expect(await worker.use('getLeaderboard')).toEqual({ agents: [] });
});
