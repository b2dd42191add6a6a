import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import {
  BEGIN_STEP,
  CLAIM_TURN,
  DEFAULT_LIMITS,
  END_CALL,
  KEYS_BUCKET,
  type Key,
  MAY_PLAY_ON,
  START_MATCH_FOR,
  START_MISSION_FOR,
  type StoredKey,
} from '#contracts';
import { Arena } from '#harness/arena';
import { connectBus } from '#harness/bus';
import { GATED_BOT_FILES, Gates } from '#harness/gated-bot';
import { scratchFolder } from '#harness/run';
import { runForTest } from '#harness/services';
import { ask, Bucket, type Bus } from '#kit';
import { pickPort } from '../../infra/stack/ports.ts';
import { agentRunner } from '../agent-runner/app.ts';
import { gameEngine } from '../game-engine/app.ts';
import { gateway } from './app.ts';
import { valueOrThrow } from './http/problems.ts';
import { MAX_RUNNING } from './keys/budget.ts';
import { START_WITHIN_MS } from './keys/ledger.ts';
import { bearer, type SquadServices, startSquadServices } from './testing/squad-services.ts';

const TOKEN = 'a-long-secret';
const AGENTS = `
agents:
  paid: { kind: command, command: [sh, gated.sh], price: { call: 0.5 } }
  gratis: { kind: command, command: [echo, "6"], price: { call: 0 } }
  unpriced: { kind: command, command: [echo, "6"] }
`;
const PEOPLE = { agent_a: 'human', agent_b: 'human' };

let services: SquadServices;
let bus: Bus;
let second: Arena;
let folder: string;

beforeAll(async () => {
  services = await startSquadServices(TOKEN);
  folder = scratchFolder('budgets');
  for (const [name, text] of Object.entries({ ...GATED_BOT_FILES, 'agora.yaml': AGENTS })) {
    writeFileSync(join(folder, name), text);
  }
  const port = await pickPort();
  const AGORA_SERVICES = 'gateway,game-engine,agent-runner';
  [bus] = await Promise.all([
    connectBus(services.nats.serviceUrl),
    services.start(gateway, { AGORA_SERVICES, AGORA_PORT: String(port), AGORA_TOKEN: TOKEN }),
    services.start(gameEngine, { AGORA_SERVICES }),
    services.start(agentRunner, {
      AGORA_SERVICES,
      AGORA_CONFIG: join(folder, 'agora.yaml'),
      AGORA_DETECT_CLIS: 'false',
      AGORA_DRAIN_MS: '0',
      PATH: '/usr/bin:/bin',
    }),
  ]);
  second = new Arena(`http://127.0.0.1:${port}`, bearer(TOKEN));
  await vi.waitUntil(async () => (await second.json<string[]>('/api/agents')).includes('paid'), 30_000);
});
afterAll(async () => {
  await bus?.close();
  await services?.stop();
});

async function newKey(terms = {}) {
  const { id, key } = await services.ok('POST /api/keys', { scopes: ['play', 'missions'], ...terms });
  const headers = bearer(key);
  return {
    id,
    headers,
    ok: (route: string, body?: unknown, more = {}) => services.ok(route, body, { ...headers, ...more }),
    async refusal(route: string, body?: unknown) {
      const answer = await services.call(route, body, headers);
      return `${answer.status} ${answer.body.detail}`;
    },
    /** The key's spent and reserved amounts. */
    async account() {
      const listed = (await second.json<Key[]>('/api/keys')).find((each) => each.id === id)!;
      return [listed.spent_usd, listed.set_aside_usd];
    },
  };
}

const missionOf = (callerId: string, limits = {}) => ({
  callerId,
  missionId: randomUUID(),
  goal: 'Scout minimax',
  limits,
  files: [],
});

/** Takes the Director's turn as a runner would, and begins a model call. */
async function beginCall(missionId: string) {
  const claim = () => ({ claimId: randomUUID(), runnerId: 'test', roles: ['director' as const] });
  const grant = await vi.waitUntil(
    async () => {
      const granted = valueOrThrow(await ask(bus, CLAIM_TURN, claim()));
      return granted?.lease.missionId === missionId && granted;
    },
    { timeout: 30_000, interval: 1 },
  );
  const call = { lease: grant.lease, callId: 'one' };
  valueOrThrow(await ask(bus, BEGIN_STEP, { ...call, news: 'none' }));
  const usage = { model: 'model', inputTokens: 1, outputTokens: 1 };
  return {
    grant,
    end: (costUsd: number | null) => ask(bus, END_CALL, { ...call, usage: { ...usage, costUsd }, said: '' }),
  };
}

describe('missions', () => {
  test('what one spent stays charged, also a call that ends after the cancel, and a repeat costs nothing', async () => {
    const key = await newKey({ budget_usd: 7 });
    const mission = missionOf(key.id);
    const created = await ask(bus, START_MISSION_FOR, mission);
    const call = await beginCall(mission.missionId);
    expect(await ask(bus, START_MISSION_FOR, mission)).toEqual(created);
    expect(await key.account()).toEqual([0, 5]);
    await key.ok(`POST /api/missions/${mission.missionId}/cancel`);
    expect(await key.account()).toEqual([0, 5]);
    await call.end(3);
    expect(await key.account()).toEqual([3, 0]);
    expect(await ask(bus, START_MISSION_FOR, mission)).toEqual(created);
    expect(await key.account()).toEqual([3, 0]);

    expect(await key.refusal('POST /api/missions', { goal: 'More', maxBudgetUsd: 5 })).toMatch(
      /^403 .*\$4 left/,
    );
    const { missionId } = await key.ok('POST /api/missions', { goal: 'The rest' });
    expect((await key.ok(`GET /api/missions/${missionId}`)).limits.maxBudgetUsd).toBe(4);
    expect(await key.refusal('POST /api/missions', { goal: 'More' })).toMatch(/^403 .*\$0 left/);
  });

  test('one whose model has no price is charged all that was set aside, or a guess for each call', async () => {
    const key = await newKey({ budget_usd: 7 });
    const { missionId } = await key.ok('POST /api/missions', { goal: 'Scout', maxBudgetUsd: 2 });
    await (await beginCall(missionId)).end(null);
    await key.ok(`POST /api/missions/${missionId}/cancel`);
    expect(await key.account()).toEqual([2, 0]);

    const tiny = await key.ok('POST /api/missions', { goal: 'Scout', maxBudgetUsd: 1e-12 });
    await (await beginCall(tiny.missionId)).end(null);
    await key.ok(`POST /api/missions/${tiny.missionId}/cancel`);
    expect(await key.account()).toEqual([2.05, 0]);
  });

  test('many tiny ones on a model with no price cannot outrun the budget', async () => {
    const key = await newKey({ budget_usd: 0.1 });
    const tiny = { goal: 'Scout', maxBudgetUsd: 1e-12 };
    const first = await key.ok('POST /api/missions', tiny);
    await (await beginCall(first.missionId)).end(null);
    expect(await key.ok(`GET /api/missions/${first.missionId}`)).toMatchObject({
      status: 'paused',
      pause: { reason: 'maxBudgetUsd' },
    });
    await key.ok('POST /api/missions', tiny);
    expect(await key.refusal('POST /api/missions', tiny)).toMatch(/^403 .*\$0 left/);
  });

  test("a commissioned one gets no shell, not even the operator's", async () => {
    const mission = missionOf('operator', { maxBudgetUsd: 50 });
    valueOrThrow(await ask(bus, START_MISSION_FOR, mission));
    expect((await beginCall(mission.missionId)).grant.terms.isOutside).toBe(true);
  });

  test('requests at once on two gateways cannot overspend, and one id is charged once', async () => {
    const key = await newKey({ budget_usd: 3 });
    const repeated = missionOf(key.id, { maxBudgetUsd: 1 });
    const repeats = await Promise.all([1, 2, 3, 4].map(() => ask(bus, START_MISSION_FOR, repeated)));
    expect(repeats.map(({ ok }) => ok)).toEqual([true, true, true, true]);
    const statuses = await Promise.all(
      Array.from({ length: 12 }, async (_, index) => {
        const arena = index % 2 ? second : services.arena;
        return (await arena.post('/api/missions', { goal: 'Race', maxBudgetUsd: 1 }, key.headers)).status;
      }),
    );
    expect(statuses.sort()).toEqual([200, 200, ...Array(10).fill(403)]);
    expect(await key.ok('GET /api/missions')).toHaveLength(3);
    expect(await key.account()).toEqual([0, 3]);
  });

  test('limits rise no higher than the defaults and the budget', async () => {
    const key = await newKey({ budget_usd: 3 });
    const { missionId } = await key.ok('POST /api/missions', { goal: 'Scout', maxBudgetUsd: 1 });
    const resume = `POST /api/missions/${missionId}/resume`;
    for (const limit of ['maxTokens', 'maxAgents', 'maxTurns'] as const) {
      const raised = { [limit]: DEFAULT_LIMITS[limit] + 1 };
      expect(await key.refusal(resume, raised)).toContain(`403 A key may set ${limit} to at most`);
      expect(await key.refusal('POST /api/missions', { goal: 'Scout', ...raised })).toMatch(/^403/);
    }
    expect(await key.refusal(resume, { maxBudgetUsd: 3.01 })).toMatch(/^403/);
    expect((await key.ok(resume, { maxBudgetUsd: 3 })).limits.maxBudgetUsd).toBe(3);
    expect(await key.account()).toEqual([0, 3]);
  });

  test("a key sees only its own, and another's is as unknown as one that never was", async () => {
    const [ada, bob] = await Promise.all([newKey({ budget_usd: 5 }), newKey({ budget_usd: 5 })]);
    const request = [{ goal: 'Scout', files: { 'a.md': 'A' } }, { 'idempotency-key': 'same' }] as const;
    const { missionId } = await ada.ok('POST /api/missions', ...request);
    const others = [
      await bob.ok('POST /api/missions', ...request),
      await services.ok('POST /api/missions', ...request),
    ];
    expect(others.map((other) => other.missionId)).not.toContain(missionId);
    expect(await ada.ok('GET /api/missions')).toMatchObject([{ missionId, owner: ada.id }]);

    const { paths } = await services.ok('GET /api/openapi.json');
    const routes = Object.entries<object>(paths)
      .filter(([path]) => path.startsWith('/api/missions/'))
      .flatMap(([path, methods]) => Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`));
    expect(routes.length).toBeGreaterThan(10);
    const unknown = randomUUID();
    const answer = (await services.call(`GET /api/missions/${unknown}`)).body.detail.replace(
      unknown,
      missionId,
    );
    for (const route of [...routes, 'GET /api/events?topics=mission:{id}']) {
      expect(await bob.refusal(route.replace('{id}', missionId)), route).toBe(`404 ${answer}`);
    }
    expect(await ada.refusal('GET /api/missions/default')).toMatch(/^404/);
    expect(await ask(bus, START_MISSION_FOR, { ...missionOf(bob.id), missionId })).toMatchObject({
      ok: false,
    });
    for (const path of [`/api/missions/${missionId}/stream`, `/api/events?topics=mission:${missionId}`]) {
      const events = second.events(path, ada.headers);
      expect((await events.next()).done).toBe(false);
      await events.return(null);
    }
  });
});

describe('matches', () => {
  const against = (agent_a: string, agent_b = 'gratis') => ({ agent_a, agent_b });

  test('a paid agent needs permission, a price and a budget, and a free agent needs none of them', async () => {
    const [plain, broke] = await Promise.all([newKey({ budget_usd: 5 }), newKey({ paid_agents: true })]);
    const start = 'POST /api/game/start';
    expect(await plain.refusal(start, against('paid'))).toMatch(/^403 .*may not play paid agents/);
    expect(await plain.refusal(start, against('random', 'unpriced'))).toMatch(/^403 "unpriced" may cost/);
    expect(await plain.refusal(start, against('nobody'))).toMatch(/^400 There is no agent/);
    expect(await broke.refusal(start, against('unpriced'))).toMatch(/^403 .*has no price/);
    expect(await broke.refusal(start, against('paid'))).toMatch(/^403 .*\$0 left/);
    await second.watch((await broke.ok(start, against('random'))).game_id);
    expect(await broke.account()).toEqual([0, 0]);
  });

  test("a key's match is unrated, since it could have cancelled one that it disliked", async () => {
    const { game_id } = await (await newKey()).ok('POST /api/game/start', against('random', 'greedy'));
    const endOf = async (id: string) => (await second.watch(id)).at(-1)?.data;
    expect(await endOf(game_id)).toMatchObject({ status: 'finished', rated: false });
    expect(await endOf(await second.start('random', 'greedy'))).toMatchObject({ rated: true });
  });

  test('a key cannot rig a match of two agents by its opening or its clock', async () => {
    const key = await newKey();
    const start = 'POST /api/game/start';
    for (const rigging of [{ opening: [3, 0, 3, 0, 3, 0] }, { move_timeout_ms: 100 }, { seed: 0 }]) {
      expect(await key.refusal(start, { ...against('random'), ...rigging })).toMatch(/^403 .*rated/);
      await key.ok(start, { ...against('human'), ...rigging });
    }
  });

  test('a match tops up its reservation as it plays, and is charged once for what it spent', async () => {
    const key = await newKey({ budget_usd: 5, paid_agents: true });
    const gates = new Gates(folder, 0, 4);
    const match = { callerId: key.id, match_id: randomUUID(), request: against('paid') };
    valueOrThrow(await ask(bus, START_MATCH_FOR, match));
    expect(await key.account()).toEqual([0, 1]);
    gates.open(0);
    await expect.poll(key.account).toEqual([0, 2]);
    gates.open(4);
    await expect.poll(key.account).toEqual([2, 0]);
    valueOrThrow(await ask(bus, START_MATCH_FOR, match));
    expect(await key.account()).toEqual([2, 0]);
  });

  test('one that has used up the budget may not go on, and is cancelled if it does', async () => {
    const key = await newKey({ budget_usd: 0.5, paid_agents: true });
    const gates = new Gates(folder, 3);
    const { game_id, seat_tokens } = await key.ok('POST /api/game/start', against('human', 'paid'));
    const move = (ply: number) =>
      key.ok(`POST /api/game/${game_id}/move`, { seat_token: seat_tokens.X, column: 3, ply });
    const mayPlayOn = () => ask(bus, MAY_PLAY_ON, { callerId: key.id, match_id: game_id });
    expect(await mayPlayOn()).toMatchObject({ ok: true });
    await move(0);
    await expect.poll(mayPlayOn).toMatchObject({ problem: { status: 403 } });
    await move(2);
    expect((await second.watch(game_id)).at(-1)?.data).toMatchObject({ reason: 'cancelled' });
    gates.open(3);
    // The call that the cancel cut off is charged too.
    expect(await key.account()).toEqual([1, 0]);
  });

  test('a key cancels only its own, and has only so many at once', async () => {
    const [ada, bob] = await Promise.all([newKey(), newKey()]);
    const ids: string[] = [];
    while (ids.length < MAX_RUNNING.match) ids.push((await ada.ok('POST /api/game/start', PEOPLE)).game_id);
    expect(await ada.refusal('POST /api/game/start', PEOPLE)).toMatch(/^429 .*Finish or cancel one/);
    expect(await bob.refusal(`POST /api/game/${ids[0]}/cancel`)).toMatch(/^403/);
    const taken = await ask(bus, START_MATCH_FOR, { callerId: bob.id, match_id: ids[0]!, request: PEOPLE });
    expect(taken).toMatchObject({ problem: { status: 409 } });
    await ada.ok(`POST /api/game/${ids[0]}/cancel`);
    expect(await ada.ok('POST /api/game/start', PEOPLE)).toHaveProperty('seat_tokens');
    expect(await ada.ok(`POST /api/game/${ids[0]}/cancel`)).toMatchObject({ status: 'cancelled' });
  });
});

test("scopes open their own routes, and none of the operator's", async () => {
  const [chatter, key] = await Promise.all([newKey({ scopes: ['chat'], budget_usd: 5 }), newKey()]);
  expect(await chatter.refusal('POST /api/game/start', PEOPLE)).toContain('403 This needs the scope "play"');
  expect(await chatter.refusal('GET /api/missions')).toContain('403 This needs the scope "missions"');
  const match = { callerId: chatter.id, match_id: randomUUID(), request: PEOPLE };
  for (const result of [
    await ask(bus, START_MATCH_FOR, match),
    await ask(bus, START_MISSION_FOR, missionOf(chatter.id)),
  ]) {
    expect(result).toMatchObject({ problem: { status: 403 } });
  }
  for (const route of [
    'POST /api/keys',
    `DELETE /api/keys/${chatter.id}`,
    'POST /api/tournaments',
    `GET /api/history/${randomUUID()}`,
    'GET /api/export',
    'GET /api/report',
    'GET /api/analysis',
    'GET /api/events?topics=missions',
    'POST /api/squad/agents',
    'POST /tasks',
    'POST /mcp',
    'GET /metrics',
  ]) {
    expect(await key.refusal(route), route).toContain('403 This needs the operator');
  }
});

test('what a crashed gateway set aside, and never started, comes free', async () => {
  const key = await newKey({ budget_usd: 5 });
  const bucket = new Bucket(bus, KEYS_BUCKET);
  const hold = (kind: 'match' | 'mission', ageMs: number) => ({
    kind,
    id: randomUUID(),
    usd: 1,
    asked_at: new Date(Date.now() - ageMs).toISOString(),
  });
  const holds = [
    hold('match', START_WITHIN_MS + 1),
    hold('mission', START_WITHIN_MS + 1),
    hold('mission', 0),
  ];
  await bucket.put(key.id, { ...(await bucket.get(key.id))!.value, holds });
  expect(await key.account()).toEqual([0, 1]);
});

test('another gateway finishes a revocation, and stops a match, that a dead one left', async () => {
  const [revoked, spender] = await Promise.all([newKey(), newKey({ budget_usd: 0.5, paid_agents: true })]);
  const bucket = new Bucket(bus, KEYS_BUCKET);
  const leave = async (id: string, left: Partial<StoredKey>) =>
    bucket.put(id, { ...(await bucket.get(id))!.value, ...left });
  const now = new Date().toISOString();
  const { game_id } = await revoked.ok('POST /api/game/start', PEOPLE);
  await leave(revoked.id, { revoked_at: now });
  const gates = new Gates(folder, 2);
  const id = await second.start('paid', 'gratis');
  await leave(spender.id, {
    holds: [{ kind: 'match', id, usd: 0.5, asked_at: now, call_usd: { X: 0.5, O: 0 } }],
  });

  const AGORA_PORT = String(await pickPort());
  await runForTest(gateway, { NATS_URL: services.nats.serviceUrl, AGORA_PORT, AGORA_TOKEN: TOKEN });
  for (const match of [game_id, id]) {
    expect((await second.watch(match)).at(-1)?.data).toMatchObject({ reason: 'cancelled' });
  }
  gates.open(2);
});

test('revoking a key cancels its matches and missions', async () => {
  const key = await newKey({ budget_usd: 5 });
  const { game_id } = await key.ok('POST /api/game/start', PEOPLE);
  const { missionId } = await key.ok('POST /api/missions', { goal: 'Scout' });
  expect(await services.ok(`DELETE /api/keys/${key.id}`)).toMatchObject({ set_aside_usd: 0 });
  expect((await services.ok(`GET /api/game/${game_id}`)).status).toBe('cancelled');
  expect((await services.ok(`GET /api/missions/${missionId}`)).status).toBe('cancelled');
  expect(await ask(bus, START_MISSION_FOR, missionOf(key.id))).toMatchObject({ problem: { status: 403 } });
});
