import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { MissionView } from '#contracts';
import { scratchFolder } from '#harness/run';
import { createMongoDatabase } from '#harness/servers';
import {
  callTool,
  type Script,
  type ScriptedModel,
  startScriptedModel,
} from '../../../../infra/cli/demo/scripted-model.ts';
import { KEY_VARIABLE, scriptedRoles } from '../../../../infra/cli/demo/scripted-roles.ts';
import { squadCoordinator } from '../../../squad-coordinator/app.ts';
import { urlBeside } from '../../store/database.ts';
import { all, type Harness, type Json, messageOf, startHarness } from '../../testing/harness.ts';
import { dataOf, officialClient, replicaForTest, stateOf, textOf, VERSIONS } from '../testing/callers.ts';

const WAIT = callTool('waitForMail');

/** By the word in a mission's goal. */
const SCRIPTS: Record<string, Script> = {
  'to-write': (view) =>
    view.hasCalled('Write')
      ? callTool('completeMission', { result: '# Done' })
      : callTool('Write', { file_path: 'out/report.md', content: 'Grüße' }),
  'to-ask': (view) => {
    const [mail] = view.unreadMail;
    if (!view.hasCalled('Read')) return callTool('Read', { file_path: 'brief.txt' });
    if (!view.hasCalled('askUser')) return callTool('askUser', { question: 'Which colour?' });
    if (mail) return callTool('readMessage', { messageId: mail.messageId });
    if (view.resultsOf('readMessage').length < 2) return WAIT;
    return callTool('completeMission', { result: view.results.map(({ text }) => text).join('\n') });
  },
  'to-spend': () => callTool('Write', { file_path: 'draft.txt', content: 'So far' }),
  'to-fail': () => callTool('failMission', { reason: 'It cannot be done.' }),
};

let harness: Harness;
let model: ScriptedModel;

beforeAll(async () => {
  model = await startScriptedModel(async (view) => {
    const script = SCRIPTS[/Goal (to-\w+)/.exec(view.userText)?.[1] ?? ''];
    return { ...(script ? await script(view) : WAIT), usage: { input: 900, output: 100 } };
  });
  const { agents, squad }: Json = scriptedRoles('api', model.url, { price: { input: 10, output: 10 } });
  const AGORA_CONFIG = join(scratchFolder('a2a-missions'), 'agora.yaml');
  writeFileSync(AGORA_CONFIG, JSON.stringify({ agents, squad: { ...squad, shell: true } }));
  harness = await startHarness({
    AGORA_CONFIG,
    MONGODB_URL: await createMongoDatabase(),
    [KEY_VARIABLE]: 'dummy',
  });
  await harness.start(squadCoordinator);
});
afterAll(async () => {
  await harness?.stop();
  await model?.stop();
});

const read = ({ id }: Json) => harness.arena.json<MissionView>(`/api/missions/${id}`);
const mintKey = () => harness.mintKey({ scopes: ['missions'], budget_usd: 10 });

test.each(VERSIONS)(
  "the official client of %s gets a mission's result, made with no shell",
  async (version) => {
    await replicaForTest(harness);
    const { key, id } = await mintKey();
    const task = await (await officialClient(harness, version, key))({
      skill: 'mission',
      goal: 'Goal to-write',
    });
    const [result, report] = task.artifacts.map(({ parts }: Json) => parts[0]);
    expect([stateOf(task), result.text, dataOf(task).files]).toEqual([
      'completed',
      '# Done',
      ['out/report.md'],
    ]);
    expect(Buffer.from(report.raw ?? report.file.bytes, 'base64').toString()).toBe('Grüße');
    expect((await read(task)).owner).toBe(id);
    const tools = model.calls.flatMap((call) => call.tools);
    expect(tools).toContain('Write');
    expect(tools).not.toContain('Bash');
  },
);

test('progress is streamed, and a failed mission fails its task', async () => {
  const { rpc } = await replicaForTest(harness);
  const frames = await all(
    await rpc.stream('SendStreamingMessage', { message: messageOf('/mission Goal to-write') }),
  );
  const updates = frames.flatMap(({ result }) => result.statusUpdate ?? []);
  expect(updates.map(textOf).join('\n')).toMatch(
    /has begun[\s\S]*director: Write out\/report.md[\s\S]*has completed/,
  );
  const failed = await rpc.send('/mission Goal to-fail');
  expect([stateOf(failed), textOf(failed)]).toEqual([
    'failed',
    'The mission has failed.\nIt cannot be done.',
  ]);
});

test('a question waits for its answer through a restart, and another message amends the goal', async () => {
  const first = await replicaForTest(harness);
  const brief = { raw: Buffer.from('Paint the shed.').toString('base64'), filename: 'brief.txt' };
  const asked = await first.rpc.send('', { parts: [{ text: '/mission Goal to-ask' }, brief] });
  expect([stateOf(asked), textOf(asked)]).toEqual(['input-required', 'director asks: Which colour?']);
  await first.stop();

  const { rpc } = await replicaForTest(harness);
  const taskId = asked.id;
  const refused = await rpc.send({ colour: 'teal' }, { taskId });
  expect([stateOf(refused), textOf(refused)]).toEqual([
    'input-required',
    expect.stringContaining('not passed on'),
  ]);
  await rpc.send('Teal', { taskId }, { returnImmediately: true });
  const done = await rpc.send('Two coats', { taskId });
  expect(done.artifacts).toHaveLength(1);
  for (const text of ['Paint the shed', 'Teal', 'Two coats'])
    expect(done.artifacts[0].parts[0].text).toContain(text);
  expect((await read(asked)).amendments).toMatchObject([{ text: 'Two coats' }]);
});

test('a pause at the budget is said plainly, and cancelling gives the files so far', async () => {
  const rpc = (await replicaForTest(harness)).rpc.as((await mintKey()).key);
  const tooDear = await rpc.send({ skill: 'mission', goal: 'Goal to-spend', maxBudgetUsd: 11 });
  expect(stateOf(tooDear)).toBe('rejected');
  const paused = await rpc.send({ skill: 'mission', goal: 'Goal to-spend', maxBudgetUsd: 0.02 });
  expect(stateOf(paused)).toBe('input-required');
  expect(textOf(paused)).toMatch(/paused \(maxBudgetUsd\).*Only Agora's operator/);
  const cancelled = await rpc.result('CancelTask', { id: paused.id });
  expect([stateOf(cancelled), cancelled.artifacts]).toMatchObject(['canceled', [{ name: 'draft.txt' }]]);
  expect((await read(paused)).status).toBe('cancelled');
});

const remove = ({ id }: Json, key: string) =>
  fetch(`${harness.url}/api/missions/${id}`, {
    method: 'DELETE',
    headers: { authorization: `Bearer ${key}` },
  });

async function storedTasks(): Promise<string> {
  const client = new pg.Client(urlBeside(harness.env.DATABASE_URL));
  await client.connect();
  const { rows } = await client
    .query('select * from tasks join task_events on id = task_id')
    .finally(() => client.end());
  return JSON.stringify(rows);
}

test('only its own key deletes a waiting mission, which empties its task and gives no spend back', async () => {
  await replicaForTest(harness);
  const [owner, stranger] = [await mintKey(), await mintKey()];
  const rpc = harness.rpc.as(owner.key);
  const task = await rpc.send('/mission Goal to-ask secret-text');
  const { spentUsd } = await read(task);
  expect((await remove(task, stranger.key)).status).toBe(404);
  expect(await storedTasks()).toContain('secret-text');

  expect(await (await remove(task, owner.key)).json()).toEqual({ missionId: task.id, isComplete: true });
  expect(await storedTasks()).not.toContain('secret-text');
  const left = await rpc.result('GetTask', { id: task.id });
  expect([stateOf(left), textOf(left)]).toEqual(['canceled', 'The mission was deleted.']);
  expect(spentUsd).toBeGreaterThan(0);
  const keys = await harness.arena.json<Json[]>('/api/keys');
  expect(keys.find(({ id }) => id === owner.id).spent_usd).toBe(spentUsd);
});

test('an a2a-gateway that was away during a deletion deletes its copy once it is back', async () => {
  const first = await replicaForTest(harness);
  const { key } = await mintKey();
  const task = await harness.rpc.as(key).send('/mission Goal to-write hidden-text');
  await first.stop();
  expect(await (await remove(task, key)).json()).toMatchObject({ isComplete: false });
  await replicaForTest(harness);
  await expect.poll(storedTasks, { timeout: 30_000 }).not.toContain('hidden-text');
});
