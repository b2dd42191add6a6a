import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { createLogger, type PublicNetwork } from '#kit';
import { a2aGateway, assembleGateway } from '../app.ts';
import { createSkills } from '../skills/index.ts';
import { Store } from '../store/database.ts';
import { MAX_WEBHOOKS_PER_TASK } from '../tasks/webhooks.ts';
import { all, type Harness, type Json, messageOf, type Replica, startHarness } from '../testing/harness.ts';
import { MAX_ATTEMPTS } from './deliver.ts';
import { dueWebhooks } from './outbox.ts';

const PLAY = { skill: 'play', opponent: 'random' };
const PUBLIC = '93.184.216.34';
const HOOK = 'http://hooks.example/in';

let posts: { headers: IncomingHttpHeaders; body: Json; status: number }[];
let answer: () => number;
let addresses: Record<string, string[]>;
let dialled: string[];
const receiver = createServer(async (request, response) => {
  const post = { headers: request.headers, body: JSON.parse(await text(request)), status: answer() };
  posts.push(post);
  response.writeHead(post.status, { location: 'http://inside.example/' }).end();
});

/** No name is looked up, and every connection goes to the receiver on loopback. */
const network: Partial<PublicNetwork> = {
  resolve: async (name) => addresses[name] ?? [],
  async connect(to, _port, signal) {
    dialled.push(...to);
    const socket = connect({ host: '127.0.0.1', port: (receiver.address() as AddressInfo).port, signal });
    await once(socket, 'connect');
    return socket;
  },
};
const service: typeof a2aGateway = {
  ...a2aGateway,
  assemble: (context) => assembleGateway(context, createSkills(context), network),
};

let harness: Harness;
let store: Store;
let replica: Replica;
beforeAll(async () => {
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  harness = await startHarness({ AGORA_WEBHOOK_RETRY_MS: '50', AGORA_WEBHOOK_ALLOW: '10.9.0.0/16' });
  store = new Store(harness.env, createLogger('test', 'silent'));
  replica = await harness.addReplica({}, service);
});
beforeEach(() => {
  [posts, dialled, answer] = [[], [], () => 200];
  addresses = { 'hooks.example': [PUBLIC], 'inside.example': [PUBLIC, '10.0.0.1'] };
});
afterAll(async () => {
  await store?.close();
  await harness?.stop();
  receiver.close().closeAllConnections();
});

const register = (taskId: string, webhook: object) =>
  harness.rpc.call('CreateTaskPushNotificationConfig', { taskId, ...webhook });
const webhooks = async () =>
  (await store.open()).selectFrom('webhooks').selectAll().where('due_at', 'is not', null);
const owed = async (taskId: string) => (await webhooks()).where('task_id', '=', taskId).execute();
const allSent = (taskId: string) => expect.poll(() => owed(taskId)).toEqual([]);

test('a webhook gets what a stream gets, in order and with its credentials, through failures and a restart', async () => {
  answer = () => 500;
  const taskPushNotificationConfig = {
    url: HOOK,
    token: 'mine',
    authentication: { scheme: 'Bearer', credentials: 'secret' },
  };
  const params = { message: messageOf('/explore'), configuration: { taskPushNotificationConfig } };
  const [first, ...updates] = await all(await harness.rpc.stream('SendStreamingMessage', params));
  await expect.poll(() => posts.length).toBeGreaterThan(1);
  await replica.stop();
  await expect
    .poll(async () => dueWebhooks(await store.open()))
    .toMatchObject([
      { depth: expect.toSatisfy((depth) => depth >= updates.length), oldest_age_ms: expect.any(Number) },
    ]);
  let count = 0;
  answer = () => (count++ === 1 ? 503 : 204);
  replica = await harness.addReplica({}, service);
  await allSent(first.result.task.id);

  const taken = posts.filter(({ status }) => status === 204).map(({ body }) => body);
  expect(taken.slice(1)).toEqual(updates.map(({ result }) => result));
  expect(posts[0]?.headers).toMatchObject({
    'content-type': 'application/a2a+json',
    authorization: 'Bearer secret',
    'x-a2a-notification-token': 'mine',
  });
});

test('a webhook of 0.3 is read back without an id, and gets whole tasks', async () => {
  const { id } = await harness.rpc.send(PLAY);
  const { old } = harness.rpc;
  const set = await old.result('tasks/pushNotificationConfig/set', {
    taskId: id,
    pushNotificationConfig: { url: HOOK },
  });
  expect(await old.result('tasks/pushNotificationConfig/get', { id })).toEqual(set);
  expect(await old.result('tasks/pushNotificationConfig/list', { id })).toEqual([set]);
  const task = await old.result('tasks/cancel', { id });
  await allSent(id);
  expect(posts.at(-1)?.body).toEqual(task);
});

test('a retry may add a webhook, which is told once how the task ended', async () => {
  const message = messageOf('/help');
  const { id } = await harness.rpc.send('/help', message);
  for (const _ of [1, 2])
    await harness.rpc.send('/help', message, { taskPushNotificationConfig: { url: HOOK } });
  await allSent(id);
  expect(posts.map(({ body }) => body.statusUpdate.taskId)).toEqual([id]);
});

test('webhooks are listed, replaced and deleted, and a task has only so many', async () => {
  const { id: taskId } = await harness.rpc.send(PLAY);
  for (let at = 0; at < MAX_WEBHOOKS_PER_TASK; at++) await register(taskId, { id: `hook-${at}`, url: HOOK });
  expect((await register(taskId, { url: HOOK })).error.code).toBe(-32602);
  const { result } = await register(taskId, { id: 'hook-0', url: `${HOOK}/2` });
  expect(await harness.rpc.result('GetTaskPushNotificationConfig', { taskId, id: 'hook-0' })).toEqual(result);
  await harness.rpc.result('DeleteTaskPushNotificationConfig', { taskId, id: 'hook-0' });
  expect((await harness.rpc.call('GetTaskPushNotificationConfig', { taskId, id: 'hook-0' })).error.code).toBe(
    -32001,
  );
  expect((await harness.rpc.result('ListTaskPushNotificationConfigs', { taskId })).configs).toHaveLength(
    MAX_WEBHOOKS_PER_TASK - 1,
  );
});

test('private, loopback and link-local webhooks are refused, unless the operator lists them', async () => {
  const { id } = await harness.rpc.send('/help');
  const hosts = ['127.0.0.1', '[::1]', '2130706433', '169.254.0.1', '192.168.0.1', 'inside.example'];
  for (const url of [...hosts.map((host) => `http://${host}/`), 'file:///a', 'nonsense']) {
    expect([url, (await register(id, { url })).error.code]).toEqual([url, -32602]);
  }
  expect((await register(id, { url: HOOK, token: 'a\r\nb: c' })).error.code).toBe(-32602);
  const inline = {
    message: messageOf('Hello', { contextId: 'refused' }),
    configuration: { taskPushNotificationConfig: { url: 'http://127.0.0.1/' } },
  };
  expect((await harness.rpc.call('SendMessage', inline)).error.message).toContain('AGORA_WEBHOOK_ALLOW');
  expect((await harness.rpc.result('ListTasks', { contextId: 'refused' })).tasks).toEqual([]);

  await register(id, { url: 'http://10.9.0.1/' });
  await allSent(id);
  expect([dialled, posts[0]?.body.statusUpdate.status.state]).toEqual([['10.9.0.1'], 'TASK_STATE_COMPLETED']);
});

test('a name that turns private after it was registered is not called', async () => {
  const { id } = await harness.rpc.send(PLAY);
  await register(id, { url: HOOK });
  addresses['hooks.example'] = ['127.0.0.1'];
  await harness.rpc.result('CancelTask', { id });
  await allSent(id);
  expect(dialled).toEqual([]);
});

test('a redirect is not followed, and the retries come to an end', async () => {
  answer = () => 307;
  const { id } = await harness.rpc.send('/help');
  await register(id, { url: HOOK });
  const db = await store.open();
  await expect
    .poll(async () => {
      await db
        .updateTable('webhooks')
        .set({ failures: MAX_ATTEMPTS - 1 })
        .where('task_id', '=', id)
        .execute();
      return owed(id);
    })
    .toEqual([]);
  expect(new Set(posts.map(({ headers }) => headers.host))).toEqual(new Set(['hooks.example']));
});
