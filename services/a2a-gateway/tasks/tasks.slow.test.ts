import { randomUUID } from 'node:crypto';
import { execa } from 'execa';
import { sql } from 'kysely';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { runForTest } from '#harness/services';
import { createLogger } from '#kit';
import { pickPort } from '../../../infra/stack/ports.ts';
import { CLI_ENTRY } from '../../../infra/stack/services.ts';
import { a2aGateway, assembleGateway } from '../app.ts';
import type { SkillTask } from '../skill.ts';
import { createSkills } from '../skills/index.ts';
import { Store } from '../store/database.ts';
import {
  all,
  type Harness,
  type Json,
  messageOf,
  type RpcClient,
  requestOf,
  startHarness,
} from '../testing/harness.ts';
import { MAX_KEPT_STATUSES } from './events.ts';
import { renewLeases } from './leases.ts';
import { MAX_MESSAGES_PER_TASK } from './receive.ts';
import { writeReport } from './report.ts';
import { purgeTasks } from './retention.ts';

const PLAY = { skill: 'play', opponent: 'random' };
const LISTEN = { skill: 'listen', seconds: 120 };
const AT_ONCE = { returnImmediately: true };
const PAUSED = 'TASK_STATE_INPUT_REQUIRED';
const CANCELED = 'TASK_STATE_CANCELED';
const COMPLETED = 'TASK_STATE_COMPLETED';

let harness: Harness;
let store: Store;
let a: RpcClient;
let b: RpcClient;
let c: RpcClient;

/** What a context's tasks do in place of their skill, for what no real skill does on request. */
const misbehaviours = new Map<string, (task: SkillTask) => Promise<void>>();
const service: typeof a2aGateway = {
  ...a2aGateway,
  assemble(context) {
    const skills = createSkills(context);
    const run: typeof skills.run = (skill, task) =>
      misbehaviours.get(task.contextId)?.(task) ?? skills.run(skill, task);
    return assembleGateway(context, { ...skills, run });
  },
};

function misbehave(run: (task: SkillTask) => Promise<void>) {
  const contextId = randomUUID();
  misbehaviours.set(contextId, run);
  return { contextId };
}

beforeAll(async () => {
  harness = await startHarness({
    AGORA_A2A_REPLY_MS: '0',
    AGORA_A2A_LEASE_MS: '3000',
    AGORA_A2A_HEARTBEAT_MS: '100',
  });
  store = new Store(harness.env, createLogger('test', 'silent'));
  a = (await harness.addReplica({}, service)).rpc;
  b = (await harness.addReplica({}, service)).rpc;
  c = (await harness.addReplica({}, service)).rpc;
});
afterAll(async () => {
  await store?.close();
  await harness?.stop();
});

const stateOf = async (id: string, rpc = b) => (await rpc.result('GetTask', { id })).status.state;
const statusOf = ({ result }: Json) => (result.task ?? result.statusUpdate)?.status;
const plyOf = ({ status }: Json) => status.message.parts.find((part: Json) => part.data).data.ply;
const move = (rpc: RpcClient, task: Json, column: number, fields = {}) =>
  rpc.send({ column }, { taskId: task.id, ...fields });

test('a task is started on one replica, followed on a second and cancelled on a third', async () => {
  const task = await a.send(PLAY);
  const [first, second] = await Promise.all([
    b.stream('SubscribeToTask', { id: task.id }),
    a.stream('SubscribeToTask', { id: task.id }),
  ]);
  expect((await c.result('CancelTask', { id: task.id })).status.state).toBe(CANCELED);

  const frames = await all(first);
  expect([statusOf(frames[0]).state, statusOf(frames.at(-1)).state]).toEqual([PAUSED, CANCELED]);
  expect(await all(second)).toEqual(frames);
  expect((await harness.arena.watch(task.id)).at(-1)?.data).toMatchObject({ status: 'cancelled' });
});

test('a cancel on another replica stops the work, ends its stream, and is final', async () => {
  let late: Promise<unknown> = Promise.resolve();
  const context = misbehave(async (task) => {
    await task.nextMessage();
    await task.report({ state: 'canceled' });
    late = task.report({ state: 'completed', artifacts: [{ id: 'late', parts: [] }] }).catch(() => 'refused');
    await late;
  });
  const frames = await a.stream('SendStreamingMessage', { message: messageOf('Hello', context) });
  const { id } = (await frames.next()).value.result.task;
  const canceled = await b.result('CancelTask', { id });
  expect((await all(frames)).map((frame) => statusOf(frame).state)).toEqual([CANCELED]);
  expect(await late).toBe('refused');
  expect(await c.result('CancelTask', { id })).toEqual(canceled);
  expect((await c.call('SendMessage', { message: messageOf('Again', { taskId: id }) })).error.code).toBe(
    -32004,
  );
  expect((await c.call('SubscribeToTask', { id })).error.code).toBe(-32004);
});

test('a dropped stream leaves the task alone: what it missed is in the next snapshot, and that stream ends', async () => {
  const dropping = new AbortController();
  const dropped = await a.stream('SendStreamingMessage', { message: messageOf(PLAY) }, dropping.signal);
  const task = (await dropped.next()).value.result.task;
  dropping.abort();
  await expect.poll(() => stateOf(task.id)).toBe(PAUSED);
  await move(c, task, 3);

  const frames = await b.stream('SubscribeToTask', { id: task.id });
  expect(plyOf((await frames.next()).value.result.task)).toBe(2);
  await a.result('CancelTask', { id: task.id });
  expect(statusOf((await all(frames)).at(-1)).state).toBe(CANCELED);
});

test('a subscriber is let go at each pause, and the question is in the status, not in an artifact', async () => {
  const task = await a.send(PLAY);
  expect(task.artifacts).toBeUndefined();
  expect(task.status.message.parts[0].text).toContain('column');
  const [frames, oldFrames] = await Promise.all([
    b.stream('SubscribeToTask', { id: task.id }),
    c.old.stream('tasks/resubscribe', { id: task.id }),
  ]);
  await oldFrames.next();
  const next = await move(c, task, 3);
  expect(statusOf((await all(frames)).at(-1))).toEqual(next.status);
  const finals = (await all(oldFrames)).map(({ result }) => result.final);
  expect(finals.indexOf(true)).toBe(finals.length - 1);
});

test('a retry has one effect on any replica, and the same messageId with other content is a new message', async () => {
  const message = messageOf(PLAY);
  const reordered = { ...message, parts: [{ data: { opponent: 'random', skill: 'play' } }] };
  const [task, ...retries] = await Promise.all([
    a.send(PLAY, message),
    b.send(PLAY, message),
    c.send(PLAY, reordered),
  ]);
  expect(retries).toEqual([task, task]);

  const { messageId } = message;
  const moves = await Promise.all([a, b, c].map((rpc) => move(rpc, task, 3, { messageId })));
  expect([...moves, await move(a, task, 3, { messageId })].map(plyOf)).toEqual([2, 2, 2, 2]);
  expect(plyOf(await move(b, task, 4, { messageId }))).toBe(4);

  const { key } = await harness.mintKey();
  expect((await a.as(key).send(PLAY, message)).id).not.toBe(task.id);
});

test('simultaneous messages to one task are handled one at a time, and each sender gets its own answer', async () => {
  const context = misbehave(async (task) => {
    await task.report({ state: 'input-required' });
    for (let handled = await task.nextMessage(); handled; handled = await task.nextMessage()) {
      await task.report({ state: 'input-required', parts: handled.parts, handled });
    }
  });
  const { id } = await a.send('Echo', context);
  const words = ['one', 'two', 'three', 'four', 'five', 'six'];
  const answers = await Promise.all(words.map((word, at) => [a, b, c][at % 3]!.send(word, { taskId: id })));
  expect(answers.map(({ status }) => status.message.parts[0].text)).toEqual(words);
});

test('of two moves for one ply, one is played', async () => {
  const task = await a.send(PLAY);
  await Promise.all([b, c].map((rpc, column) => rpc.send({ column, ply: 0 }, { taskId: task.id })));
  await expect.poll(async () => plyOf(await a.result('GetTask', { id: task.id }))).toBe(2);
});

test('a whole number that arrives as 3.0 is a column', async () => {
  const task = await a.send(PLAY);
  const request = JSON.stringify(
    requestOf('SendMessage', { message: messageOf({ column: 3 }, { taskId: task.id }) }),
  );
  const { result }: Json = await (await b.post(request.replace('"column":3', '"column":3.0'))).json();
  expect(plyOf(result.task)).toBe(2);
});

test("a context is kept from turn to turn, and one that disagrees with a task's is refused", async () => {
  const first = await a.send('Hello');
  const second = await b.send('Again', { contextId: first.contextId });
  expect([second.contextId, second.id === first.id]).toEqual([first.contextId, false]);
  const task = await c.send(PLAY, { contextId: 'my own' });
  expect((await move(a, task, 3)).contextId).toBe('my own');
  const message = messageOf({ column: 3 }, { taskId: task.id, contextId: 'another' });
  expect((await a.call('SendMessage', { message })).error).toMatchObject({
    code: -32602,
    message: expect.stringContaining('my own'),
  });
});

test('the tasks of a replica that is killed go on elsewhere, the working and the paused', async () => {
  const env = { ...harness.env, AGORA_A2A_LEASE_MS: '1500' };
  const doomed = execa(process.execPath, [CLI_ENTRY, 'serve', 'a2a-gateway'], {
    env,
    extendEnv: false,
    reject: false,
  });
  onTestFinished(() => void doomed.kill('SIGKILL'));
  const rpc = await harness.findNewReplica();
  const [match, listening] = await Promise.all([rpc.send(PLAY), rpc.send(LISTEN, {}, AT_ONCE)]);
  await move(rpc, match, 3);
  const frames = await b.stream('SubscribeToTask', { id: listening.id });
  doomed.kill('SIGKILL');
  await doomed;

  const [moved] = await Promise.all([move(a, match, 3), c.result('CancelTask', { id: listening.id })]);
  expect(plyOf(moved)).toBe(4);
  expect(statusOf((await all(frames)).at(-1)).state).toBe(CANCELED);
});

test('a replica that stops hands its tasks over, and ends its streams with an error, not as if they had finished', async () => {
  const replica = await harness.addReplica({ AGORA_A2A_LEASE_MS: '600000' });
  const task = await replica.rpc.send(PLAY);
  const frames = await replica.rpc.stream('SubscribeToTask', { id: task.id });
  await replica.stop();
  expect((await all(frames)).at(-1).error).toMatchObject({
    code: -31503,
    message: expect.stringContaining(task.id),
  });
  expect(plyOf(await move(a, task, 3))).toBe(2);
});

test('a replica that has lost its lease writes nothing, and a repeated write counts once', async () => {
  const runs: SkillTask[] = [];
  const context = misbehave(async (task) => {
    runs.push(task);
    await task.report({ state: 'input-required', memory: runs.length });
    await task.nextMessage();
  });
  const { id } = await a.send('Hello', context);
  const db = await store.open();
  await db
    .updateTable('tasks')
    .set({ epoch: 10, lease_until: new Date(0) })
    .where('id', '=', id)
    .execute();
  await expect(runs[0]!.report({ state: 'completed' })).rejects.toThrow();
  expect([runs[0]!.lost.aborted, await renewLeases(db, [{ id, epoch: 1 }], 1000)]).toEqual([true, []]);
  await expect.poll(() => runs.map(({ memory }) => memory)).toEqual([null, 1]);

  await expect
    .poll(() => db.selectFrom('tasks').select('memory').where('id', '=', id).execute())
    .toEqual([{ memory: 2 }]);
  const reportId = randomUUID();
  const write = () =>
    store.transact((tx) => writeReport(tx, { id, epoch: 11 }, reportId, { state: 'working' }));
  expect((await write())!.last_seq).toBe((await write())!.last_seq);
});

test("a skill that throws is run again from its memory, and the exception's text reaches nobody", async () => {
  const memories: unknown[] = [];
  const context = misbehave(async (task) => {
    await task.report({ memory: memories.push(task.memory) });
    throw new Error('password=hunter2');
  });
  const task = await a.send('Hello', context);
  expect([task.status.state, memories]).toEqual(['TASK_STATE_FAILED', [null, 1, 2]]);
  expect(JSON.stringify(task)).not.toContain('hunter2');
});

test('a quiet stream has heartbeats, also through the gateway, and ends when its key is revoked', async () => {
  const { id, key } = await harness.mintKey();
  const response = await harness.rpc
    .as(key)
    .post(requestOf('SendStreamingMessage', { message: messageOf(LISTEN) }));
  let text = '';
  for await (const chunk of response.body!.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text.includes(': heartbeat'))
      await fetch(`${harness.url}/api/keys/${id}`, { method: 'DELETE', headers: harness.rpc.headers });
  }
  expect(text).toMatch(/: heartbeat.*event: error\ndata: .*-31401/s);
});

test('a caller has only so many tasks open', async () => {
  const replica = await harness.addReplica({ AGORA_A2A_MAX_OPEN_TASKS: '2' });
  onTestFinished(replica.stop);
  const rpc = replica.rpc.as((await harness.mintKey()).key);
  const send = () =>
    rpc.post(requestOf('SendMessage', { message: messageOf(LISTEN), configuration: AT_ONCE }));
  const responses = await Promise.all([send(), send(), send()]);
  expect(responses.map(({ status }) => status).sort()).toEqual([200, 200, 429]);
  await rpc.result('CancelTask', { id: (await rpc.result('ListTasks', {})).tasks[0].id });
  expect((await send()).status).toBe(200);
});

test('a caller has only so many requests open, and one that it leaves frees a place', async () => {
  const replica = await harness.addReplica({ AGORA_A2A_MAX_OPEN_REQUESTS: '1' });
  onTestFinished(replica.stop);
  const rpc = replica.rpc.as((await harness.mintKey({ rate_per_minute: 10_000 })).key);
  const leaving = new AbortController();
  const stream = await rpc.stream('SendStreamingMessage', { message: messageOf(LISTEN) }, leaving.signal);
  await stream.next();
  const refused = await rpc.post(requestOf('ListTasks', {}));
  expect([refused.status, refused.headers.get('retry-after'), await refused.json()]).toMatchObject([
    429,
    '1',
    { error: { code: -31429, message: expect.stringContaining('AGORA_A2A_MAX_OPEN_REQUESTS') } },
  ]);
  expect(await replica.rpc.result('ListTasks', {})).toHaveProperty('totalSize');
  leaving.abort();
  await expect.poll(() => rpc.call('ListTasks', {})).toHaveProperty('result');
});

test('a caller and a replica hold only so many sockets, and the least recently used makes way', async () => {
  const replica = await harness.addReplica({ AGORA_A2A_MAX_SOCKETS: '6' });
  onTestFinished(replica.stop);
  const speak = async (names: string[]) => {
    const rpc = replica.rpc.as((await harness.mintKey()).key);
    for (const name of names) await rpc.send({ skill: 'say', text: 'Hello', name: `Cap ${name}` });
  };
  const online = async () =>
    (await harness.arena.json<Json>('/api/rooms/town-square')).agents
      .flatMap(({ name }: Json) => /^Cap (.)$/.exec(name)?.[1] ?? [])
      .sort()
      .join('');
  await speak([...'abcdef']);
  await expect.poll(online).toBe('bcdef');
  await speak([...'xy']);
  await expect.poll(online).toBe('cdefxy');
});

test('a task holds only so many messages, updates and bytes', async () => {
  const text = (length: number) => [{ kind: 'text' as const, text: 'x'.repeat(length) }];
  const context = misbehave(async (task) => {
    await task.report({ artifacts: [{ id: 'a', parts: text(1) }] });
    const artifacts = [
      { id: 'a', parts: text(2) },
      { id: 'huge', parts: text(17_000_000) },
    ];
    await task.report({ state: 'input-required', parts: text(300_000), artifacts });
    await task.nextMessage();
  });
  const task = await a.send('Hello', context);
  const texts = [...task.artifacts, task.status.message].map(({ parts }) => parts[0].text);
  expect(texts).toEqual(['xx', expect.stringContaining('left out'), expect.stringContaining('left out')]);

  const db = await store.open();
  const filler = { task_id: task.id, kind: 'message' as const, handled_seq: 1, bytes: 2, body: '{}' };
  const fillers = Array.from({ length: MAX_MESSAGES_PER_TASK }, (_, at) => ({
    ...filler,
    seq: -at,
    key: randomUUID(),
  }));
  await db.insertInto('task_events').values(fillers).execute();
  await db
    .updateTable('tasks')
    .set({ last_seq: MAX_KEPT_STATUSES + 100 })
    .where('id', '=', task.id)
    .execute();
  expect((await a.call('SendMessage', { message: messageOf('More', { taskId: task.id }) })).error.code).toBe(
    -32004,
  );
  expect((await a.result('CancelTask', { id: task.id })).history).toHaveLength(200);
  const statuses = db
    .selectFrom('task_events')
    .select('key')
    .where('task_id', '=', task.id)
    .where('kind', '=', 'status');
  expect(await statuses.execute()).toEqual([{ key: 'canceled' }]);
});

test('finished tasks are purged by number and by age, and unfinished ones never', async () => {
  const rpc = a.as((await harness.mintKey()).key);
  const listed = async () => (await rpc.result('ListTasks', {})).tasks.map(({ id }: Json) => id);
  const open = await rpc.send(PLAY);
  await rpc.send('/help');
  const newest = await rpc.send('/explore');
  expect(newest.status.state).toBe(COMPLETED);
  await purgeTasks(await store.open(), new Date(0), 1);
  expect(await listed()).toEqual([newest.id, open.id]);
  await purgeTasks(await store.open(), new Date(Date.now() + 1000));
  expect(await listed()).toEqual([open.id]);
});

test('a replica without Postgres says so, and names no address', async () => {
  const AGORA_A2A_DATABASE_URL = `postgres://agora@127.0.0.1:${await pickPort()}/none`;
  await runForTest(a2aGateway, { ...harness.env, AGORA_A2A_DATABASE_URL });
  const response = await (await harness.findNewReplica()).post(
    requestOf('SendMessage', { message: messageOf('Hi') }),
  );
  expect([response.status, ((await response.json()) as Json).error.message]).toEqual([
    503,
    'The a2a-gateway service cannot use Postgres. Try again shortly.',
  ]);
});

test('a match goes on after NATS was killed and Postgres dropped every connection', async () => {
  const task = await a.send(PLAY);
  await harness.nats.kill();
  const refused = await a.post(requestOf('GetTask', { id: task.id }));
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '1']);
  await sql`select pg_terminate_backend(pid) from pg_stat_activity
    where datname = current_database() and pid <> pg_backend_pid()`.execute(await store.open());
  await harness.nats.restart();
  const messageId = randomUUID();
  await expect.poll(async () => plyOf(await move(b, task, 3, { messageId }))).toBe(2);
});
