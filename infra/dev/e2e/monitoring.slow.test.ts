import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { REPORT_CHANNEL, systemSchema } from '#contracts';
import { Arena } from '#harness/arena';
import { GATED_BOT_FILES, Gates } from '#harness/gated-bot';
import { startReceiver } from '#harness/otlp-receiver';
import { scratchFolder } from '#harness/run';
import { Channel, startService } from '#kit';
import { agentRunner } from '../../../services/agent-runner/app.ts';
import { gameEngine } from '../../../services/game-engine/app.ts';
import { gateway } from '../../../services/gateway/app.ts';
import { history } from '../../../services/history/app.ts';
import { startHarness } from '../../../services/history/testing/harness.ts';
import { pickPort } from '../../stack/ports.ts';

const AGORA_SERVICES = 'gateway,game-engine,agent-runner,history';

async function startServices(more: Record<string, string> = {}) {
  const [harness, dir] = [await startHarness(), scratchFolder('monitoring')];
  const AGORA_CONFIG = join(dir, 'agora.yaml');
  writeFileSync(
    AGORA_CONFIG,
    'agents: { gated.v1: { kind: command, command: [sh, gated.sh], price: { call: 0.25 } } }',
  );
  writeFileSync(
    join(dir, 'gated.sh'),
    `env > seen.txt; echo "a private remark"\n${GATED_BOT_FILES['gated.sh']}`,
  );
  const env = { AGORA_SERVICES, AGORA_CONFIG, AGORA_DETECT_CLIS: 'false', ...more };
  const AGORA_PORT = String(await pickPort());
  const running = await Promise.all([
    harness.run(agentRunner, env),
    harness.run(gameEngine, env),
    harness.run(gateway, { ...env, AGORA_PORT }),
  ]);
  await expect.poll(running[0].check).toBeNull();
  return { harness, dir, env, running, arena: new Arena(`http://127.0.0.1:${AGORA_PORT}`) };
}

/** The sum of every series whose line starts so. */
async function scrape(arena: Arena, ...starts: string[]) {
  const lines = (await (await arena.get('/metrics')).text()).split('\n');
  return starts.map((start) => {
    const values = lines
      .filter((line) => line.startsWith(start))
      .map((line) => Number(line.split(' ').at(-1)));
    return values.length > 0 ? values.reduce((sum, value) => sum + value) : null;
  });
}

test('one gateway shows every replica, what waits, and what was spent', async () => {
  const { harness, dir, env, running, arena } = await startServices();
  const system = async () => systemSchema.parse(await arena.json('/api/system'));
  const replicasOf = async (service: string) =>
    (await system()).services.find(({ name }) => name === service)?.replicas;
  const AGORA_HEALTH_PORT = String(await pickPort());
  const cutOff = await harness.run(history, {
    DATABASE_URL: `${harness.databaseUrl}_absent`,
    AGORA_HEALTH_PORT,
  });
  await harness.run(gameEngine, env);
  const gates = new Gates(dir, 2, 6);
  const id = await arena.start('gated.v1', 'gated.v1');
  await gates.reached(2);

  await expect.poll(system).toMatchObject({
    services: [
      { name: 'gateway', replicas: [{ status: 'ready' }] },
      { name: 'game-engine', replicas: [{ status: 'ready' }, { status: 'ready' }] },
      {
        name: 'agent-runner',
        replicas: [{ runner: { slots: 8, busy: 1, agents: expect.arrayContaining(['gated.v1']) } }],
      },
      { name: 'history', replicas: [{ status: 'unready', problem: expect.stringContaining('Postgres') }] },
    ],
    queues: [{ kind: 'moves', name: 'gated.v1', depth: 1, oldest_age_ms: expect.toSatisfy((ms) => ms > 0) }],
    consumers: expect.arrayContaining([
      { stream: 'MATCHES', consumer: 'game-engine', lag: 0, oldest_age_ms: 0 },
      { stream: 'MATCHES', consumer: 'history', lag: 3, oldest_age_ms: expect.toSatisfy((ms) => ms > 0) },
    ]),
    set_aside: [],
  });
  const expected = {
    'agora_queue_depth{kind="moves",name="gated.v1"}': 1,
    'agora_queue_depth{kind="moves",name="random"}': 0,
    'agora_consumer_lag{stream="MATCHES",consumer="history"}': 3,
    'agora_ready_replicas{service="game-engine"}': 2,
    'agora_ready_replicas{service="history"}': 0,
    'agora_moves_total{service="game-engine",instance=': 2,
    'agora_move_seconds_count{kind="command"': 2,
    'agora_spend_usd_total{work="match",agent="gated.v1",service="agent-runner"': 0.5,
    'agora_runner_slots{state="free"': 7,
    'agora_http_request_seconds_count{route="/api/game/start"': 1,
    'agora_set_aside_messages{': 0,
    'nodejs_version_info{': 5,
  };
  await expect.poll(() => scrape(arena, ...Object.keys(expected))).toEqual(Object.values(expected));
  const own = await fetch(`http://127.0.0.1:${AGORA_HEALTH_PORT}/metrics`);
  expect(await own.text()).toMatch(/^nodejs_heap_size_used_bytes \d+$/m);

  await cutOff.stop();
  await expect.poll(() => replicasOf('history')).toEqual([]);
  await harness.run(history);
  gates.open(2);
  await gates.reached(6);
  const stopped = running[0].stop();
  await expect
    .poll(() => replicasOf('agent-runner'))
    .toMatchObject([{ status: 'draining', runner: { busy: 1 } }]);
  gates.open(6);
  await stopped;
  expect(await arena.result(id)).toMatchObject({ reason: 'connect_four' });
}, 120_000);

test('a replica that falls silent is shown so, and without NATS a gateway still gives its own metrics', async () => {
  const harness = await startHarness();
  const arena = new Arena(await harness.serve(gateway, { AGORA_SERVICES: 'gateway' }));
  const replicas = async () =>
    systemSchema.parse(await arena.json('/api/system')).services.flatMap(({ replicas }) => replicas);
  const reports = harness.bus.link.nats.subscribe('agora.private.v1.channel.report.*', { max: 1 });
  await replicas();
  for await (const message of reports) {
    const report = REPORT_CHANNEL.schema.parse(message.json());
    const replica = { ...report.replica, service: 'analyst', instance: 'killed' } as const;
    new Channel(harness.bus, REPORT_CHANNEL).publish(message.subject.split('.').at(-1)!, {
      ...report,
      replica,
    });
  }
  await expect.poll(replicas).toMatchObject([{ status: 'ready' }, { instance: 'killed', status: 'silent' }]);

  // The receiver is only a port of our own at which no NATS answers.
  const notNats = await startReceiver();
  onTestFinished(notNats.stop);
  const AGORA_PORT = String(await pickPort());
  const env = { NATS_URL: notNats.url.replace('http', 'nats'), AGORA_PORT, AGORA_LOG_LEVEL: 'silent' };
  const alone = await startService(gateway, env);
  onTestFinished(alone.stop);
  const [up, heap] = await scrape(
    new Arena(`http://127.0.0.1:${AGORA_PORT}`),
    'agora_nats_up',
    'nodejs_heap_size_used_bytes{service="gateway"',
  );
  expect([up, heap! > 0]).toEqual([0, true]);
});

test('one trace follows a move across the services, and agents see nothing of it', async () => {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  vi.stubEnv('OTEL_EXPORTER_OTLP_HEADERS', 'authorization=collector-secret');
  const { harness, dir, env, running, arena } = await startServices({
    OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url,
  });
  const recorder = await harness.run(history, env);
  const traceId = 'ab'.repeat(16);
  const headers = { traceparent: `00-${traceId}-${'cd'.repeat(8)}-01` };
  const started = await arena.post('/api/game/start', { agent_a: 'gated.v1', agent_b: 'gated.v1' }, headers);
  const { game_id } = (await started.json()) as { game_id: string };
  await expect.poll(() => arena.json(`/api/history?status=finished`)).toMatchObject([{ id: game_id }]);
  await Promise.all([...running, recorder].map((service) => service.stop()));

  const move = 'game-engine: issue move > agent-runner: make move';
  const first = `… > gateway: POST /api/game/start > game-engine: start > ${move}`;
  const steps = ['agent-runner: model call', 'game-engine: answer > history: store'];
  await expect
    .poll(receiver.paths)
    .toEqual(
      expect.arrayContaining([first, move].flatMap((path) => steps.map((step) => `${path} > ${step}`))),
    );
  const calls = () => receiver.spans.filter(({ name }) => name === 'model call');
  await expect.poll(() => new Set(calls().map((span) => span.traceId)).size).toBe(7);
  expect(calls().map((span) => span.traceId)).toContain(traceId);
  expect(receiver.spans.flatMap(({ links = [] }) => links)).toContainEqual(
    expect.objectContaining({ traceId }),
  );
  expect(receiver.bodies.join()).not.toMatch(/private remark|Connect Four/);
  expect(readFileSync(join(dir, 'seen.txt'), 'utf8')).not.toMatch(/OTEL_|TRACEPARENT/i);
});
