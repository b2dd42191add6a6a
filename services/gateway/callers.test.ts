import { createHmac, randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import {
  IDENTIFY_CALLER,
  KEYS_BUCKET,
  type KeyCreated,
  MAY_PLAY_ON,
  REGISTER_CALLER,
  type Result,
} from '#contracts';
import { Arena } from '#harness/arena';
import { setUpNats } from '#harness/bus';
import { runForTest } from '#harness/services';
import { ask, Bucket, delegatedToken } from '#kit';
import { ensureSecrets } from '../../infra/kit/nats/streams.ts';
import { KEPT_BUCKETS } from '../../infra/stack/backup/streams.ts';
import { pickPort } from '../../infra/stack/ports.ts';
import { gateway } from './app.ts';
import { bearer } from './testing/squad-services.ts';

const TOKEN = 'a-long-secret';
const OPERATOR = { id: 'operator', isKey: false, name: null, scopes: ['chat', 'play', 'missions'] };

const nats = setUpNats();

async function startGateway(env = {}) {
  const port = await pickPort();
  const running = await runForTest(gateway, { NATS_URL: nats.serviceUrl, AGORA_PORT: String(port), ...env });
  const url = `http://127.0.0.1:${port}`;
  const arena = new Arena(url, bearer(TOKEN));
  return {
    arena,
    running,
    mint: async (terms = {}) => (await (await arena.post('/api/keys', terms)).json()) as KeyCreated,
    revoke: (id: string) => fetch(`${url}/api/keys/${id}`, { method: 'DELETE', headers: bearer(TOKEN) }),
  };
}

const outcome = <Value>(result: Result<Value>) => (result.ok ? result.value : result.problem.status);
const identify = async (token?: string, more = {}) =>
  outcome(await ask(nats.bus, IDENTIFY_CALLER, { token, isCounted: true, ...more }));
const register = async (address: string, name = 'Ada') =>
  outcome(await ask(nats.bus, REGISTER_CALLER, { name, address }));

test('with no token, each token is a caller of its own, and a key is held to its terms', async () => {
  const { arena, mint, revoke, running } = await startGateway();
  expect(await identify()).toEqual(OPERATOR);
  const anyone = (await identify('one')) as typeof OPERATOR;
  expect(anyone).toEqual({ ...OPERATOR, id: expect.stringMatching(/^token_/) });
  expect(await identify('one')).toEqual(anyone);
  expect(await identify(delegatedToken(nats.bus, anyone.id))).toEqual(anyone);
  expect(await identify('two')).not.toEqual(anyone);
  expect(await identify('agw_worker')).toBe(401);

  const { id, key } = await mint({ name: 'Ada', scopes: ['chat'] });
  expect(await identify(key)).toEqual({ id, isKey: true, name: 'Ada', scopes: ['chat'] });
  expect((await arena.get('/api/keys', bearer(key))).status).toBe(403);
  expect(await (await arena.get('/api/session', bearer(key))).json()).toMatchObject({ operator: false });
  await revoke(id);
  expect(await identify(key)).toBe(401);
  expect((await arena.get('/api/keys', bearer(key))).status).toBe(401);

  await running.stop();
  await startGateway({ AGORA_TOKEN: TOKEN });
  expect(await identify(delegatedToken(nats.bus, anyone.id))).toBe(401);
});

test('what a backup holds neither signs a browser in nor vouches for a caller', async () => {
  await startGateway({ AGORA_TOKEN: TOKEN });
  const [signedText] = delegatedToken(nats.bus, 'operator').split('.');
  const { consumers } = await ensureSecrets(nats.bus.link.jetstream);
  const signature = createHmac('sha256', consumers).update('caller operator').digest('base64url');
  expect(await identify(`${signedText}.${signature}`)).toBe(401);
  expect(KEPT_BUCKETS).toContain('KV_KEYS');
  expect(KEPT_BUCKETS.filter((name) => /SESSIONS|SERVICE_SECRET/.test(name))).toEqual([]);
});

test('with a token, it is the operator, its cookie is a visitor, and strangers are nobody', async () => {
  const { arena } = await startGateway({ AGORA_TOKEN: TOKEN });
  const cookie = (await arena.post('/api/session', { token: TOKEN })).headers
    .get('set-cookie')!
    .split(';')[0]!;
  expect(await identify(TOKEN)).toEqual(OPERATOR);
  expect(await identify(undefined, { cookie: `other=1; ${cookie}` })).toEqual({
    ...OPERATOR,
    id: expect.stringMatching(/^visitor_/),
  });
  expect(await identify(delegatedToken(nats.bus, 'operator'))).toEqual(OPERATOR);
  expect(await identify(undefined, { cookie: cookie.replace('=', '=9') })).toBe(401);
  for (const token of [
    undefined,
    '',
    'wrong',
    `pg_${'0'.repeat(48)}`,
    `${delegatedToken(nats.bus, 'operator')}x`,
  ]) {
    expect(await identify(token), token).toBe(401);
  }
  expect(await register('192.0.2.1')).toBe(403);
  expect((await arena.post('/api/keys', {}, { authorization: '' })).status).toBe(401);
});

test('a key has safe defaults, is shown once and stored hashed, and ends with its delegates', async () => {
  const { arena, mint, revoke } = await startGateway({ AGORA_TOKEN: TOKEN });
  const { key, ...listed } = await mint();
  expect(listed).toMatchObject({ scopes: ['chat', 'play'], budget_usd: 0, paid_agents: false });
  expect(await arena.json('/api/keys')).toContainEqual(listed);
  const stored = JSON.stringify(await new Bucket(nats.bus, KEYS_BUCKET).values());
  expect(stored).toContain(listed.id);
  expect(stored).not.toContain(key.slice(3));
  expect(await identify(delegatedToken(nats.bus, listed.id))).toEqual(await identify(key));

  expect([(await revoke(listed.id)).status, (await revoke(listed.id)).status]).toEqual([200, 200]);
  expect([await identify(key), await identify(delegatedToken(nats.bus, listed.id))]).toEqual([401, 401]);
  expect(outcome(await ask(nats.bus, MAY_PLAY_ON, { callerId: listed.id, match_id: randomUUID() }))).toBe(
    403,
  );
  expect([(await revoke(`key_${'0'.repeat(16)}`)).status, (await revoke('*')).status]).toEqual([404, 400]);
  for (const terms of [
    { scopes: ['admin'] },
    { scopes: [] },
    { budget_usd: -1 },
    { budget: 1 },
    { name: '\n' },
  ]) {
    expect((await arena.post('/api/keys', terms)).status).toBe(400);
  }
});

test('a rate holds across two gateways, and a re-check is free', async () => {
  const gateways = await Promise.all([1, 2].map(() => startGateway({ AGORA_TOKEN: TOKEN })));
  const { key } = await gateways[0]!.mint({ scopes: ['missions'], rate_per_minute: 25 });
  const statuses = await Promise.all(
    Array.from({ length: 60 }, async (_, index) => {
      return (await gateways[index % 2]!.arena.get('/api/missions', bearer(key))).status;
    }),
  );
  // With no coordinator, a request that gets past the guard is answered 503.
  expect(statuses.sort()).toEqual([...Array(35).fill(429), ...Array(25).fill(503)]);
  expect(await identify(key)).toBe(429);
  expect(await identify(key, { isCounted: false })).toMatchObject({ isKey: true });
});

test('where registration is open, an address gets five keys an hour, which can spend nothing', async () => {
  const { arena } = await startGateway({ AGORA_TOKEN: TOKEN, AGORA_OPEN_REGISTRATION: 'true' });
  expect(await register('192.0.2.1', '')).toBe(400);
  const results = await Promise.all([1, 2, 3, 4, 5, 6].map((host) => register(`2001:db8::${host}`)));
  expect(results.filter((result) => typeof result === 'number')).toEqual([429]);
  const { token, caller } = (await register('192.0.2.1')) as { token: string; caller: { id: string } };
  expect(await identify(token)).toEqual({
    id: caller.id,
    isKey: true,
    name: 'Ada',
    scopes: ['chat', 'play'],
  });
  expect(await arena.json('/api/keys')).toContainEqual(
    expect.objectContaining({ id: caller.id, self_registered: true, budget_usd: 0, paid_agents: false }),
  );
});

test('keys page by their Link header, and one that is made meanwhile repeats none', async () => {
  const { arena, mint } = await startGateway();
  await Promise.all([mint(), mint(), mint()]);
  const [all, paged] = [await arena.json('/api/keys'), [] as unknown[]];
  for (let path: string | undefined = '/api/keys?limit=2'; path; await mint()) {
    const response = await arena.get(path);
    const page = (await response.json()) as unknown[];
    expect([1, 2]).toContain(page.length);
    paged.push(...page);
    path = /<(.+)>/.exec(response.headers.get('link') ?? '')?.[1];
  }
  expect(paged).toEqual(all);
  expect((await arena.get('/api/keys?cursor=gone')).status).toBe(400);
});

test('a repeated request gives the same key, and does not bring a revoked one back', async () => {
  const { arena, revoke } = await startGateway();
  const mint = async (header: string) =>
    (await (await arena.post('/api/keys', {}, { 'idempotency-key': header })).json()) as KeyCreated;
  const [first, twin] = await Promise.all([mint('once'), mint('once')]);
  expect(twin).toEqual(first);
  expect(await identify(first.key)).toMatchObject({ id: first.id });
  expect((await mint('another')).key).not.toBe(first.key);
  await revoke(first.id);
  expect(await mint('once')).toMatchObject({ id: first.id, revoked_at: expect.any(String) });
  expect(await identify(first.key)).toBe(401);
});
