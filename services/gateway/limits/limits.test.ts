import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { type KeyCreated, keyRequestSchema } from '#contracts';
import { Arena } from '#harness/arena';
import { setUpNats } from '#harness/bus';
import { runForTest } from '#harness/services';
import { networkOf } from '#kit';
import { pickPort } from '../../../infra/stack/ports.ts';
import { playground } from '../../playground/app.ts';
import { MAX_WRONG_TOKENS } from '../access/guess-limiter.ts';
import { gateway } from '../app.ts';
import { MAX_BODY_BYTES } from '../http/json-body.ts';
import { valueOrThrow } from '../http/problems.ts';
import { KeyStore } from '../keys/store.ts';
import { bearer } from '../testing/squad-services.ts';
import { MAX_HEADER_BYTES } from './request-parsing.ts';

const TOKEN = 'a-long-secret';
const OPERATOR = bearer(TOKEN);
const STREAM = '/api/events?topics=matches';
const from = (address: string) => ({ 'x-forwarded-for': address });

const nats = setUpNats();

/** Behind a trusted proxy, so that a header chooses the client's address. */
async function startGateway(env: Record<string, string> = {}) {
  const port = await pickPort();
  await runForTest(gateway, {
    NATS_URL: nats.serviceUrl,
    AGORA_PORT: String(port),
    AGORA_TOKEN: TOKEN,
    AGORA_PUBLIC_URL: 'https://agora.example',
    AGORA_TRUST_PROXY: 'loopback',
    ...env,
  });
  const arena = new Arena(`http://127.0.0.1:${port}`);
  const dial = async () => {
    const socket = connect(port, '127.0.0.1').on('error', () => {});
    onTestFinished(() => void socket.destroy());
    await once(socket, 'connect');
    return socket;
  };
  /** On a connection of its own, which stays open. Gives the start of the answer. */
  const send = async (text: string) => {
    const socket = await dial();
    socket.write(text);
    return { socket, answer: await heardOn(socket) };
  };
  const get = (path: string, headers: Record<string, string> = {}) => {
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    return send(`GET ${path} HTTP/1.1\r\nHost: localhost\r\n${lines.join('')}\r\n`);
  };
  const status = async (path: string, headers = {}) => (await get(path, headers)).answer.slice(9, 12);
  return { port, arena, dial, send, get, status };
}

const heardOn = async (socket: Socket) => String((await once(socket, 'data'))[0]);

const refusal = (status: number, limit: string, setting?: string) =>
  new RegExp(
    `^HTTP/1.1 ${status} (?=.*application/problem\\+json)${status === 429 || status === 503 ? '(?=.*retry-after: \\d)' : ''}.*"limit":"${limit}"${setting ? `,"setting":"${setting}"` : ''}`,
    'is',
  );

async function startPlayground() {
  const running = await runForTest(playground, { NATS_URL: nats.serviceUrl });
  await expect.poll(running.check).toBeNull();
}

test('large headers, a large body and what is not HTTP are refused at once', async () => {
  const { get, send } = await startGateway();
  expect((await get('/healthz', { pad: 'x'.repeat(MAX_HEADER_BYTES) })).answer).toMatch(
    refusal(431, 'header_size'),
  );
  const head = `POST /api/session HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n`;
  expect((await send(`${head}Content-Length: ${MAX_BODY_BYTES + 1}\r\n\r\n`)).answer).toMatch(
    refusal(413, 'body_size'),
  );
  expect((await send('\x16\x03\x01 hello\r\n\r\n')).answer).toMatch(/^HTTP\/1.1 400 .*problem\+json/s);
});

test('a slow sender is refused, and a silent connection closed', async () => {
  const { send, dial } = await startGateway({ AGORA_RECEIVE_MS: '1000' });
  const head = 'POST /api/session HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n';
  const [slowHead, slowBody] = await Promise.all([
    send(head),
    send(`${head}Content-Length: 9\r\n\r\n{`),
    dial().then((silent) => once(silent.resume(), 'close')),
  ]);
  for (const { answer } of [slowHead, slowBody])
    expect(answer).toMatch(refusal(408, 'receive_time', 'AGORA_RECEIVE_MS'));
});

test('streams fill the gateway only so far, and leave the operator and health checks a way in', async () => {
  const { get, status } = await startGateway({ AGORA_MAX_CONNECTIONS: '10' });
  const viewers = [];
  for (let host = 1; host <= 8; host++) viewers.push(await get(STREAM, from(`192.0.2.${host}`)));
  expect(viewers.map(({ answer }) => answer.slice(9, 12))).toEqual(Array(8).fill('200'));
  const full = refusal(503, 'connections', 'AGORA_MAX_CONNECTIONS');
  expect((await get('/api/agents', from('192.0.2.9'))).answer).toMatch(full);
  expect(await status(STREAM, OPERATOR)).toBe('200');
  expect((await get(STREAM, OPERATOR)).answer).toMatch(full);
  expect([await status('/api/keys', OPERATOR), await status('/healthz')]).toEqual(['200', '200']);
  for (const { socket } of viewers) socket.destroy();
  await expect.poll(() => status(STREAM)).toBe('200');
});

test('connections that ask nothing make way, the oldest first, and a stream does not', async () => {
  const { get, dial, status } = await startGateway({ AGORA_MAX_CONNECTIONS: '10' });
  const viewer = await get(STREAM);
  const told = heardOn(await dial());
  for (let idle = 0; idle < 20; idle++) await dial();
  expect(await told).toMatch(refusal(503, 'connections'));
  expect(await status('/healthz')).toBe('200');
  expect(viewer.socket.readableEnded).toBe(false);
});

test('one client holds only so many streams and sockets, an IPv6 network being one client', async () => {
  const { get, status, port } = await startGateway({ AGORA_MAX_OPEN_PER_CLIENT: '2' });
  await startPlayground();
  const spectator = new WebSocket(`ws://127.0.0.1:${port}/spectate`, { headers: from('2001:db8::1') });
  await once(spectator, 'open');
  expect(await status(STREAM, from('2001:db8::2'))).toBe('200');
  expect((await get('/api/agents', from('2001:db8::3'))).answer).toMatch(
    refusal(429, 'client_open', 'AGORA_MAX_OPEN_PER_CLIENT'),
  );
  expect(await status(STREAM, from('2001:db8:0:1::1'))).toBe('200');
  expect(await status(STREAM, { ...from('2001:db8::3'), ...OPERATOR })).toBe('200');
  spectator.terminate();
  await expect.poll(() => status(STREAM, from('2001:db8::3'))).toBe('200');
});

test('a stranger has a rate, a key one of its own, and the operator and health checks none', async () => {
  const { get, status, arena } = await startGateway({ AGORA_CLIENT_RATE: '1' });
  const { key } = (await (await arena.post('/api/keys', {}, OPERATOR)).json()) as KeyCreated;
  expect(await status('/api/agents', bearer(key))).toBe('200');
  for (const headers of [{}, bearer('wrong'), bearer(`pg_${'0'.repeat(48)}`)]) {
    expect((await get('/api/rooms', headers)).answer).toMatch(
      refusal(429, 'client_rate', 'AGORA_CLIENT_RATE'),
    );
  }
  for (const headers of [bearer(key), bearer(key), OPERATOR, OPERATOR, from('192.0.2.1')]) {
    expect(await status('/api/agents', headers)).toBe('200');
  }
  expect(await status('/healthz')).toBe('200');
});

test('a proxy that is not trusted cannot give a stranger fresh addresses', async () => {
  const { status } = await startGateway({ AGORA_CLIENT_RATE: '1', AGORA_TRUST_PROXY: 'false' });
  expect(await status('/api/agents', from('192.0.2.1'))).toBe('200');
  expect(await status('/api/agents', from('192.0.2.2'))).toBe('429');
});

test('with no token there are no strangers', async () => {
  const tight = { AGORA_CLIENT_RATE: '1', AGORA_MAX_OPEN_PER_CLIENT: '1' };
  const { status } = await startGateway({ ...tight, AGORA_TOKEN: '', AGORA_PUBLIC_URL: '' });
  expect(await Promise.all([1, 2, 3].map(() => status(STREAM)))).toEqual(['200', '200', '200']);
});

test("wrong tokens count in a bot's auth frame, and however a header spaces them", async () => {
  const { port, get, status, arena } = await startGateway();
  await startPlayground();
  const { key } = (await (await arena.post('/api/keys', {}, OPERATOR)).json()) as KeyCreated;
  const logIn = async (token: string, name: string, headers = {}) => {
    const bot = new WebSocket(`ws://127.0.0.1:${port}/bot`, { headers });
    await once(bot, 'open');
    bot.send(JSON.stringify({ type: 'auth', token, agent: { name, ownerId: name } }));
    const { type, code } = JSON.parse(String((await once(bot, 'message'))[0]));
    bot.terminate();
    return code ?? type;
  };
  expect(await status('/api/v1/me', { authorization: 'Bearer\tguess' })).toBe('401');
  for (let guess = 1; guess < MAX_WRONG_TOKENS; guess++)
    expect(await logIn(`guess ${guess}`, 'Eve')).toBe('AUTH_FAILED');
  expect(await logIn(TOKEN, 'Eve')).toBe('RATE_LIMITED');
  expect((await get('/api/keys', OPERATOR)).answer).toMatch(refusal(429, 'wrong_tokens'));
  expect([await logIn(key, 'Ada'), await logIn(TOKEN, 'Bob', from('192.0.2.1'))]).toEqual([
    'connected',
    'connected',
  ]);
});

test('there are only so many keys, and fewer for strangers, of which revoking one frees its place', async () => {
  const before = (await new KeyStore(nats.bus).all()).length;
  const keys = new KeyStore(nats.bus, { all: before + 3, selfRegistered: 1 });
  const mint = (by: 'operator' | 'stranger') => keys.mint(keyRequestSchema.parse({}), by);
  const [{ id }] = valueOrThrow(await mint('stranger'));
  expect(await mint('stranger')).toMatchObject({ problem: { status: 403, limit: 'registered_keys' } });
  await keys.change(id, (key) => ({ ok: true, value: { ...key, revoked_at: key.created_at } }));
  expect([(await mint('stranger')).ok, (await mint('operator')).ok]).toEqual([true, true]);
  expect(await mint('operator')).toMatchObject({ problem: { status: 409, limit: 'keys' } });
});

test.each([
  ['::ffff:192.0.2.1', '192.0.2.1'],
  ['192.0.2.1:4711', '192.0.2.1'],
  ['[2001:db8::1]:4711', '2001:db8::2'],
  ['made up', 'made up too'],
])('%s is the same client as %s', (one, other) => {
  expect(networkOf(one)).toBe(networkOf(other));
  expect(networkOf(one)).not.toBe(networkOf('192.0.2.2'));
});
