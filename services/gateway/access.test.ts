import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { describe, expect, test } from 'vitest';
import { Arena } from '#harness/arena';
import { setUpNats } from '#harness/bus';
import { runForTest } from '#harness/services';
import { parseEnv } from '#kit';
import { pickPort } from '../../infra/stack/ports.ts';
import { MAX_WRONG_TOKENS } from './access/guess-limiter.ts';
import { gateway } from './app.ts';
import { gatewayConfigSchema } from './config.ts';

const TOKEN = 'a-long-secret';
const BOTS = { agent_a: 'random', agent_b: 'random' };
const ID = '00000000-0000-4000-8000-000000000000';

const nats = setUpNats();

/** A gateway with no other service: a request that gets past the guard is answered 503. */
async function startGateway(env: Record<string, string> = {}) {
  const port = await pickPort();
  const running = await runForTest(gateway, { NATS_URL: nats.serviceUrl, AGORA_PORT: String(port), ...env });
  // Unlike fetch, this sends any Host.
  const statusWith = (headers: Record<string, string>) =>
    new Promise((resolve, reject) => {
      request({ host: '127.0.0.1', port, path: '/api/agents', headers, agent: false }, (response) =>
        resolve(response.resume().statusCode),
      )
        .on('error', reject)
        .end();
    });
  return { arena: new Arena(`http://127.0.0.1:${port}`), statusWith, running, port };
}

describe('with no token', () => {
  test.each([
    [{ host: 'localhost:3000' }, 200],
    [{ host: '[::1]:8080' }, 200],
    [{ host: 'localhost:3000', origin: 'http://localhost:3000' }, 200],
    [{ host: 'rebound.example' }, 403],
    [{ host: '127.0.0.1.rebound.example' }, 403],
    [{ host: 'localhost:8080', origin: 'https://other.example' }, 403],
    [{ host: 'localhost:8080', origin: 'http://localhost:9999' }, 403],
    [{ origin: 'null' }, 403],
    [{ 'x-forwarded-for': '127.0.0.1' }, 403],
    [{ forwarded: 'for=127.0.0.1' }, 403],
  ])('%j gets %i', async (headers, status) => {
    expect(await (await startGateway()).statusWith(headers)).toBe(status);
  });

  test.each([
    [{ AGORA_HOST: '0.0.0.0' }, /AGORA_HOST: .*Set AGORA_TOKEN/],
    [{ AGORA_PUBLIC_URL: 'https://agora.example' }, /AGORA_PUBLIC_URL: .*Set AGORA_TOKEN/],
    [
      { AGORA_PUBLIC_URL: 'https://agora.example', AGORA_PUBLISHED_ON_LOOPBACK: 'true', AGORA_TOKEN: '' },
      /Set AGORA_TOKEN/,
    ],
    [{ AGORA_PORT: 'http' }, /AGORA_PORT: must be a whole number/],
    [{ AGORA_TRUST_PROXY: 'my proxy' }, /AGORA_TRUST_PROXY/],
  ])('%j is refused', (env, message) => {
    expect(() => parseEnv(gatewayConfigSchema, { NATS_URL: nats.serviceUrl, ...env })).toThrow(message);
  });
});

describe('with a token', () => {
  const operatorsRoutes = (arena: Arena, headers: Record<string, string>) =>
    Promise.all(
      [
        arena.post('/api/game/start', BOTS, headers),
        arena.post(`/api/game/${ID}/cancel`, {}, headers),
        arena.get(`/api/history/${ID}`, headers),
        arena.get('/api/analysis', headers),
        arena.get('/metrics', headers),
      ].map(async (response) => (await response).status),
    );
  const REFUSED = [401, 401, 401, 401, 401];
  const ADMITTED = [503, 503, 503, 503, 200];

  test('watching stays open, and the rest needs the token', async () => {
    const { arena } = await startGateway({ AGORA_TOKEN: TOKEN });
    for (const path of [
      '/',
      '/history',
      '/healthz',
      '/api/docs',
      '/api/roster',
      '/api/history',
      `/api/game/${ID}`,
      `/api/game/${ID}/stream`,
    ]) {
      expect((await arena.get(path)).status, path).not.toBe(401);
    }
    expect(await operatorsRoutes(arena, {})).toEqual(REFUSED);
    expect(await operatorsRoutes(arena, { authorization: 'Bearer wrong' })).toEqual(REFUSED);
    expect(await operatorsRoutes(arena, { authorization: `Bearer ${TOKEN}` })).toEqual(ADMITTED);
  });

  test('signing in gives a cookie that any replica takes, from our own pages alone', async () => {
    const { arena } = await startGateway({ AGORA_TOKEN: TOKEN });
    expect((await arena.post('/api/session', { token: 'wrong' })).status).toBe(401);
    const setCookie = (await arena.post('/api/session', { token: TOKEN })).headers.get('set-cookie')!;
    expect(setCookie).toMatch(/HttpOnly.*SameSite=Strict/);
    expect(setCookie).not.toContain(TOKEN);
    const cookie = setCookie.split(';')[0]!;

    expect(await operatorsRoutes((await startGateway({ AGORA_TOKEN: TOKEN })).arena, { cookie })).toEqual(
      ADMITTED,
    );
    expect(
      await operatorsRoutes((await startGateway({ AGORA_TOKEN: 'replaced' })).arena, { cookie }),
    ).toEqual(REFUSED);
    expect(await operatorsRoutes(arena, { cookie: cookie.replace('=', '=9') })).toEqual(REFUSED);
    expect(await operatorsRoutes(arena, { cookie, origin: 'https://other.example' })).toEqual([
      403, 403, 403, 403, 403,
    ]);
  });

  test('signing out ends that session and its streams on every replica, and no other', async () => {
    const [one, two] = [
      await startGateway({ AGORA_TOKEN: TOKEN }),
      await startGateway({ AGORA_TOKEN: TOKEN }),
    ];
    const signIn = async () => ({
      cookie: (await one.arena.post('/api/session', { token: TOKEN })).headers
        .get('set-cookie')!
        .split(';')[0]!,
    });
    const signOut = (headers: Record<string, string>) =>
      fetch(`http://127.0.0.1:${one.port}/api/session`, { method: 'DELETE', headers });
    const [ended, kept] = [await signIn(), await signIn()];
    const closed: string[] = [];
    for (const [name, { arena }, headers] of [
      ['here', one, ended],
      ['there', two, ended],
      ['kept', two, kept],
    ] as const) {
      const stream = await arena.get('/api/events?topics=missions', headers);
      expect(stream.status).toBe(200);
      void stream
        .text()
        .catch(() => {})
        .then(() => closed.push(name));
    }
    expect((await signOut(ended)).status).toBe(200);
    expect(await operatorsRoutes(two.arena, ended)).toEqual(REFUSED);
    await expect.poll(() => closed.toSorted()).toEqual(['here', 'there']);

    await nats.kill();
    expect((await two.arena.get('/metrics', kept)).status).toBe(200);
    expect((await two.arena.get('/metrics', ended)).status).toBe(401);
    await expect.poll(one.running.check).toContain('NATS');
    const failed = await signOut(kept);
    expect([failed.status, failed.headers.get('set-cookie')]).toEqual([503, null]);
    await nats.restart();
    const { arena } = await startGateway({ AGORA_TOKEN: TOKEN });
    expect(await operatorsRoutes(arena, ended)).toEqual(REFUSED);
    expect(await operatorsRoutes(arena, kept)).toEqual(ADMITTED);
    expect(closed).not.toContain('kept');
  });

  test('an address that guesses is refused for a while, but not one that repeats a stale token', async () => {
    const { arena, statusWith } = await startGateway({
      AGORA_TOKEN: TOKEN,
      AGORA_PUBLIC_URL: 'https://agora.example',
      AGORA_TRUST_PROXY: 'loopback',
    });
    for (let guess = 0; guess < MAX_WRONG_TOKENS; guess++) {
      await statusWith({ authorization: 'Bearer stale', 'x-forwarded-for': '192.0.2.1' });
      await (guess % 2
        ? arena.post('/api/session', { token: `guess ${guess}` })
        : statusWith({ authorization: `Bearer guess ${guess}` }));
    }
    expect((await arena.post('/api/session', { token: TOKEN })).status).toBe(429);
    expect(await statusWith({ authorization: `Bearer ${TOKEN}` })).toBe(429);
    expect(await statusWith({})).toBe(200);
    expect(await statusWith({ authorization: `Bearer ${TOKEN}`, 'x-forwarded-for': '192.0.2.1' })).toBe(200);
  });

  test('a proxy is served only under a public URL', async () => {
    const proxied = {
      host: 'agora.example',
      origin: 'https://agora.example',
      'x-forwarded-for': '192.0.2.1',
    };
    expect(await (await startGateway({ AGORA_TOKEN: TOKEN })).statusWith(proxied)).toBe(403);
    const exposed = await startGateway({
      AGORA_TOKEN: TOKEN,
      AGORA_PUBLIC_URL: 'https://agora.example',
      AGORA_TRUST_PROXY: 'loopback',
    });
    expect(await exposed.statusWith(proxied)).toBe(200);
    expect((await exposed.arena.post('/api/session', { token: TOKEN })).headers.get('set-cookie')).toContain(
      'Secure',
    );
  });
});

test('a stopping gateway does not wait for a connection that carries no request', async () => {
  const { port, running } = await startGateway();
  const idle = connect(port, '127.0.0.1').on('error', () => {});
  await once(idle, 'connect');
  await running.stop();
  await expect.poll(() => idle.resume().closed).toBe(true);
});

test('a route whose service is away answers 503 and names it', async () => {
  const { arena, running } = await startGateway();
  const detailOf = async (response: Promise<Response>) =>
    ((await (await response).json()) as { detail: string }).detail;
  expect(await detailOf(arena.post('/api/game/start', BOTS))).toBe('The game-engine service is not running.');
  expect(await detailOf(arena.get('/api/history'))).toBe('The history service is not running.');
  const readiness = await arena.get('/readyz');
  expect([readiness.status, await readiness.json()]).toMatchObject([
    503,
    { services: { gateway: 'ok', history: expect.stringContaining('not running') } },
  ]);

  await nats.kill();
  await expect.poll(running.check).toContain('NATS');
  for (const path of ['/api/agents', '/api/history', `/api/game/${ID}`, `/api/game/${ID}/stream`]) {
    expect(await detailOf(arena.get(path)), path).toContain('NATS is not reachable');
  }
  await nats.restart();
  await expect.poll(async () => (await arena.get('/api/agents')).status).toBe(200);
});
