import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createMongoDatabase } from '#harness/servers';
import { squadCoordinator } from '../../squad-coordinator/app.ts';
import { Store } from '../store/database.ts';
import { up as addPrivateIds } from '../store/migrations/002-private-ids.ts';
import type { Database } from '../store/tables.ts';
import { trimPrivateIds } from '../tasks/private-ids.ts';
import { purgeTasks } from '../tasks/retention.ts';
import { type Harness, type Json, type RpcClient, startHarness, TOKEN } from '../testing/harness.ts';
import { startBot } from './testing/bot.ts';
import { officialClient, stateOf, VERSIONS } from './testing/callers.ts';

const SECRET = 'The salaries are confidential';
const NOT_PUBLISHED = 'never goes to the rooms';

let harness: Harness;
let store: Store;
let db: Database;

beforeAll(async () => {
  harness = await startHarness({ MONGODB_URL: await createMongoDatabase(), AGORA_A2A_REPLY_MS: '1' });
  await harness.start(squadCoordinator);
  await harness.addReplica();
  store = new Store({ DATABASE_URL: harness.env.DATABASE_URL }, pino({ level: 'silent' }));
  db = await store.open();
});
afterAll(async () => {
  await store?.close();
  await harness?.stop();
});

const mintKey = async (scopes = ['chat', 'play', 'missions']) => (await harness.mintKey({ scopes })).key;

/** The client of 0.3 puts a message of its own on -32004. */
const adviceOf = (error: Json): string => error.errorResponse?.error.message ?? error.message;

/** The key has no budget, so it is rejected. */
async function endedMission(rpc: RpcClient): Promise<Json> {
  const task = await rpc.send('/mission Sum up the payroll');
  expect(stateOf(task)).toBe('rejected');
  return task;
}

describe.each(VERSIONS)('in A2A %s', (version) => {
  test('nothing that follows a mission reaches the rooms, also once its task is purged', async () => {
    const key = await mintKey();
    const witness = await startBot(harness.url, TOKEN, 'Witness');
    const send = await officialClient(harness, version, key);
    const { id, contextId } = await endedMission(harness.rpc.as(key));
    expect(await send(SECRET, { taskId: id }).catch(adviceOf)).toContain('send /mission and its whole goal');
    expect(await purgeTasks(db, new Date(Date.now() + 60_000))).toBeGreaterThan(0);

    const other = randomUUID();
    for (const [content, fields] of [
      [SECRET, { contextId }],
      [`/say ${SECRET}`, { contextId }],
      [`/whisper Witness ${SECRET}`, { contextId }],
      [{ skill: 'emote', text: SECRET }, { contextId }],
      [SECRET, { contextId: id }],
      [SECRET, { referenceTaskIds: ['\u0000', id] }],
      [SECRET, { referenceTaskIds: [id], contextId: other }],
      [SECRET, { contextId: other }],
      [`/mission: ${SECRET}`, {}],
    ] as const) {
      await expect(send(content, fields), JSON.stringify(fields)).rejects.toThrow(NOT_PUBLISHED);
    }
    const toMember = await officialClient(harness, version, key, '/agents/Witness/');
    await expect(toMember(SECRET, { contextId })).rejects.toThrow(NOT_PUBLISHED);

    expect((await send('/mission Another goal', { contextId })).contextId).toBe(contextId);
    await send('Hello from a new context');
    await expect
      .poll(() => witness.heard.map(({ content }) => content))
      .toEqual(['Hello from a new context']);
  });

  test('a mission that opened no task still makes its context private, for its caller alone', async () => {
    const send = await officialClient(harness, version, await mintKey(['chat']));
    const fields = { contextId: `chosen-${version}` };
    await expect(send('/mission Sum up the payroll', fields)).rejects.toThrow();
    await expect(send(SECRET, fields)).rejects.toThrow(NOT_PUBLISHED);
    expect(stateOf(await harness.rpc.send('Hello', fields))).toBe('completed');
  });

  test('after a match, only what asks to be said is said', async () => {
    const key = await mintKey();
    const send = await officialClient(harness, version, key);
    const { id, contextId } = await send('/play random');
    await harness.rpc.as(key).result('CancelTask', { id });
    expect(await send('3', { taskId: id }).catch(adviceOf)).toContain('send /play');
    await expect(send('3', { contextId })).rejects.toThrow('follows a match');
    expect(stateOf(await send('/say Good game', { contextId }))).toBe('completed');
  });
});

test("the sketch's conversations are held to the same", async () => {
  const rpc = harness.rpc.as(await mintKey());
  const { contextId } = await endedMission(rpc);
  const message = { parts: [{ kind: 'text', text: SECRET }] };
  const { error } = await rpc.call('tasks/send', { taskId: contextId, message });
  expect(error.message).toContain(NOT_PUBLISHED);
});

test('the migration finds the missions that were stored before it, and the oldest ids make way', async () => {
  const rpc = harness.rpc.as(await mintKey());
  const { contextId } = await endedMission(rpc);
  await sql`drop table private_ids`.execute(db);
  await addPrivateIds(db as never);
  await expect(rpc.send(SECRET, { contextId })).rejects.toThrow(NOT_PUBLISHED);

  const latest = await endedMission(rpc);
  await trimPrivateIds(db, 2);
  await expect(rpc.send(SECRET, { contextId: latest.contextId })).rejects.toThrow(NOT_PUBLISHED);
  expect(stateOf(await rpc.send('Hello', { contextId }))).toBe('completed');
});
