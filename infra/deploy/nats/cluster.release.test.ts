/** Agora on three real NATS nodes, from cluster.conf, while they die one at a time. */
import { once } from 'node:events';
import { createConnection, createServer } from 'node:net';
import { join } from 'node:path';
import { AckPolicy, connect, type StreamInfo } from 'nats';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { connectBus } from '#harness/bus';
import { Gates } from '#harness/gated-bot';
import { agentsFolder, type InlineStack, startInline, startReady } from '#harness/light-stack';
import { provideForTests } from '#harness/local-server';
import { scratchFolder } from '#harness/run';
import { createDatabase } from '#harness/servers';
import { Bus, createLogger } from '#kit';
import { X_WINS } from '../../../contracts/testing/fixtures.ts';
import { agentRunner } from '../../../services/agent-runner/app.ts';
import { backup } from '../../stack/backup/backup.ts';
import { restore } from '../../stack/backup/restore.ts';
import { SILENT } from '../../stack/logs/terminal.ts';
import { LOOPBACK, pickPort } from '../../stack/ports.ts';
import { launch } from '../../stack/process/child.ts';
import { NATS_CONFIG, nats } from '../../stack/servers/nats.ts';
import { readSettings } from '../../stack/settings.ts';

const PASSWORDS = {
  AGORA_NATS_SERVICE_PASSWORD: 'service',
  AGORA_NATS_OUTSIDE_PASSWORD: 'outside',
  AGORA_NATS_ROUTE_PASSWORD: 'route',
};
const agents = agentsFolder({
  agents: { gated: { kind: 'command', command: ['sh', 'gated.sh'], price: { call: 1 } } },
});

let nodes: Awaited<ReturnType<typeof startNodes>>;
let env: NodeJS.ProcessEnv;
let stack: InlineStack;
let bus: Bus;

async function startNodes() {
  const binary = await provideForTests(nats, scratchFolder('nats'));
  const routePorts = [await pickPort(), await pickPort(), await pickPort()];
  const routes = routePorts.map((port) => `nats://route:route@${LOOPBACK}:${port}`);
  const startNode = async (routePort: number, place: number) => {
    const { program, url } = await nats.prepare(binary, scratchFolder('node'), readSettings({}));
    const name = `node${place}`;
    program.args = program.args.map((arg) => (arg === NATS_CONFIG ? join(arg, '../cluster.conf') : arg));
    Object.assign(program.env, PASSWORDS, {
      AGORA_NATS_NODE: name,
      AGORA_NATS_CLUSTER_LISTEN: `"${LOOPBACK}:${routePort}"`,
      AGORA_NATS_ROUTES: JSON.stringify(routes),
    });
    let child = launch(program);
    await child.becomesReady();
    return {
      name,
      host: new URL(url).host,
      kill: () => child.kill(),
      async start() {
        child = launch(program);
        await child.becomesReady();
      },
    };
  };
  return Promise.all(routePorts.map(startNode));
}

const urlOf = (some: { host: string }[]) => some.map(({ host }) => `nats://agora:service@${host}`).join();
const startStack = (more = {}) => startInline(['game-engine', 'history', 'gateway'], { ...env, ...more });

async function startRunner(NATS_URL = env.NATS_URL) {
  const runner = await startReady(agentRunner, { ...agents.env, NATS_URL, AGORA_SERVICES: 'game-engine' });
  onTestFinished(() => {
    runner.hurry();
    return runner.stop();
  });
  return runner;
}

/** Every stream and consumer that has fewer than this many current copies. */
async function lacking(copies: number) {
  const { streams, consumers } = bus.link.manager;
  const all: Pick<StreamInfo, 'cluster'>[] = [];
  for await (const stream of streams.list()) {
    // A bucket's watcher is a temporary consumer with one copy, which its client creates again when it is lost.
    const listed = await consumers.list(stream.config.name).next();
    all.push(stream, ...listed.filter(({ config }) => !config.filter_subject?.startsWith('$KV.')));
  }
  const copiesOf = ({ cluster }: (typeof all)[number]) =>
    cluster?.leader ? 1 + (cluster.replicas ?? []).filter(({ current }) => current).length : 0;
  return all.length === 0 ? ['everything'] : all.filter((each) => copiesOf(each) !== copies);
}

async function leaderOf(stream: string, consumer?: string) {
  const { streams, consumers } = bus.link.manager;
  const info = await (consumer
    ? consumers.info(stream, bus.link.consumerName(consumer))
    : streams.info(stream));
  return nodes.find(({ name }) => name === info.cluster?.leader)!;
}

async function lose(node: (typeof nodes)[number]) {
  await node.kill();
  onTestFinished(async () => {
    await node.start();
    await expect.poll(() => lacking(3)).toEqual([]);
  }, 120_000);
  return performance.now();
}

/** An address whose first connection goes to one node, and every later one to another. */
async function firstThen(...order: { host: string }[]) {
  const relay = createServer((client) => {
    const { hostname, port } = new URL(`nats://${(order.length > 1 ? order.shift() : order[0])?.host}`);
    const node = createConnection(Number(port), hostname);
    for (const side of [client, node])
      side.on('error', () => {}).on('close', () => [client.destroy(), node.destroy()]);
    client.pipe(node).pipe(client);
  });
  const port = await pickPort();
  await once(relay.listen(port, LOOPBACK), 'listening');
  onTestFinished(() => void relay.close());
  return { host: `${LOOPBACK}:${port}` };
}

beforeAll(async () => {
  nodes = await startNodes();
  env = { NATS_URL: urlOf(nodes), DATABASE_URL: (await createDatabase()).url };
  bus = new Bus(urlOf(nodes).split(','), 'test', createLogger('test', 'silent'));
  await bus.nextLink(AbortSignal.timeout(90_000));
});

afterAll(async () => {
  await stack?.stop();
  await bus?.close();
  await Promise.all(nodes?.map((node) => node.kill()) ?? []);
});

test('the setting gives existing streams, buckets and consumers their replicas, and its absence takes none', async () => {
  stack = await startStack();
  const runner = await startRunner();
  const match = await stack.arena.play('random', 'random');
  expect(await lacking(1)).toEqual([]);
  await runner.stop();
  await stack.stop();

  stack = await startStack({ AGORA_STREAM_REPLICAS: '3' });
  await (await connectBus(urlOf(nodes.slice(0, 1)))).close();
  await expect.poll(() => lacking(3)).toEqual([]);
  expect(await stack.arena.watch(match.id)).not.toEqual([]);
});

test('more replicas than nodes are refused by name', async () => {
  const log = createLogger('test', 'silent');
  const warn = vi.spyOn(log, 'warn');
  const greedy = new Bus(urlOf(nodes).split(','), 'test', log, 5);
  onTestFinished(() => greedy.close());
  await expect
    .poll(() => warn.mock.calls.join())
    .toMatch(/cannot keep 5 replicas of MATCHES .* lower AGORA_STREAM_REPLICAS/);
  expect(greedy.connected).toBe(false);
});

test.each([
  ['MATCHES', undefined],
  ['MOVE_JOBS', undefined],
  ['MATCHES', 'game-engine'],
])('losing the leader of %s %s in mid-call loses nothing and repeats no call', async (stream, consumer) => {
  // One call ends during the election. The other's runner was connected to the lost node, and outlasts its lease.
  const victim = await leaderOf(stream, consumer);
  const survivors = nodes.filter((node) => node !== victim);
  await startRunner(urlOf([await firstThen(victim, survivors[0]!)]));
  const gates = new Gates(agents.dir, 2, 4);
  const id = await stack.arena.start('gated', 'gated');
  const long = await stack.arena.start('gated', 'gated', { opening: X_WINS.slice(0, 4) });
  const watched = stack.arena.watch(id);
  await Promise.all([gates.reached(2), gates.reached(4)]);
  await startRunner(urlOf(survivors));

  const lostAt = await lose(victim);
  gates.open(2);
  await gates.reached(3);
  console.log(
    `${stream} ${consumer ?? ''}: the next move began after ${Math.round(performance.now() - lostAt)} ms`,
  );
  const queue = async () =>
    (await bus.link.manager.consumers.list('MOVE_JOBS').next()).find(({ name }) => name.startsWith('gated'));
  await expect.poll(async () => (await queue())?.num_redelivered).toBeGreaterThan(0);
  const offers = (await queue())?.delivered.consumer_seq ?? 0;
  await expect.poll(async () => (await queue())?.delivered.consumer_seq).toBeGreaterThan(offers + 1);
  gates.open(4);

  for (const each of [id, long]) {
    await expect
      .poll(() => stack.arena.detail(each))
      .toMatchObject({ status: 'finished', reason: 'connect_four', moves: X_WINS, rated: each === id });
  }
  expect(
    gates
      .calls()
      .map(({ ply }) => ply)
      .sort(),
  ).toEqual([0, 1, 2, 3, 4, 4, 5, 5, 6, 6]);
  expect(await watched).toEqual(await stack.arena.watch(id));
});

test('matches in full flight, their viewers and an outside consumer lose nothing with the leader', async () => {
  const victim = await leaderOf('MATCHES');
  const outside = await connect({ servers: nodes.map(({ host }) => host), user: 'outside', pass: 'outside' });
  onTestFinished(() => outside.close());
  const config = { durable_name: 'outsider', ack_policy: AckPolicy.Explicit, ack_wait: 2e9 };
  await (await outside.jetstreamManager()).consumers.add('MATCHES', config);
  const heard = new Set<number>();
  const messages = await (await outside.jetstream().consumers.get('MATCHES', 'outsider')).consume({
    expires: 2000,
    callback(message) {
      heard.add(message.seq);
      message.ack();
    },
  });

  onTestFinished(() => void messages.stop());

  await Promise.all([startRunner(), startRunner()]);
  const gates = new Gates(agents.dir, 0);
  const ids = await Promise.all(Array.from({ length: 20 }, () => stack.arena.start('gated', 'gated')));
  const viewers = ids.map((id) => stack.arena.events(`/api/game/${id}/stream`));
  const firsts = await Promise.all(viewers.map((viewer) => viewer.next()));
  const watched = viewers.map(async (viewer, place) => {
    const seen = [firsts[place]?.value];
    for await (const event of viewer) seen.push(event);
    return seen;
  });
  gates.open(0);
  await vi.waitUntil(() => gates.calls().length > 40, { timeout: 60_000, interval: 5 });
  await lose(victim);

  for (const [place, id] of ids.entries()) {
    await expect
      .poll(() => stack.arena.detail(id))
      .toMatchObject({ status: 'finished', moves: X_WINS, rated: true });
    expect(await watched[place]).toEqual(await stack.arena.watch(id));
  }
  expect(gates.calls()).toHaveLength(ids.length * X_WINS.length);
  const { state } = await bus.link.manager.streams.info('MATCHES');
  await expect.poll(() => heard.size).toBe(state.messages);
});

test('a backup of the cluster is restored into it with its replicas', async () => {
  const settings = readSettings({ ...env, AGORA_HOME: scratchFolder('home') });
  const around = {
    settings,
    terminal: SILENT,
    signal: new AbortController().signal,
  };
  const file = join(scratchFolder('backup'), 'cluster.tar.gz');
  const before = await stack.arena.json<{ id: string }[]>('/api/history');
  await backup({ file, overwrite: false, without: ['mongodb'] }, around);
  await stack.stop();
  await restore({ file, replace: true }, around);

  stack = await startStack();
  await startRunner();
  await expect.poll(() => lacking(3)).toEqual([]);
  expect(await stack.arena.json('/api/history')).toEqual(before);
  expect(await stack.arena.play('random', 'random')).toMatchObject({ status: 'finished' });
});
