import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { STEER_EXAM } from '#contracts';
import { connectBus } from '#harness/bus';
import { scratchFolder } from '#harness/run';
import { runForTest } from '#harness/services';
import { ask, type Bus, storeUse } from '#kit';
import { agentRunner } from '../../agent-runner/app.ts';
import { gameEngine } from '../../game-engine/app.ts';
import { bearer, type SquadServices, startSquadServices } from '../testing/squad-services.ts';

const START = 'POST /api/game/start';
const PEOPLE = { agent_a: 'human', agent_b: 'human' };
const TOURNAMENT = { agents: ['random', 'greedy'], pairs: 5000, concurrency: 1 };

let services: SquadServices;
let bus: Bus;

beforeAll(async () => {
  services = await startSquadServices('a-long-secret', { AGORA_MAX_MISSIONS: '2' });
  bus = await connectBus(services.nats.serviceUrl);
  await services.start(agentRunner, { AGORA_DETECT_CLIS: 'false', AGORA_HOME: scratchFolder('backlog') });
  await vi.waitUntil(async () => (await services.ok('GET /api/agents')).includes('random'), 30_000);
});
afterAll(async () => {
  await bus?.close();
  await services?.stop();
});

const startEngine = async (env: Record<string, string>) => {
  const engine = await runForTest(gameEngine, { NATS_URL: services.nats.serviceUrl, ...env });
  await expect.poll(engine.check).toBeNull();
};
const once = () => ({ 'idempotency-key': randomUUID() });
const newKey = async () =>
  bearer((await services.ok('POST /api/keys', { scopes: ['play', 'missions'], budget_usd: 99 })).key);

async function expectRefusal(limit: string, setting: string, ...request: Parameters<SquadServices['call']>) {
  const { status, headers, body } = await services.call(...request);
  expect([status, body]).toMatchObject([503, { limit, setting, detail: expect.stringContaining(setting) }]);
  expect(Number(headers.get('retry-after'))).toBeGreaterThan(1);
}

// First, while the log is empty.
test('unfinished matches have a limit, which keys cannot fill and a burst cannot pass', async () => {
  await startEngine({ AGORA_MAX_MATCHES: '4' });
  const [key, first] = [await newKey(), once()];
  const started = await services.ok(START, PEOPLE, { ...key, ...first });
  await services.ok(START, PEOPLE, key);
  await expectRefusal('matches', 'AGORA_MAX_MATCHES', START, PEOPLE, key);
  await services.ok(START, PEOPLE);
  const burst = await Promise.all(Array.from({ length: 20 }, () => services.call(START, PEOPLE)));
  expect(burst.filter(({ status }) => status === 200)).toHaveLength(1);
  await expectRefusal('matches', 'AGORA_MAX_MATCHES', START, PEOPLE);
  expect(await services.ok(START, PEOPLE, { ...key, ...first })).toEqual(started);

  await services.ok(`POST /api/game/${started.game_id}/cancel`);
  await expect.poll(async () => (await services.call(START, PEOPLE)).status, { interval: 250 }).toBe(200);
});

test('so have exams, paused ones included', async () => {
  await startEngine({ AGORA_MAX_EXAMS: '1' });
  const exam = { agents: ['random', 'minimax'], positions: 500 };
  const { exam_id } = await services.ok('POST /api/exams', exam);
  expect(await ask(bus, STEER_EXAM, { exam_id, action: 'pause', limits: {} })).toMatchObject({ ok: true });
  await expectRefusal('exams', 'AGORA_MAX_EXAMS', 'POST /api/exams', exam);

  await ask(bus, STEER_EXAM, { exam_id, action: 'cancel', limits: {} });
  await expect
    .poll(async () => (await services.call('POST /api/exams', { ...exam, positions: 1 })).status)
    .toBeLessThan(300);
});

test('so have tournaments, paused ones included', async () => {
  await startEngine({ AGORA_MAX_TOURNAMENTS: '1' });
  const request = ['POST /api/tournaments', TOURNAMENT, once()] as const;
  const started = await services.ok(...request);
  await services.ok(`POST /api/tournaments/${started.tournament_id}/pause`);
  await expectRefusal('tournaments', 'AGORA_MAX_TOURNAMENTS', request[0], TOURNAMENT);
  expect(await services.ok(...request)).toEqual(started);

  await services.ok(`POST /api/tournaments/${started.tournament_id}/cancel`);
  await expect
    .poll(async () => (await services.call(request[0], { ...TOURNAMENT, pairs: 1 })).status)
    .toBe(200);
});

test("so have missions, and a refused one takes nothing from its key's budget", async () => {
  const [route, mission, key] = ['POST /api/missions', { goal: 'Scout' }, await newKey()];
  await services.ok(route, mission, key);
  await expectRefusal('missions', 'AGORA_MAX_MISSIONS', route, mission, key);
  expect((await services.ok('GET /api/keys'))[0].set_aside_usd).toBe(5);
  const request = [route, mission, once()] as const;
  const started = await services.ok(...request);
  await expectRefusal('missions', 'AGORA_MAX_MISSIONS', route, mission);
  expect(await services.ok(...request)).toEqual(started);

  await services.ok(`POST /api/missions/${started.missionId}/cancel`);
  await expect.poll(async () => (await services.call(route, mission)).status).toBe(200);
});

test('NATS says how large its store is, with no setting', async () => {
  const { usedBytes, sizeBytes } = await storeUse(bus);
  expect(usedBytes).toBeGreaterThan(0);
  expect(sizeBytes).toBeGreaterThan(usedBytes);
  expect(sizeBytes).toBeLessThan(Number.POSITIVE_INFINITY);
});

test('a store that is nearly full begins nothing, not even for a tournament, and running matches go on', async () => {
  await startEngine({ AGORA_STORE_MB: '20' });
  const request = [START, PEOPLE, once()] as const;
  const started = await services.ok(...request);
  const { tournament_id } = await services.ok('POST /api/tournaments', TOURNAMENT);
  const tournament = `/api/tournaments/${tournament_id}`;
  onTestFinished(() => services.ok(`POST ${tournament}/cancel`));
  const { manager, jetstream } = bus.link;
  await manager.streams.add({ name: 'BALLAST', subjects: ['ballast'] });
  for (let part = 0; part < 19; part++) await jetstream.publish('ballast', new Uint8Array(1_000_000));

  await expect.poll(async () => (await services.call(START, PEOPLE)).status).toBe(503);
  await expectRefusal('store', 'AGORA_STORE_MB', START, PEOPLE);
  await expectRefusal('store', 'AGORA_STORE_MB', 'POST /api/tournaments', TOURNAMENT);
  expect(await services.ok(...request)).toEqual(started);
  const move = { seat_token: started.seat_tokens.X, column: 3, ply: 0 };
  expect((await services.ok(`POST /api/game/${started.game_id}/move`, move)).moves).toEqual([3]);

  // A tournament has no match for a moment between any two, but never with the same count for this long.
  const seen: string[] = [];
  const standsStill = async () => {
    const { played, running, status } = await services.ok(`GET ${tournament}`);
    seen.push(`${status} ${played} ${running.length}`);
    return seen.slice(-10).filter((each) => each === `running ${played} 0`).length === 10;
  };
  await expect.poll(standsStill).toBe(true);
  const { played } = await services.ok(`GET ${tournament}`);

  await manager.streams.delete('BALLAST');
  await expect.poll(async () => (await services.ok(`GET ${tournament}`)).played).toBeGreaterThan(played);
  await services.ok(START, PEOPLE);
});
