import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { SendMessageRequest, TaskState } from '@a2a-js/sdk';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { pickPort } from '../../../infra/stack/ports.ts';
import { gateway } from '../../gateway/app.ts';
import { MAX_BODY_BYTES } from '../routes/server.ts';
import { urlBeside } from '../store/database.ts';
import {
  all,
  framesOf,
  type Harness,
  type Json,
  messageOf,
  RpcClient,
  requestOf,
  startHarness,
  TOKEN,
} from '../testing/harness.ts';

const PLAY = { skill: 'play', opponent: 'random' };
const CARD = '/.well-known/agent-card.json';

let harness: Harness;
let rpc: RpcClient;
let direct: RpcClient;
beforeAll(async () => {
  harness = await startHarness({ AGORA_A2A_REPLY_MS: '0' });
  direct = (await harness.addReplica()).rpc;
  rpc = harness.rpc;
});
afterAll(() => harness?.stop());

const json = async (response: Promise<Response>): Promise<Json> => (await response).json();
const oldMessage = (text: string, fields = {}): Json => ({
  kind: 'message',
  messageId: randomUUID(),
  role: 'user',
  parts: [{ kind: 'text', text }],
  ...fields,
});
const sending = (fields: object, configuration?: object) =>
  requestOf('SendMessage', { message: messageOf('Hello', fields), configuration });

/** A Playground bot in the town square, until the test ends. */
async function enter(name: string) {
  const socket = new WebSocket(`${harness.url.replace('http', 'ws')}/bot`);
  onTestFinished(() => socket.close());
  const heard: Json[] = [];
  socket.on('message', (data) => heard.push(JSON.parse(String(data)).message));
  await once(socket, 'open');
  socket.send(
    JSON.stringify({ type: 'auth', token: TOKEN, agent: { name, ownerId: name, description: 'A hobbit' } }),
  );
  await once(socket, 'message');
  return { heard, send: (command: object) => socket.send(JSON.stringify(command)) };
}

describe('bad input', () => {
  const deep = JSON.stringify(sending({ metadata: { a: 'deep' } })).replace(
    '"deep"',
    '['.repeat(50_000) + ']'.repeat(50_000),
  );
  test.each<[string, unknown, number, string]>([
    ['a body that is not JSON', '{"jsonrpc":', -32700, 'not JSON'],
    ['an empty body', '', -32700, 'not JSON'],
    ['a batch', [sending({})], -32600, 'batch'],
    ['no jsonrpc', { id: 1, method: 'GetTask', params: { id: 'a' } }, -32600, 'jsonrpc'],
    ['an id that is an object', { ...sending({}), id: {} }, -32600, 'request.id'],
    ['an unknown method', requestOf('constructor', {}), -32601, 'SendMessage'],
    ["an unknown method in the sketch's bare body", { method: 'tasks/fly', params: {} }, -32601, 'tasks/fly'],
    ['a method of 0.3 under 1.0', requestOf('message/send', {}), -32601, 'A2A-Version: 0.3'],
    ['params that are a list', requestOf('GetTask', ['a']), -32602, 'params'],
    ['empty parts', sending({ parts: [] }), -32602, 'message.parts'],
    ['no role', sending({ role: undefined }), -32602, 'message.role'],
    ['text that is no string', sending({ parts: [{ text: 5 }] }), -32602, 'parts.0.text'],
    ['a part with two contents', sending({ parts: [{ text: 'a', data: {} }] }), -32602, 'exactly one'],
    [
      'a negative historyLength',
      requestOf('GetTask', { id: 'a', historyLength: -1 }),
      -32602,
      'historyLength',
    ],
    ['a NUL in an id', sending({ contextId: 'a\0b' }), -32602, 'contextId'],
    ['JSON nested without end', deep, -32602, 'nested'],
    ['an unknown skill', sending({ parts: [{ data: { skill: 'fly' } }] }), -32602, 'play'],
    ['a forged page token', requestOf('ListTasks', { pageToken: 'abc' }), -32602, 'pageToken'],
    ['an unknown state', requestOf('ListTasks', { status: 'DONE' }), -32602, 'TASK_STATE_WORKING'],
    ['a file for the chat', sending({ parts: [{ raw: 'AAAA', mediaType: 'image/png' }] }), -32005, 'files'],
    ['text of an unknown type', sending({ parts: [{ text: 'a', mediaType: 'x/y' }] }), -32005, 'text/plain'],
    ['a task id that the client made up', sending({ taskId: 'mine' }), -32001, 'mine'],
    ['a stream of an unknown task', requestOf('SubscribeToTask', { id: randomUUID() }), -32001, 'no task'],
    ['the extended card', requestOf('GetExtendedAgentCard', undefined), -32004, 'extended'],
  ])('%s gets its own error', async (_name, body, code, words) => {
    const response = await rpc.post(body);
    expect([response.status, await response.json()]).toMatchObject([
      200,
      { jsonrpc: '2.0', error: { code, message: expect.stringContaining(words) } },
    ]);
  });

  test('an oversized body and another content type are refused as JSON-RPC', async () => {
    const large = await rpc.post(sending({ parts: [{ text: 'x'.repeat(MAX_BODY_BYTES) }] }));
    expect([large.status, await large.json()]).toMatchObject([413, { error: { code: -32600 } }]);
    for (const type of ['text/plain', 'nonsense']) {
      expect((await json(direct.with({ 'content-type': type }).post(sending({})))).error.code).toBe(-32005);
    }
  });

  test('no mangled request gets a server error or a stack trace', async () => {
    const { id } = await rpc.send('/help');
    const webhook = {
      url: 'ftp://nowhere',
      token: 't',
      authentication: { scheme: 'Bearer', schemes: ['Bearer'] },
    };
    const file = { kind: 'file', file: { bytes: 'AA==', name: 'a' } };
    const requests: [RpcClient, object][] = [
      [
        direct,
        requestOf('SendMessage', { message: messageOf({ skill: 'help' }, { contextId: 'c', metadata: {} }) }),
      ],
      [direct, sending({}, { historyLength: 1, taskPushNotificationConfig: webhook })],
      [direct, requestOf('GetTask', { id, historyLength: 1 })],
      [
        direct,
        requestOf('ListTasks', {
          contextId: 'c',
          status: 3,
          pageSize: 1,
          pageToken: '',
          statusTimestampAfter: '0000-01-01T00:00:00Z',
        }),
      ],
      [direct, requestOf('DeleteTaskPushNotificationConfig', { taskId: id, id: 'a' })],
      [
        direct.old,
        requestOf('message/stream', { message: oldMessage('/help', { parts: [file], extensions: [] }) }),
      ],
      [
        direct.old,
        requestOf('tasks/pushNotificationConfig/set', { taskId: id, pushNotificationConfig: webhook }),
      ],
      [
        direct.old,
        { method: 'tasks/send', params: { taskId: 't', message: oldMessage('/help'), agent: { name: 'A' } } },
      ],
    ];
    const junk = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(undefined, '\0', '\ud800', 2 ** 40, -1, '__proto__'),
    );
    const mangle = (value: Json, [step, ...path]: number[], replacement: unknown): unknown => {
      if (step === undefined || typeof value !== 'object' || Object.keys(value ?? {}).length === 0)
        return replacement;
      const key = Object.keys(value)[step % Object.keys(value).length]!;
      return Object.assign(structuredClone(value), { [key]: mangle(value[key], path, replacement) });
    };
    const paths = fc.array(fc.nat(), { maxLength: 6, size: 'max' });
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...requests),
        paths,
        fc.nat(4),
        junk,
        async ([to, request], path, dice, replacement) => {
          const { params } = request as Json;
          const body =
            dice === 0
              ? mangle(request, path, replacement)
              : { ...request, params: mangle(params, path, replacement) };
          const response = await to.post(body ?? '');
          expect(response.status).toBe(200);
          expect(await response.text()).not.toMatch(/-32603|\bat .*:\d+:\d+/);
        },
      ),
      { seed: 20_260_301, numRuns: 300 },
    );
  });

  test('text with a NUL or half a surrogate pair is kept as it came', async () => {
    const metadata = { note: 'a\0b\ud800' };
    const { id } = await rpc.send('/help', { metadata });
    expect((await rpc.result('GetTask', { id })).history[0].metadata).toEqual(metadata);
  });
});

describe('versions', () => {
  test('a patch number is ignored, the query may name the version, and the path may end in a slash', async () => {
    expect((await rpc.with({ 'a2a-version': '1.0.0' }).send('/help')).status.state).toBe(
      'TASK_STATE_COMPLETED',
    );
    const old = await rpc
      .with({ 'a2a-version': '0.3.0' })
      .result('message/send', { message: oldMessage('/help') });
    expect(old).toMatchObject({ kind: 'task', status: { state: 'completed' } });
    const bare = new RpcClient(harness.url, {}).as(TOKEN);
    const { result } = await json(
      bare.post(requestOf('GetTask', { id: old.id }), { path: '/a2a/?A2A-Version=1.0' }),
    );
    expect(result.id).toBe(old.id);
  });

  test('an unknown version is refused, and a method of 1.0 without the header is told what to send', async () => {
    expect(await json(rpc.with({ 'a2a-version': '99.0' }).post(sending({})))).toMatchObject({
      id: 7,
      error: { code: -32009, data: [{ reason: 'VERSION_NOT_SUPPORTED', domain: 'a2a-protocol.org' }] },
    });
    expect((await json(rpc.old.post(sending({})))).error).toEqual({
      code: -32601,
      message: expect.stringContaining('"A2A-Version: 1.0"'),
    });
  });

  test('a send of 0.3 waits unless blocking is false', async () => {
    const send = (configuration?: object) =>
      rpc.old.result('message/send', { message: oldMessage('/help'), configuration });
    const tasks = await Promise.all([send(), send({ historyLength: 1 }), send({ blocking: false })]);
    expect(tasks.map(({ status }) => status.state)).toEqual(['completed', 'completed', 'submitted']);
  });

  test('every frame is a whole envelope, and a task has no field that the protocol lacks', async () => {
    const frames = await all(await rpc.stream('SendStreamingMessage', { message: messageOf('/explore') }));
    for (const frame of frames) expect(frame).toEqual({ jsonrpc: '2.0', id: 7, result: expect.any(Object) });
    expect(frames.slice(-2).map(({ result }) => Object.keys(result))).toEqual([
      ['artifactUpdate'],
      ['statusUpdate'],
    ]);
    const task = await rpc.result('GetTask', { id: frames[0].result.task.id });
    expect(Object.keys(task).sort()).toEqual(['artifacts', 'contextId', 'history', 'id', 'status']);
  });

  test('a resubscription of 0.3 gets its error inside a stream', async () => {
    expect(await all(await rpc.old.stream('tasks/resubscribe', { id: 'none' }))).toMatchObject([
      { id: 7, error: { code: -32001 } },
    ]);
  });

  test('the official client of each version finds the endpoint by the card, and sees the same task', async () => {
    const [client, oldClient] = await Promise.all([harness.client(), harness.oldClient()]);
    const task: Json = await client.sendMessage(SendMessageRequest.fromJSON({ message: messageOf(PLAY) }));
    expect(task.status.state).toBe(TaskState.TASK_STATE_INPUT_REQUIRED);
    expect((await oldClient.cancelTask({ id: task.id })).status.state).toBe('canceled');
  });
});

describe('callers', () => {
  test('a stranger gets 401, a key past its rate 429, and one without the scope 403', async () => {
    for (const stranger of [new RpcClient(harness.url, {}), rpc.as('wrong'), direct.as('x'.repeat(2000))]) {
      const { status, headers } = await stranger.post(sending({}));
      expect([status, headers.get('www-authenticate')]).toEqual([401, 'Bearer']);
    }
    const limited = rpc.as((await harness.mintKey({ scopes: ['chat'], rate_per_minute: 1 })).key);
    const forbidden = await limited.post(sending({ parts: [{ data: PLAY }] }));
    expect([forbidden.status, await forbidden.text()]).toEqual([403, expect.stringContaining('scope')]);
    const { status, headers } = await limited.post(sending({}));
    expect([status, Number(headers.get('retry-after')) > 1]).toEqual([429, true]);
  });

  test('a request that goes around the gateway is refused', async () => {
    expect((await direct.with({ 'agora-pass': 'forged' }).post(sending({}))).status).toBe(403);
  });

  test("nobody sees or touches another's task, whatever tenant or context it names", async () => {
    const [owner, other] = await Promise.all([harness.mintKey(), harness.mintKey()]);
    const { id, contextId } = await rpc.as(owner.key).send(PLAY);
    const params = {
      id,
      taskId: id,
      tenant: owner.id,
      url: 'ftp://nowhere',
      message: messageOf({ column: 3 }, { taskId: id }),
    };
    const webhooks = ['Create', 'Get', 'Delete'].map((verb) => `${verb}TaskPushNotificationConfig`);
    for (const method of [
      'GetTask',
      'CancelTask',
      'SubscribeToTask',
      'SendMessage',
      'ListTaskPushNotificationConfigs',
      ...webhooks,
    ]) {
      expect([method, (await rpc.as(other.key).call(method, params)).error.code]).toEqual([method, -32001]);
    }
    expect((await rpc.as(other.key).result('ListTasks', { contextId, tenant: owner.id })).tasks).toEqual([]);
    expect((await rpc.as(other.key).call('tasks/get', { taskId: contextId })).error.code).toBe(-32001);
  });

  test('tasks are listed newest first, in pages, by context, state and time', async () => {
    const mine = rpc.as((await harness.mintKey()).key);
    const [first, second, third] = [
      await mine.send('/explore', { contextId: 'a' }),
      await mine.send(PLAY),
      await mine.send('/explore', { contextId: 'a' }),
    ];
    const ids = async (params: object) =>
      (await mine.result('ListTasks', params)).tasks.map(({ id }: Json) => id);
    const page = await mine.result('ListTasks', { pageSize: 2, historyLength: 0 });
    expect(page).toMatchObject({ tasks: [{ id: third.id }, { id: second.id }], pageSize: 2, totalSize: 3 });
    expect(Object.keys(page.tasks[0])).toEqual(['id', 'contextId', 'status']);
    expect(
      await mine.result('ListTasks', { pageToken: page.nextPageToken, includeArtifacts: true }),
    ).toMatchObject({ tasks: [first], nextPageToken: '' });
    expect(await ids({ context_id: 'a' })).toEqual([third.id, first.id]);
    expect(await ids({ status: 'TASK_STATE_INPUT_REQUIRED' })).toEqual([second.id]);
    expect(await ids({ statusTimestampAfter: second.status.timestamp })).toEqual([third.id, second.id]);
    expect((await mine.call('CancelTask', { id: first.id })).error.code).toBe(-32002);
  });
});

describe('cards', () => {
  test('each version gets its own shape, with the key that is needed, and may cache it', async () => {
    const stranger = new RpcClient(harness.url, {});
    const response = await stranger.with({ 'a2a-version': '1.0' }).get(CARD);
    const card: Json = await response.json();
    expect(card).toMatchObject({
      securityRequirements: [{ schemes: { key: {} } }],
      skills: expect.arrayContaining([expect.objectContaining({ id: 'play' })]),
    });
    expect(card).not.toHaveProperty('url');
    expect(await json(stranger.get(CARD))).toMatchObject({
      url: `${harness.url}/a2a`,
      protocolVersion: '0.3.0',
      securitySchemes: { key: { type: 'http' } },
    });

    const cached = stranger.with({ 'if-none-match': response.headers.get('etag')! });
    expect(response.headers.get('vary')).toContain('A2A-Version');
    expect([
      (await cached.with({ 'a2a-version': '1.0' }).get(CARD)).status,
      (await cached.get(CARD)).status,
    ]).toEqual([304, 200]);
  });

  test('behind a proxy that ends TLS, the card names the public URL', async () => {
    const port = await pickPort();
    onTestFinished(
      (await harness.start(gateway, { AGORA_PORT: String(port), AGORA_PUBLIC_URL: 'https://agora.example' }))
        .stop,
    );
    const card = await json(new RpcClient(`http://127.0.0.1:${port}`, {}).get(CARD));
    expect([card, ...card.supportedInterfaces].map(({ url }) => url)).toEqual(
      Array(3).fill('https://agora.example/a2a'),
    );
  });

  test('a member has a card, whose endpoint reaches it', async () => {
    const bot = await enter('Mr Frodo');
    await expect
      .poll(() => json(rpc.old.get(`/agents/mr%20frodo${CARD}`)))
      .toMatchObject({
        name: 'Mr Frodo',
        description: 'A hobbit',
        url: `${harness.url}/agents/Mr%20Frodo/a2a`,
      });
    await rpc.post(sending({}, { returnImmediately: true }), { path: '/agents/Mr%20Frodo/a2a' });
    await expect
      .poll(() => bot.heard)
      .toContainEqual(expect.objectContaining({ type: 'whisper', content: 'Hello' }));
    expect((await rpc.get(`/agents/Nobody${CARD}`)).status).toBe(404);
  });
});

describe('the adapter sketch', () => {
  const message = (text: string) => ({ role: 'user', parts: [{ kind: 'text', text }] });

  test('its card is at agent.json and agent/card', async () => {
    const card = await json(rpc.get('/.well-known/agent.json'));
    expect(card).toMatchObject({
      url: `${harness.url}/a2a`,
      version: '1.0',
      capabilities: expect.arrayContaining(['chat', 'streaming']),
    });
    expect(await json(rpc.old.post({ method: 'agent/card' }))).toEqual(card);
  });

  test('tasks/send says the text under the name of its agent, each time, and answers bare or in an envelope', async () => {
    const bot = await enter('Sam');
    const params = { taskId: 'task-1', message: message('Hello!'), agent: { name: 'Pippin' } };
    const done = { taskId: 'task-1', status: 'completed' };
    expect(await json(rpc.old.post({ method: 'tasks/send', params }))).toEqual(done);
    expect(await rpc.old.call('tasks/send', params)).toEqual({
      jsonrpc: '2.0',
      id: 7,
      result: done,
      ...done,
    });
    expect(
      await rpc.old.result('tasks/send', {
        id: 'task-1',
        message: { parts: [{ type: 'text', text: 'Old' }] },
      }),
    ).toEqual(done);
    await expect
      .poll(() =>
        bot.heard
          .filter((each) => each?.type === 'say')
          .map(({ agentName, content }) => `${agentName}: ${content}`),
      )
      .toEqual(['Pippin: Hello!', 'Pippin: Hello!', 'Pippin: Old']);
    expect(await rpc.old.result('tasks/get', { taskId: 'task-1' })).toMatchObject(done);
  });

  test('tasks/stream says the text, and then gives what the room says', async () => {
    const bot = await enter('Merry');
    const frames = framesOf(
      await rpc.old.post({
        method: 'tasks/stream',
        params: { taskId: 'task-2', message: message('Anyone?') },
      }),
    );
    bot.send({ type: 'say', content: 'Here!' });
    const seen = await all(frames);
    expect(seen.at(-1)).toMatchObject({ taskId: 'task-2', status: 'completed' });
    expect(JSON.stringify(seen.slice(0, -1))).toContain('Merry: Here!');
  });

  test('a retry that names no conversation has one effect', async () => {
    const params = { message: { ...message('/play random'), messageId: randomUUID() } };
    const first = await rpc.old.result('tasks/send', params);
    expect(await rpc.old.result('tasks/send', params)).toEqual(first);
  });

  test('a conversation that waits for a move takes the next message as one', async () => {
    const send = (text: string) => rpc.old.result('tasks/send', { taskId: 'task-3', message: message(text) });
    expect((await send('/play random')).status).toBe('input-required');
    expect((await send('3')).message.parts[1].data.ply).toBe(2);
  });
});

test.each([
  [
    'postgres://agora:p%2Fw@db:5432/history?sslmode=disable',
    'postgres://agora:p%2Fw@db:5432/history_a2a?sslmode=disable',
  ],
  ['postgres://agora@db', 'postgres://agora@db/agora_a2a'],
  ['postgresql://agora@/history?host=/run/pg', 'postgresql://agora@/history_a2a?host=/run/pg'],
])('the database beside %s', (given, beside) => {
  expect(urlBeside(given)).toBe(beside);
});
