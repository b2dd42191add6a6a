import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import {
  APPEND_TRANSCRIPT,
  accept,
  BEGIN_STEP,
  costOfSpending,
  costText,
  END_CALL,
  healthRequest,
  IDENTIFY_WORKER,
  LIST_ACTIVITY,
  LIST_CHECKPOINTS,
  leaseKey,
  PARK_AGENT,
  READ_TRANSCRIPT,
  RENEW_LEASE,
  START_SESSION,
} from '#contracts';
import { childController, hold, respond } from '#kit';
import {
  type Actor,
  claim,
  must,
  registerWorker,
  startCoordinator,
  startMission,
  turnOf,
  useServers,
} from './testing/harness.ts';

const { bus, db } = useServers();

function usage(costUsd: number | null) {
  return { model: 'm', inputTokens: 90, outputTokens: 10, costUsd };
}

async function pay({ lease }: Actor, costUsd: number | null, callId: string = randomUUID()) {
  const isAllowed = (await must(BEGIN_STEP, { lease, callId, news: 'none' })) !== null;
  await must(END_CALL, { lease, callId, usage: usage(costUsd), said: '' });
  return isAllowed;
}

test('a lease that runs out is fenced, and its agent resumes from a checkpoint with its effects on record', async () => {
  const first = await startCoordinator();
  const { missionId, director, read, tasks } = await startMission();
  const { lease } = director;
  const task = { title: 'once', description: '' };
  const created = await director.use('createTask', task, 'toolu_1');
  await must(START_SESSION, { lease, sessionId: 's', format: 'f', because: null });
  await must(BEGIN_STEP, { lease, callId: 'cut-off', news: 'none' });
  await first.stop();
  const impatient = await startCoordinator({ AGORA_SQUAD_LEASE_MS: '500' });
  await must(RENEW_LEASE, { lease });
  await expect
    .poll(async () => (await read()).caveats)
    .toEqual([expect.stringContaining('1 model call was cut')]);
  await expect(director.call('createTask', task)).rejects.toThrow('409 This lease has ended');

  await impatient.stop();
  await startCoordinator();
  const resumed = await turnOf('director');
  expect(await resumed.use('createTask', task, 'toolu_1')).toEqual(created);
  expect(await resumed.context()).toMatch(/Resuming from checkpoint[^#]*Created task \\"once\\"/);
  for (const write of [
    () => director.call('Write', { file_path: 'late.txt', content: '' }),
    () => must(RENEW_LEASE, { lease }),
    () => must(BEGIN_STEP, { lease, callId: 'late', news: 'none' }),
    () => must(APPEND_TRANSCRIPT, { lease, sessionId: 's', page: 0, text: 'late' }),
  ]) {
    await expect(write()).rejects.toThrow('409');
  }
  await director.end();
  await must(END_CALL, { lease, callId: 'cut-off', usage: usage(0.5), said: '' });
  expect(await read()).toMatchObject({ spentUsd: 0.5, unpricedCalls: 0, caveats: [] });
  expect(await tasks()).toHaveLength(1);
  expect(await pay(resumed, 0)).toBe(true);
  const { items } = await must(LIST_ACTIVITY, { missionId, limit: 100 });
  expect(JSON.stringify(items)).toContain('"kind":"resumed","text":"Resuming from checkpoint');
});

test("the coordinator's own absence ends no lease", async () => {
  const first = await startCoordinator();
  const { director } = await startMission();
  await first.stop();
  await db().agents.updateOne({ agentId: director.agentId }, { $set: { leaseUntil: new Date(0) } });
  await startCoordinator();
  const finds = async () =>
    (
      await db()
        .agents.aggregate([{ $indexStats: {} }])
        .toArray()
    ).find(({ name }) => name === 'leaseUntil_1')?.accesses.ops;
  const before = Number(await finds());
  await expect.poll(async () => Number(await finds())).toBeGreaterThan(before + 1);
  await expect(must(RENEW_LEASE, { lease: director.lease })).resolves.toBeNull();
});

test('a runner whose renewals are lost keeps its lease for as long as it answers for it', async () => {
  const first = await startCoordinator();
  const { director } = await startMission();
  const held = new AbortController();
  hold(bus(), leaseKey(director.lease), held.signal);
  await first.stop();
  await db().agents.updateOne({ agentId: director.agentId }, { $set: { leaseUntil: new Date(0) } });
  await startCoordinator({ AGORA_SQUAD_LEASE_MS: '500' });
  const leaseUntil = async () => (await db().agents.findOne({ agentId: director.agentId }))?.leaseUntil;
  await expect.poll(leaseUntil).not.toEqual(new Date(0));
  expect(await leaseUntil()).toBeInstanceOf(Date);
  held.abort();
  await expect.poll(leaseUntil).toBeNull();
});

test("what one replica remembers of a mission never hides another's change", async () => {
  await Promise.all([startCoordinator(), startCoordinator()]);
  const { director, agents } = await startMission();
  for (let calls = 0; calls < 20; calls++) await pay(director, 0.01);
  expect(await agents()).toMatchObject([{ spentUsd: 0.2, tokensUsed: 2000 }]);
});

test('a mission and its agent count cached and reasoning tokens, and the calls of unknown cost', async () => {
  await startCoordinator();
  const { director, read, agents } = await startMission();
  const { lease } = director;
  const parts = { cachedInputTokens: 60, cacheWriteTokens: 20, reasoningTokens: 5 };
  for (const callId of ['a', 'b']) {
    await must(BEGIN_STEP, { lease, callId, news: 'none' });
    await must(END_CALL, { lease, callId, usage: { ...usage(0.25), ...parts }, said: '' });
  }
  await pay(director, null);
  await must(BEGIN_STEP, { lease, callId: 'lost', news: 'none' });
  await director.end({ kind: 'interrupted' });
  const used = { cachedInputTokens: 120, cacheWriteTokens: 40, reasoningTokens: 10, tokensUsed: 300 };
  const account = { ...used, spentUsd: 0.5, unpricedCalls: 2 };
  expect([await read(), ...(await agents())]).toMatchObject([account, account]);
  expect(await (await turnOf('director')).context(true)).toContain('Used: ≥ $0.50 of $5');
});

test('a mission that was stored without those counts goes on, and its spend is still a lower bound', async () => {
  const first = await startCoordinator();
  const { missionId, director, read, agents } = await startMission();
  await pay(director, null);
  await first.stop();
  const added = { unpricedCalls: 1, cachedInputTokens: 1, cacheWriteTokens: 1, reasoningTokens: 1 } as const;
  await db().missions.updateOne({ missionId }, { $unset: { ...added, hasOwnBudget: 1 } });
  await db().agents.updateMany({ missionId }, { $unset: added });
  await startCoordinator();
  expect(await read()).toMatchObject({ tokensUsed: 100, spentUsd: 0 });
  await pay(director, 0.5);
  const mission = await read();
  const shown = [mission, ...(await agents())].map((account) => costText(costOfSpending(account, mission)));
  expect(shown).toEqual(['≥ $0.50', '≥ $0.50']);
});

test('a repeated claim gives the same turn, and a repeated end of a call counts once', async () => {
  await startCoordinator();
  const { director, read } = await startMission();
  await pay(director, 0.1, 'same');
  await pay(director, 0.1, 'same');
  await director.end({ kind: 'interrupted' });
  const claimId = randomUUID();
  expect(await claim(['director'], claimId)).toEqual(await claim(['director'], claimId));
  expect(await read()).toMatchObject({ spentUsd: 0.1, tokensUsed: 100, modelCalls: 1, turnsUsed: 2 });
});

test.each([
  ['maxBudgetUsd', { maxBudgetUsd: 0.2 }, 0.1, { maxBudgetUsd: 1 }],
  ['maxTokens', { maxTokens: 200 }, null, { maxTokens: 1000 }],
])('%s pauses the mission across a restart, until it is raised', async (reason, limits, cost, raised) => {
  const first = await startCoordinator();
  const { director, read, steer } = await startMission(limits);
  expect([await pay(director, cost), await pay(director, cost), await pay(director, cost)]).toEqual([
    true,
    true,
    false,
  ]);
  await director.end({ kind: 'interrupted' });
  await first.stop();
  await startCoordinator();

  expect(await claim()).toBeNull();
  expect(await read()).toMatchObject({ status: 'paused', pause: { reason }, modelCalls: 2 });
  expect((await read()).caveats).toHaveLength(cost === null ? 1 : 0);
  await expect(steer({ action: 'resume', limits: {} })).rejects.toThrow(`Raise ${reason} to go on.`);
  await steer({ action: 'resume', limits: raised });
  expect(await pay(await turnOf('director'), cost)).toBe(true);
});

test('a crash loop stops at maxCrashes', async () => {
  await startCoordinator();
  const { director, read, steer } = await startMission();
  await director.end({ kind: 'crashed', reason: 'It died.' });
  for (let crashes = 1; crashes < 5; crashes++) {
    await (await turnOf('director')).end({ kind: 'crashed', reason: 'It died.' });
  }
  expect((await read()).pause).toEqual({
    reason: 'maxCrashes',
    detail: expect.stringContaining('5 times in a row'),
  });
  expect(await claim()).toBeNull();
  await steer({ action: 'resume', limits: {} });
  expect(await claim()).not.toBeNull();
});

test('an outage is waited out for as long as the provider asks, and costs no turn', async () => {
  await startCoordinator();
  const { director, read, agents } = await startMission();
  await director.end({ kind: 'outage', reason: 'Usage limit.', retryAfterMs: 600_000 });
  const [agent] = await agents();
  expect(
    Date.parse(agent?.delay?.until ?? '') - Date.parse(agent?.lastHeartbeat ?? ''),
  ).toBeGreaterThanOrEqual(600_000);
  expect(await claim()).toBeNull();
  expect(await read()).toMatchObject({ status: 'running', turnsUsed: 0 });
});

test('calls that break off, at an unknown cost, do count as turns', async () => {
  await startCoordinator();
  const { director, read } = await startMission();
  await must(BEGIN_STEP, { lease: director.lease, callId: 'broken', news: 'none' });
  await director.end({ kind: 'outage', reason: 'It broke off.' });
  expect(await read()).toMatchObject({ turnsUsed: 1, caveats: [expect.stringContaining('cut off')] });
});

test('a parked agent stops at a checkpoint, and cancelling ends every lease', async () => {
  await startCoordinator();
  const { missionId, director, delegate, steer, tasks } = await startMission();
  const { agentId } = director;
  await delegate('writer', 'write');
  await must(PARK_AGENT, { agentId, parked: true });
  expect(await pay(director, 1)).toBe(false);
  await director.end({ kind: 'interrupted' });
  expect((await must(LIST_CHECKPOINTS, { missionId, agentId, limit: 1 })).items).toMatchObject([
    { automatic: true, summary: { completed: ['Created task "write"', 'Spawned writer-1 for "write"'] } },
  ]);
  expect(await claim(['director'])).toBeNull();

  await must(PARK_AGENT, { agentId, parked: false });
  const resumed = await turnOf('director');
  await steer({ action: 'cancel' });
  await expect(resumed.call('checkInbox')).rejects.toThrow('409');
  expect(await tasks()).toMatchObject([{ status: 'cancelled' }]);
  expect(await claim()).toBeNull();
});

test('a transcript comes back whole, or not at all', async () => {
  await startCoordinator();
  const { director } = await startMission();
  const session = { lease: director.lease, sessionId: 's' };
  await must(START_SESSION, { ...session, format: 'f', because: null });
  for (const page of [0, 1, 1, 2]) await must(APPEND_TRANSCRIPT, { ...session, page, text: `p${page}` });
  expect(await must(READ_TRANSCRIPT, { ...session, page: 0 })).toEqual(['p0', 'p1', 'p2']);
  expect(await must(READ_TRANSCRIPT, { ...session, page: 3 })).toEqual([]);
  await db().transcripts.deleteOne({ agentId: director.agentId, page: 1 });
  expect(await must(READ_TRANSCRIPT, { ...session, page: 0 })).toBeNull();
});

test('a silent worker loses its task and its token, but not while no gateway is up; one with no task keeps its token', async () => {
  // The Director gets a lease that outlasts the test.
  const patient = await startCoordinator();
  const { missionId, director, tasks } = await startMission();
  await patient.stop();
  await startCoordinator({ AGORA_SQUAD_LEASE_MS: '500', AGORA_WORKER_LEASE_MS: '500' });
  const [idle, busy] = [await registerWorker(missionId), await registerWorker(missionId)];
  const { taskId } = await director.use('createTask', { title: 't', description: '' });
  await busy.use('claimTask', { taskId });
  // Once the Director's lease has expired, the expiry loop must have seen and skipped the worker's lease.
  for (const { agentId } of [busy, director])
    await db().agents.updateOne({ agentId }, { $set: { leaseUntil: new Date(0) } });
  await expect
    .poll(() => db().agents.findOne({ agentId: director.agentId }))
    .toMatchObject({ leaseUntil: null });
  await must(IDENTIFY_WORKER, { token: busy.token });
  expect(await tasks()).toMatchObject([{ status: 'in_progress' }]);

  const gateway = childController();
  onTestFinished(() => gateway.abort());
  void respond(bus(), healthRequest('gateway'), gateway.signal, async () => accept(null));
  await expect.poll(tasks).toMatchObject([{ status: 'pending', assignedTo: null }]);
  await expect(must(IDENTIFY_WORKER, { token: busy.token })).rejects.toThrow('409');
  await expect(must(IDENTIFY_WORKER, { token: `${idle.token}x` })).rejects.toThrow('401');
  await expect(must(IDENTIFY_WORKER, { token: idle.token })).resolves.toMatchObject({ lease: idle.lease });
});
