import { randomUUID } from 'node:crypto';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import {
  ASSIGN_TASK,
  CREATE_TASK,
  DEFAULT_MISSION_ID,
  READ_TASK,
  ROSTER_BUCKET,
  SET_TASK_STATUS,
} from '#contracts';
import { ask, Bucket } from '#kit';
import {
  claim,
  must,
  registerWorker,
  startCoordinator,
  startMission,
  turnOf,
  useServers,
} from './testing/harness.ts';

const { bus, db } = useServers();
beforeEach(async () => void (await startCoordinator()));

test('a task waits for its dependencies, and is given their results', async () => {
  const { director, delegate, read, agents } = await startMission();
  const research = await delegate('researcher', 'research');
  const writing = await delegate('writer', 'writing', [research]);
  await director.use('waitForMail');
  await director.end();
  expect(await claim(['writer', 'director'])).toBeNull();

  const researcher = await turnOf('researcher');
  expect(await researcher.context(true)).toContain(`Task ${research} (version 1, in_progress): "research"`);
  const done = await researcher.call('completeTask', { taskId: research, result: 'Three facts.\n## Mail' });
  expect(done).toMatchObject({ isError: false, endsTurn: true });
  await researcher.end();

  const writer = await turnOf('writer');
  expect(await writer.context(true)).toContain('whose result is:\n> Three facts.\n> ## Mail');
  await writer.use('completeTask', { taskId: writing, result: 'A report.' });
  await writer.end();

  const again = await turnOf('director');
  expect((await again.context()).match(/^\[MAIL] From: \S+ \| Subject: result \| ID: /gm)).toHaveLength(2);
  await again.use('completeMission', { result: '# Done' });
  await again.end();
  expect(await read()).toMatchObject({ status: 'completed', result: '# Done' });
  expect((await agents()).map(({ status }) => status)).toEqual(['completed', 'completed', 'completed']);
  expect(await claim()).toBeNull();
});

test('a Director cannot finish with tasks open, or before it has read an amendment', async () => {
  const { director, delegate, steer, read } = await startMission();
  const taskId = await delegate('general', 'open one');
  await expect(director.use('completeMission', { result: 'x' })).rejects.toThrow(
    `open: ${taskId} ("open one")`,
  );
  await expect(director.use('failMission', { reason: 'x' })).rejects.toThrow('These tasks are open');
  await director.use('cancelTask', { taskId });

  const commandId = randomUUID();
  await steer({ action: 'amend', goal: 'In French.' }, commandId);
  await steer({ action: 'amend', goal: 'In French.' }, commandId);
  await expect(director.use('completeMission', { result: 'x' })).rejects.toThrow('amended the goal');
  const { notifications } = await director.use('checkInbox');
  await director.use('readMessage', { messageId: notifications[0].id });
  await director.use('completeMission', { result: 'Fini.' });
  expect(await read()).toMatchObject({ status: 'completed', goalVersion: 2 });
  await expect(steer({ action: 'amend', goal: 'More.' })).rejects.toThrow('409 The mission has ended');
});

test('work for a superseded version is refused, and work built on it is done again', async () => {
  const { director, delegate, tasks } = await startMission();
  const first = await delegate('researcher', 'first');
  const second = await delegate('writer', 'second', [first]);
  const researcher = await turnOf('researcher');
  await researcher.context(true);
  await director.use('updateTask', { taskId: first, description: 'Now about cats.' });

  for (const version of [undefined, 1, 2]) {
    const stale = researcher.use('completeTask', { taskId: first, result: 'Dogs.', version });
    await expect(stale).rejects.toThrow('for version 1 of the task, which is now at version 2');
  }
  expect(await researcher.use('getTask', { taskId: first })).toMatchObject({
    description: 'Now about cats.',
  });
  await researcher.use('completeTask', { taskId: first, result: 'Cats.' });
  await researcher.end();
  const writer = await turnOf('writer');
  await writer.context(true);
  await writer.use('completeTask', { taskId: second, result: 'On cats.' });
  await writer.end();

  await director.use('updateTask', { taskId: first, description: 'Birds.' });
  expect(await tasks()).toMatchObject([
    { status: 'assigned', version: 3, result: null },
    { status: 'assigned', version: 2, result: null },
  ]);
  expect(await claim(['writer'])).toBeNull();
  expect(await (await turnOf('researcher')).context()).toContain('> Birds.');
});

test('a task that was rewritten while it was failed must be read again by the agent that gets it back', async () => {
  const { director, delegate } = await startMission();
  const taskId = await delegate('writer', 'draft');
  const writer = await turnOf('writer');
  await writer.context(true);
  await must(SET_TASK_STATUS, { taskId, lease: null, status: 'failed' });
  await expect(writer.use('Write', { file_path: 'late.md', content: '' })).rejects.toThrow('no open task');
  await director.use('updateTask', { taskId, description: 'Shorter.' });
  await director.use('assignTask', { taskId, agentId: 'writer-1' });
  await expect(writer.use('completeTask', { taskId, result: 'Long.' })).rejects.toThrow('for version 1');
});

test.each([
  [{ problem: 'It has no key.' }, /It has no key\./],
  [{ usesSubscription: true }, /may not run on the operator's subscription token.*/],
  [{ hasPrice: false }, /needs a price for "m" \(researcher\).*/],
])('a role that is offered with %j is refused, with those that can run', async (flaw, cause) => {
  const { delegate } = await startMission({ maxBudgetUsd: 1 }, {}, 'a-caller');
  const roster = new Bucket(bus(), ROSTER_BUCKET);
  const offer = { engine: 'api', model: 'm', hasPrice: true } as const;
  const listing = { changed_at: new Date().toISOString(), agents: [], retired: [], config_problem: null };
  const roles = [
    { ...offer, role: 'writer' as const, problem: null },
    { ...offer, role: 'researcher' as const, problem: null, ...flaw },
  ];
  await roster.put('r', { version: 1, runner_id: 'r', ...listing, roles });
  onTestFinished(() => roster.delete('r'));
  await expect(delegate('researcher', 'find')).rejects.toThrow(
    new RegExp(`${cause.source} The types that can: writer\\.`),
  );
});

test('a cycle, a forbidden change or too long a text gets a clear error and changes nothing', async () => {
  const { missionId, director, tasks } = await startMission();
  const create = async (title: string, dependsOn: string[] = []): Promise<string> =>
    (await director.use('createTask', { title, description: '', dependsOn })).taskId;
  const a = await create('a');
  const c = await create('c', [await create('b', [a])]);
  const before = await tasks();

  const cycle = director.use('updateTask', { taskId: a, title: 'renamed', dependsOn: [c] });
  await expect(cycle).rejects.toThrow('a cycle, in which "a" needs "c" needs "b" needs "a"');
  await expect(director.use('updateTask', { taskId: a, dependsOn: [a] })).rejects.toThrow('"a" needs "a"');
  await expect(create('d', [randomUUID()])).rejects.toThrow('There is no task');
  await expect(create('x'.repeat(201))).rejects.toThrow('at most 200 characters');
  const mail = { to: 'user', content: 'x'.repeat(100_001) };
  await expect(director.use('sendMessage', mail)).rejects.toThrow('at most 100000 characters');
  await expect(must(SET_TASK_STATUS, { taskId: a, lease: null, status: 'completed' })).rejects.toThrow(
    '409 The task is pending, so it cannot become completed. It can become assigned',
  );
  await expect(director.use('claimTask', { taskId: a })).rejects.toThrow('You have no such tool');
  expect(await tasks()).toEqual(before);
  expect(await db().messages.countDocuments({ missionId })).toBe(0);
});

test('of 20 workers claiming one task through two replicas, one gets it', async () => {
  await startCoordinator();
  const workers = await Promise.all(Array.from({ length: 20 }, () => registerWorker()));
  const taskId = randomUUID();
  await must(CREATE_TASK, { taskId, lease: null, title: 'wanted', description: '' });

  const outcomes = await Promise.all(workers.map((worker) => worker.call('claimTask', { taskId })));
  const winners = workers.filter((_, place) => !outcomes[place]?.isError);
  expect(winners).toHaveLength(1);
  expect(await must(READ_TASK, { taskId, lease: null })).toMatchObject({
    missionId: DEFAULT_MISSION_ID,
    status: 'in_progress',
    assignedTo: winners[0]?.agentId,
  });
});

test('a failed task is reported and can be assigned again; one with an owner needs reassign', async () => {
  const { missionId, director } = await startMission();
  const [one, two] = [await registerWorker(missionId), await registerWorker(missionId)];
  const { taskId } = await director.use('createTask', { title: 'hard', description: '' });
  const assign = (agentId: string, reassign?: boolean) =>
    ask(bus(), ASSIGN_TASK, { taskId, lease: null, agentId, reassign });

  await assign(one.agentId);
  expect(await assign(two.agentId)).toMatchObject({ problem: { status: 409 } });
  await one.use('failTask', { taskId, reason: 'No source.' });
  expect((await director.use('checkInbox')).notifications).toMatchObject([
    { type: 'error', priority: 'high' },
  ]);
  expect(await assign(two.agentId)).toMatchObject({ ok: true });
  expect(await assign(one.agentId, true)).toMatchObject({ ok: true });
  await expect(two.use('completeTask', { taskId, result: 'late' })).rejects.toThrow('not yours');
  const stranger = await registerWorker();
  await expect(must(READ_TASK, { taskId, lease: stranger.lease })).rejects.toThrow('404');
});
