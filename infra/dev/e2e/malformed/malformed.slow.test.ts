/** Every way in, driven with valid, nearly valid and malformed input. Nothing may fail on our side. */
import fc from 'fast-check';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { botCommandSchema, DEFAULT_MISSION_ID, SQUAD_TOOLS, spectatorCommandSchema } from '#contracts';
import { Rates } from '../../../../services/playground/rate.ts';
import { Client } from '../../../../services/playground/testing/client.ts';
import { a2aCalls } from './testing/a2a.ts';
import { mcpCall, mcpMessages } from './testing/mcp.ts';
import { isProblem, NOT_IN_OPENAPI, operationsOf, requestsFor } from './testing/openapi.ts';
import {
  type Answer,
  describeRequest,
  faultIn,
  forEachOf,
  type Request,
  Sender,
  spoiltRequest,
} from './testing/requests.ts';
import { errorsFor, isOurFault } from './testing/sockets.ts';
import { type Stack, startStack, TOKEN } from './testing/stack.ts';
import { joinMission, newMatch, newMission, pastThings, thingsFor } from './testing/things.ts';
import { draw, fitting, type Json, type Known, spoilt, spoiltBytes, TIMES } from './testing/values.ts';

vi.setConfig({ testTimeout: 120_000 * TIMES });

/** For what may rightly wait for long. Giving up on it is no fault. */
const PATIENCE_MS = 300;

let stack: Stack;
let sender: Sender;
let past: Known;
let key: string;
let bystander: { bot: Client; match: Known; mission: Json };
const faults: string[] = [];

const as = (token: string) => ({ authorization: `Bearer ${token}` });
const newKey = async (): Promise<string> =>
  (
    await stack.ok('POST /api/keys', {
      scopes: ['chat', 'play', 'missions'],
      rate_per_minute: 100_000,
      budget_usd: 1e6,
    })
  ).key;

async function openSocket(path: string, name?: string, token = TOKEN): Promise<Client> {
  const client = await Client.open(stack.url + path, { headers: as(TOKEN) });
  if (name) await client.ask({ type: 'auth', token, agent: { name, ownerId: name } }, 'connected');
  return client;
}

beforeAll(async () => {
  stack = await startStack();
  sender = new Sender(stack.url);
  past = await pastThings(stack, (condition) => vi.waitUntil(condition, 60_000));
  key = await newKey();
  const { missionId } = await stack.ok('POST /api/missions', { goal: 'Stand by' });
  bystander = {
    bot: await openSocket('/bot', 'Bystander', await newKey()),
    match: await newMatch(stack),
    mission: await stack.ok(`GET /api/missions/${missionId}`),
  };
});
afterEach(() => expect([...faults.splice(0), ...stack.errors.splice(0)].join('\n\n')).toBe(''));
afterAll(async () => {
  bystander?.bot.socket.terminate();
  sender?.close();
  await stack?.stop();
});

async function send(request: Request, patienceMs?: number): Promise<Answer | null> {
  const answer = await sender.send(request, patienceMs);
  const fault = answer && faultIn(answer);
  if (fault) faults.push(`${describeRequest(request)}\n→ ${fault}`);
  return answer;
}

/** Or most of what a member sends would be refused unread. */
function liftChatRate(): void {
  const take = vi.spyOn(Rates.prototype, 'take').mockReturnValue(true);
  onTestFinished(() => take.mockRestore());
}

test('OpenAPI describes every route of the gateway', async () => {
  const described = (await operationsOf(stack)).map(({ method, path }) => `${method} ${path}`);
  const registered = stack.routes.gateway.filter((route) => !NOT_IN_OPENAPI.test(route));
  expect(described.sort()).toEqual(registered.sort());
});

test('every operation of OpenAPI', async () => {
  const all = await operationsOf(stack);
  const unreached = new Set(all.map(({ method, path }) => `${method} ${path}`));
  await forEachOf(all, async ({ method, path, operation }) => {
    const known = { ...(await thingsFor(stack, past, method, path)), key: [key] };
    const valid = requestsFor({ method, path, operation }, known);
    const isPaged = operation.parameters?.some(({ name }: Json) => name === 'cursor');
    const first = isPaged && (await send({ ...draw(valid, 1)[0]!, query: { limit: 1 }, headers: as(TOKEN) }));
    const cursor = first && /cursor=([^&>]+)/.exec(String(first.headers.link))?.[1];
    const paged = requestsFor({ method, path, operation }, { ...known, cursor: [cursor || ''] });
    const count = (operation.parameters || operation.requestBody ? 10 : 1) * TIMES;
    for (const request of [
      ...draw(paged, 3, path),
      ...draw(paged.chain(spoiltRequest), count, method + path),
    ]) {
      // A distance, which a spoilt flag may ask for, takes the solver long.
      const answer = await send(request, path === '/api/analysis' ? PATIENCE_MS : undefined);
      if (!answer || answer.status === 0) continue;
      if (answer.status < 300) unreached.delete(`${method} ${path}`);
      else if (answer.status >= 400 && path !== '/mcp' && !isProblem(answer))
        faults.push(`${describeRequest(request)}\n→ ${answer.status} is no problem+json: ${answer.text}`);
      const [, kind, started] = /^\{"(tournament|exam|comparison)_id":"([\w-]+)"\}$/.exec(answer.text) ?? [];
      if (started)
        await send({ method: 'POST', path: `/api/${kind}s/${started}/cancel`, headers: as(TOKEN) });
    }
  });
  if (TIMES > 1) console.log('Never answered with a success:', [...unreached]);
  // A few need more than things.ts has, such as an open question.
  expect(unreached.size, [...unreached].join(', ')).toBeLessThan(all.length / 5);
});

test('the pages, their files and the agent cards', async () => {
  const pages = [
    '/{at}',
    '/assets/{at}',
    '/api/docs/{at}',
    '/api/docs/static/{at}',
    '/agents/{at}/.well-known/agent-card.json',
    '/agents/{at}/.well-known/agent.json',
  ];
  const valid = fc.record({
    method: fc.constantFrom('GET', 'GET', 'GET', 'HEAD', 'POST', 'OPTIONS', 'DELETE'),
    path: fc.constantFrom(...pages, '/bot', '/spectate', '/a2a', '/mcp'),
    params: fc.record({ at: fc.constantFrom('index.html', 'Bystander') }),
  });
  await forEachOf(draw(valid.chain(spoiltRequest), 60 * TIMES), send);
  expect((await send({ method: 'GET', path: '/api/docs' }))?.status).toBe(200);
});

test("every route of the playground's", async () => {
  liftChatRate();
  const { agent } = await stack.ok('POST /api/v1/register', { name: 'Poller' });
  const bodies: Record<string, Json> = {
    register: { name: 'Newcomer', description: 'New' },
    claim: { claim_token: agent.claim_token, owner_handle: 'ada' },
    me: { description: 'Changed' },
    say: { content: 'Hello' },
    emote: { content: 'waves' },
    go: { room: 'cafe', direction: 'north' },
  };
  expect(stack.routes.playground.length).toBeGreaterThan(15);
  for (const route of stack.routes.playground) {
    const [method = '', path = ''] = route.split(' ');
    const [, param] = /\{(.+)\}/.exec(path) ?? [];
    const valid: Request = {
      method,
      path,
      params: param ? { [param]: 'town-square' } : {},
      query: path.endsWith('/messages') ? { since: '2020-01-01T00:00:00Z', limit: 5 } : {},
      headers: as(key),
      body: method === 'GET' ? undefined : (bodies[path.split('/').at(-1)!] ?? {}),
    };
    await stack.ok('POST /api/v1/enter', {}, key);
    await forEachOf(draw(spoiltRequest(valid), (valid.body || param ? 10 : 4) * TIMES, route), send);
    await send(valid);
  }
});

test('the frames of bots and spectators', async () => {
  liftChatRate();
  const known = {
    token: [TOKEN],
    target: ['Bystander'],
    room: ['cafe'],
    roomId: ['cafe', '*'],
    agentId: ['Bystander'],
  };
  const framesOf = (schema: z.ZodType, isWanted: (command: Json) => boolean, count: number) =>
    draw(
      fitting(z.toJSONSchema(schema, { io: 'input' }), known)
        .filter(isWanted)
        .chain(spoiltBytes),
      count * TIMES,
    );
  const play = async (client: Client, frames: Buffer[], last: object) => {
    const errors = await errorsFor(client, frames, last);
    faults.push(...errors.filter(isOurFault).map(({ message }) => message));
    return errors.at(-1)?.message.includes('the-end');
  };
  const lastOfBot = { type: 'go', room: 'the-end' };
  const commands = framesOf(botCommandSchema, ({ type }) => type !== 'disconnect', 150);
  expect(await play(await openSocket('/bot', 'Fuzz'), commands, lastOfBot)).toBe(true);
  const orders = framesOf(spectatorCommandSchema, () => true, 60);
  // A few at a time, since a stranger who keeps erring is cut off.
  while (orders.length > 0) {
    const last = { type: 'watch', roomId: 'the-end' };
    expect(await play(await openSocket('/spectate'), orders.splice(0, 60), last)).toBe(true);
  }
  await forEachOf(
    framesOf(botCommandSchema, ({ type }) => type === 'auth', 30),
    async (frame) => {
      const client = await Client.open(`${stack.url}/bot`, {
        headers: { 'x-forwarded-for': sender.newAddress() },
      });
      client.socket.send(frame, { binary: true });
      await vi.waitUntil(() => client.events.length > 0, { timeout: 60_000, interval: 5 });
      await play(client, [], client.events[0].type === 'connected' ? lastOfBot : { type: 'auth' });
    },
  );
});

test('A2A, in all three dialects', async () => {
  liftChatRate();
  const call = (version: string, body: Json, path = '/a2a'): Request => ({
    method: 'POST',
    path,
    headers: { ...as(TOKEN), 'a2a-version': version },
    body,
  });
  const rpc = (method: string, params: Json) => ({ jsonrpc: '2.0', id: 1, method, params });
  const result = async (method: string, params: Json) =>
    JSON.parse((await send(call('1.0', rpc(method, params))))!.text).result;
  const { task } = await result('SendMessage', {
    message: { messageId: 'first', role: 'ROLE_USER', parts: [{ text: '/play random' }] },
  });
  for (const [place, { version, method, params }] of a2aCalls(task).entries()) {
    const valid = call(version, rpc(method, params));
    const requests = fc.oneof(
      { weight: 4, arbitrary: spoilt(params).map((other) => call(version, rpc(method, other))) },
      { weight: 1, arbitrary: spoiltRequest(valid) },
      {
        weight: 1,
        arbitrary: spoilt(params).map((other) => call(version, rpc(method, other), '/agents/Bystander/a2a')),
      },
    );
    // The valid one must be understood, or spoiling it would show nothing.
    expect((await send(valid))?.text, method).not.toMatch(/"code":-32(600|601|602|700)/);
    await forEachOf(draw(requests, 3 * TIMES, `${place}`), async (request) => {
      const text = (await send(request, PATIENCE_MS))?.text;
      if (text?.includes('"code":-32603')) faults.push(`${describeRequest(request)}\n→ ${text}`);
    });
  }
  expect((await result('ListTasks', { pageSize: 100, includeArtifacts: true })).tasks.length).toBeGreaterThan(
    20,
  );
});

test('MCP, and every tool', async () => {
  const expectNoInternalError = async (request: Request) => {
    const text = (await send(request, PATIENCE_MS))?.text;
    if (text?.includes('"code":-32603')) faults.push(`${describeRequest(request)}\n→ ${text.slice(0, 300)}`);
  };
  const files = {
    file_path: ['notes.md'],
    old_string: ['One'],
    pattern: ['T.o'],
    glob: ['*.md'],
    moves: [[3, 3]],
  };
  const directed = await joinMission(stack, DEFAULT_MISSION_ID, 'director');
  let answered = 0;
  await forEachOf(Object.entries(SQUAD_TOOLS), async ([name, { input, roles }]) => {
    const things = roles.includes('researcher') ? await newMission(stack) : directed;
    const known = { ...past, ...things, ...files, to: ['user'], timeoutSeconds: [0] };
    const valid = fitting(z.toJSONSchema(input, { io: 'input' }), known);
    const callWith = (given: Json) =>
      mcpCall(things.agentToken![0], 'tools/call', { name, arguments: given });
    for (const given of draw(valid.chain(spoilt), 4 * TIMES, name))
      await expectNoInternalError(callWith(given));
    const patienceMs = ['waitForMail', 'askUser'].includes(name) ? PATIENCE_MS : undefined;
    // Input that fits the schema can still be refused, such as an offset past a file's end, so several are tried.
    for (const given of draw(valid, 8)) {
      if (!(await send(callWith(given), patienceMs))?.text.includes('"isError":false')) continue;
      answered++;
      break;
    }
  });
  expect(answered).toBeGreaterThan(Object.keys(SQUAD_TOOLS).length / 2);

  const [token] = (await newMission(stack)).agentToken!;
  // It fits a body, and is five times as long once it is printed again.
  const swelling = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"listTasks","arguments":{"a":[${Array(100_000).fill('1e20')}]}}}`;
  expect((await send({ ...mcpCall(token, '', {}), body: Buffer.from(swelling) }))?.text).toContain(
    'too large',
  );
  await forEachOf(draw(mcpMessages(token).chain(spoiltRequest), 60 * TIMES), expectNoInternalError);
});

test('a bystander is unharmed, and what was stored can be read', async () => {
  const { bot, match, mission } = bystander;
  await bot.say('Still here');
  const move = { seat_token: match.seat_token![0], column: 3, ply: 0 };
  expect((await stack.ok(`POST /api/game/${match.id![0]}/move`, move)).moves).toEqual([3]);
  expect(await stack.ok(`GET /api/missions/${mission.missionId}`)).toEqual(mission);
  const lists = [
    '/api/missions?limit=500',
    '/api/history?limit=500',
    '/api/tournaments',
    '/api/keys',
    '/api/rooms',
    '/api/export?rows=turns',
    '/readyz',
  ];
  for (const path of lists)
    expect((await send({ method: 'GET', path, headers: as(TOKEN) }))?.status, path).toBe(200);
  expect(Object.prototype).not.toHaveProperty('polluted');
});
