import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { MATCH_LOG, moveTimeoutMsSchema, ROSTER_BUCKET, UNUSED_CALL_LOG } from '#contracts';
import { connectBus } from '#harness/bus';
import { Gates } from '#harness/gated-bot';
import { agentsFolder, type InlineStack, startInline, startReady } from '#harness/light-stack';
import { startNats, type TestNats } from '#harness/servers';
import { Bucket, type Bus, EventLog, type RunningService } from '#kit';
import { X_WINS } from '../../contracts/testing/fixtures.ts';
import { gameEngine } from '../game-engine/app.ts';
import { agentRunner } from './app.ts';
import { DEFAULT_DRAIN_MS } from './config.ts';

const agents = agentsFolder({ agents: { gated: { kind: 'command', command: ['sh', 'gated.sh'] } } });

let nats: TestNats;
let bus: Bus;
let front: InlineStack;
let engine: RunningService;

beforeAll(async () => {
  nats = await startNats();
  const env = { NATS_URL: nats.serviceUrl };
  [bus, front, engine] = await Promise.all([
    connectBus(nats.serviceUrl),
    startInline(['gateway'], env),
    startReady(gameEngine, env),
  ]);
});

afterAll(async () => {
  await Promise.all([front?.stop(), engine?.stop(), bus?.close()]);
  await nats?.stop();
});

async function startRunner(env = {}) {
  const runner = await startReady(agentRunner, {
    NATS_URL: nats.serviceUrl,
    AGORA_SERVICES: 'game-engine',
    ...agents.env,
    ...env,
  });
  onTestFinished(() => {
    runner.hurry();
    return runner.stop();
  });
  return runner;
}

/** A match that is held in the call for ply 2, on the only runner. */
async function midCall(env = {}) {
  const runner = await startRunner(env);
  const gates = new Gates(agents.dir, 2);
  const id = await front.arena.start('gated', 'gated');
  await gates.reached(2);
  const state = async () => (await new EventLog(bus, MATCH_LOG).last(id))?.event.data;
  return { runner, gates, id, state, plies: () => gates.calls().map(({ ply }) => ply) };
}

test('the default outlasts the longest move, and compose waits longer still', () => {
  const { services } = parse(readFileSync('docker-compose.yml', 'utf8'), { merge: true });
  const { stop_grace_period, depends_on } = services['agent-runner'];
  expect(DEFAULT_DRAIN_MS).toBeGreaterThan(moveTimeoutMsSchema.maxValue ?? Number.NaN);
  expect(Number(/^(\d+)m$/.exec(stop_grace_period)?.[1]) * 60_000).toBeGreaterThan(DEFAULT_DRAIN_MS);
  expect(Object.keys(depends_on)).toEqual(expect.arrayContaining(['game-engine', 'squad-coordinator']));
});

test('a draining runner keeps its answer while the engine and NATS are away, and makes no other call', async () => {
  const { runner, gates, state, plies } = await midCall();
  await engine.stop();
  const stopped = runner.stop();
  await expect.poll(() => new Bucket(bus, ROSTER_BUCKET).values()).toEqual([]);
  await nats.kill();
  gates.open(2);
  await nats.restart();
  engine = await startReady(gameEngine, { NATS_URL: nats.serviceUrl });
  await stopped;
  expect(plies()).toEqual([0, 1, 2]);

  await startRunner();
  await expect.poll(state).toMatchObject({ status: 'finished', moves: X_WINS });
  expect(plies()).toEqual([...X_WINS.keys()]);
});

test('while one runner drains, its agent plays on another', async () => {
  const { runner, gates, state } = await midCall();
  await startRunner();
  let hasStopped = false;
  const stopped = runner.stop().then(() => {
    hasStopped = true;
  });
  const other = await front.arena.start('gated', 'gated', { opening: X_WINS.slice(0, 4) });
  await front.arena.watch(other);
  expect(hasStopped).toBe(false);
  gates.open(2);
  await stopped;
  await expect.poll(state).toMatchObject({ status: 'finished', moves: X_WINS });
  expect(gates.calls().filter(({ ply }) => ply === 2)).toHaveLength(1);
});

test.each([
  ['outlasts AGORA_DRAIN_MS', { AGORA_DRAIN_MS: '50' }, false],
  ['is hurried', {}, true],
])('a call that %s is recorded and made again, and costs the agent nothing', async (_, env, isHurried) => {
  const { runner, gates, id, state, plies } = await midCall(env);
  const stopped = runner.stop();
  if (isHurried) runner.hurry();
  await stopped;
  gates.open(2);
  await startRunner();
  await expect.poll(state).toMatchObject({ status: 'finished', moves: X_WINS, faults: [] });
  expect(plies()).toEqual([0, 1, 2, 2, 3, 4, 5, 6]);
  expect((await new EventLog(bus, UNUSED_CALL_LOG).last('*'))?.event.data).toMatchObject({
    match_id: id,
    ply: 2,
  });
});
