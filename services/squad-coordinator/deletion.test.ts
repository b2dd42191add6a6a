import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import {
  APPEND_TRANSCRIPT,
  BEGIN_STEP,
  CALL_TOOL,
  CREATE_MISSION,
  CREATE_TASK,
  DEFAULT_MISSION_ID,
  DELETE_MISSION,
  IDENTIFY_WORKER,
  MISSION_FILES,
  missionAccountSchema,
  READ_MISSION_ACCOUNT,
  SAVE_PROGRESS,
  SQUAD_LOG,
  START_SESSION,
} from '#contracts';
import { ask, EventLog, stageFile } from '#kit';
import { must, registerWorker, startCoordinator, startMission, useServers } from './testing/harness.ts';

const servers = useServers();
const WAITING = { timeout: 30_000 };

/** A mission with something in every collection, whose Director holds its lease and is in a model call. */
async function filledMission(marker: string) {
  const mission = await startMission({}, { 'notes.md': marker });
  const { lease } = mission.director;
  await mission.steer({ action: 'amend', goal: marker });
  await mission.director.use('Read', { file_path: 'notes.md' });
  await mission.director.use('createTask', { title: marker, description: marker });
  await must(START_SESSION, { lease, sessionId: 's', format: 'test', because: null });
  await must(APPEND_TRANSCRIPT, { lease, sessionId: 's', page: 0, text: marker });
  await must(SAVE_PROGRESS, { lease });
  await must(BEGIN_STEP, { lease, callId: marker, news: 'none' });
  await expect.poll(() => storesWith(marker, mission.missionId), WAITING).toContain('SQUADS');
  return mission;
}

/** The stores that hold the marker, or anything under the mission's id. */
async function storesWith(marker: string, missionId: string): Promise<string[]> {
  const found = (await new EventLog(servers.bus(), SQUAD_LOG).last(missionId)) ? ['SQUADS'] : [];
  for (const [name, collection] of Object.entries(servers.db())) {
    const text = JSON.stringify(await collection.find().toArray());
    if (text.includes(marker) || text.includes(missionId)) found.push(name);
  }
  return found.toSorted();
}

test('a deletion leaves only the account, whatever a runner or a repeated request then sends', async () => {
  await startCoordinator();
  const other = await filledMission('kept-text');
  const { missionId, director } = await filledMission('secret-text');
  const everywhere = ['SQUADS', ...Object.keys(servers.db())]
    .filter((name) => !['meta', 'deletions'].includes(name))
    .toSorted();
  expect(await storesWith('secret-text', missionId)).toEqual(everywhere);

  expect(await must(DELETE_MISSION, { missionId })).toEqual({ missionId, isComplete: true });
  const bus = servers.bus();
  const input = { file_path: 'late.md', content: 'secret-text' };
  const late = [
    await ask(bus, CALL_TOOL, { lease: director.lease, callId: randomUUID(), name: 'Write', input }),
    await stageFile(bus, MISSION_FILES, missionId, 'late.md', Buffer.from('secret-text')),
    await ask(bus, CREATE_MISSION, { missionId, goal: 'secret-text', limits: {}, files: [], owner: null }),
    await ask(bus, DELETE_MISSION, { missionId }),
  ];
  expect(late.map((reply) => !reply.ok && reply.problem.status)).toEqual([409, 404, 404, 404]);
  expect(await storesWith('secret-text', missionId)).toEqual(['deletions']);
  expect(JSON.stringify(await servers.db().deletions.find().toArray())).not.toContain('secret-text');
  expect(await must(READ_MISSION_ACCOUNT, { missionId })).toMatchObject({
    status: 'cancelled',
    lostCalls: 1,
  });
  expect(await storesWith('kept-text', other.missionId)).toEqual(everywhere);
});

test('the next coordinator finishes a deletion that a crash cut short, and relays none of its events again', async () => {
  const first = await startCoordinator();
  const { missionId, read } = await filledMission('crash-text');
  const account = missionAccountSchema.parse(await read());
  await first.stop();
  const db = servers.db();
  await db.missions.deleteOne({ missionId });
  await db.deletions.insertOne({ _id: missionId, account, isComplete: false });
  await new EventLog(servers.bus(), SQUAD_LOG).purge(missionId);

  await startCoordinator();
  await expect
    .poll(() => db.deletions.findOne({ _id: missionId }), WAITING)
    .toMatchObject({ isComplete: true });
  // The relay works in order, so once this mission's events arrive, it is past those of the deleted mission.
  await filledMission('later-text');
  expect(await storesWith('crash-text', missionId)).toEqual(['deletions']);
});

test('deleting the default mission empties it, and it can be used again', async () => {
  await startCoordinator();
  const missionId = DEFAULT_MISSION_ID;
  const other = await filledMission('other-text');
  const bus = servers.bus();
  const logged = async () => {
    const { state } = await bus.link.manager.streams.info('SQUADS', {
      subjects_filter: `*.*.*.${missionId}`,
    });
    return Object.values(state.subjects ?? {})[0];
  };
  const worker = await registerWorker();
  await must(CREATE_TASK, {
    taskId: randomUUID(),
    lease: null,
    title: 'default-text',
    description: 'default-text',
  });
  await worker.use('Write', { file_path: 'default-text.md', content: 'default-text' });
  await worker.use('askUser', { question: 'default-text' });
  await expect.poll(logged, WAITING).toBeGreaterThan(3);

  expect(await must(DELETE_MISSION, { missionId })).toEqual({ missionId, isComplete: true });
  expect(await storesWith('default-text', missionId)).toEqual(['SQUADS', 'events', 'missions']);
  const db = servers.db();
  const events = await db.events.find({ missionId }).toArray();
  expect(events).toMatchObject([{ event: { type: 'agora.squad.mission_changed' } }]);
  expect(JSON.stringify([events, await db.missions.findOne({ missionId })])).not.toContain('default-text');
  expect(await logged()).toBe(1);
  expect(await ask(bus, IDENTIFY_WORKER, { token: worker.token })).toMatchObject({ ok: false });
  expect(await storesWith('other-text', other.missionId)).toContain('transcripts');

  await (await registerWorker()).use('Write', { file_path: 'default-text.md', content: 'new' });
  await expect.poll(logged, WAITING).toBeGreaterThan(1);
});
