import { KvWatchInclude } from 'nats';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type MatchSummary, whyUnplayable } from '#contracts';
import { Arena } from '#harness/arena';
import { connectToStack } from '#harness/bus';
import { GATED_BOT, GATED_BOT_FILES, Gates } from '#harness/gated-bot';
import { type Stack, startStack } from '#harness/stack';
import type { Bus } from '#kit';
import { X_WINS } from '../../../contracts/testing/fixtures.ts';
import { isRunning } from '../../../services/agent-runner/process/testing/processes.ts';

const EACH_PLY_ONCE = [...X_WINS.keys()];

let stack: Stack;
let arena: Arena;
let bus: Bus;

beforeAll(async () => {
  stack = await startStack({
    agents: `agents: { gated: ${GATED_BOT} }`,
    files: GATED_BOT_FILES,
    runners: 2,
    env: { AGORA_DRAIN_MS: '20000' },
    without: ['mongodb', 'analyst'],
  });
  arena = new Arena(stack.url);
  bus = await connectToStack(stack);
});

afterAll(async () => {
  await bus?.close();
  await stack?.stop();
});

/** Sends SIGKILL, and gives a way to wait until the stack is whole again. */
async function kill(name: string, pid?: number) {
  const before = await stack.pids(name);
  const victim = pid ?? before[0]!;
  process.kill(victim, 'SIGKILL');
  return async () => {
    await expect
      .poll(async () => (await stack.pids(name)).filter((each) => each !== victim))
      .toHaveLength(before.length);
    await expect.poll(async () => (await arena.get('/readyz')).status).toBe(200);
  };
}

async function expectRightMatch(id: string, rating: object = { rated: true }) {
  const match = await arena.result(id);
  expect(match).toMatchObject({
    status: 'finished',
    reason: 'connect_four',
    winner_player: 'X',
    ...rating,
    moves: X_WINS,
  });
  expect(
    match.turns.map((turn) => turn.attempts.filter((attempt) => attempt.outcome !== 'unused').length),
  ).toEqual(X_WINS.map(() => 1));
  await expect
    .poll(async () => (await arena.json<MatchSummary[]>('/api/history')).filter((each) => each.id === id))
    .toMatchObject([{ status: 'finished' }]);
  return match;
}

test.each(['game-engine', 'history', 'nats', 'postgres'])(
  'kill -9 of %s in mid-call loses nothing and repeats no call',
  async (name) => {
    const gates = new Gates(stack.dir, 2, 4);
    const id = await arena.start('gated', 'gated');
    const watched = arena.watch(id);

    // First the call outlasts the restart. After NATS's, its job is issued again, and no runner may act on that.
    await gates.reached(2);
    await (await kill(name))();
    if (name === 'nats') {
      const deliveries = async () =>
        (await bus.link.manager.consumers.list('MOVE_JOBS').next()).reduce(
          (sum, queue) => sum + queue.delivered.consumer_seq,
          0,
        );
      await expect.poll(deliveries).toBeGreaterThan(1);
    }
    gates.open(2);

    // Then the answer comes while the victim is down.
    await gates.reached(4);
    const recovered = await kill(name);
    gates.open(4);
    await recovered();

    await expectRightMatch(id);
    expect(gates.calls().map((call) => call.ply)).toEqual(EACH_PLY_ONCE);
    expect(await watched).toEqual(await arena.watch(id));
  },
);

test('kill -9 of a runner repeats its own call and no other, and ends its agent', async () => {
  const gates = new Gates(stack.dir, 2, 4);
  const id = await arena.start('gated', 'gated');

  const { runnerPid } = await gates.reached(2);
  await (
    await kill(
      'agent-runner',
      (await stack.pids('agent-runner')).find((pid) => pid !== runnerPid),
    )
  )();
  gates.open(2);

  const doomed = await gates.reached(4);
  const recovered = await kill('agent-runner', doomed.runnerPid);
  await expect.poll(() => isRunning(doomed.pid)).toBe(false);
  gates.open(4);
  await recovered();

  await expectRightMatch(id);
  expect(gates.calls().map((call) => call.ply)).toEqual([0, 1, 2, 3, 4, 4, 5, 6]);
});

test('a runner that is told to stop delivers the answer that it was waiting for', async () => {
  const gates = new Gates(stack.dir, 2);
  const id = await arena.start('gated', 'gated');
  const { runnerPid } = await gates.reached(2);

  const changes = await (await bus.link.jetstream.views.kv('ROSTER')).watch({
    include: KvWatchInclude.UpdatesOnly,
  });
  process.kill(runnerPid, 'SIGTERM');
  for await (const change of changes) if (change.operation === 'DEL') break;
  gates.open(2);

  await expectRightMatch(id);
  expect(gates.calls().map((call) => call.ply)).toEqual(EACH_PLY_ONCE);
  await expect.poll(() => isRunning(runnerPid)).toBe(false);
});

test('an agent that is signalled together with its runner, as when a host shuts down, has not lost', async () => {
  const gates = new Gates(stack.dir, 2);
  await expect.poll(() => stack.pids('agent-runner')).toHaveLength(2);
  const id = await arena.start('gated', 'gated');
  const { pid, runnerPid } = await gates.reached(2);
  process.kill(pid, 'SIGTERM');
  process.kill(runnerPid, 'SIGTERM');
  gates.open(2);
  await expectRightMatch(id);
});

test('a service can stop while NATS is silent', async () => {
  const [[nats], [history]] = await Promise.all([stack.pids('nats'), stack.pids('history')]);
  process.kill(nats!, 'SIGSTOP');
  try {
    process.kill(history!, 'SIGTERM');
    await expect.poll(() => isRunning(history!)).toBe(false);
  } finally {
    process.kill(nats!, 'SIGCONT');
  }
  await expect.poll(async () => (await arena.get('/readyz')).status).toBe(200);
});

test('a runner frozen past the clock costs the agent nothing, and its call is still recorded', async () => {
  const gates = new Gates(stack.dir, 2);
  const id = await arena.start('gated', 'gated', { move_timeout_ms: 4000 });
  const { runnerPid } = await gates.reached(2);
  process.kill(runnerPid, 'SIGSTOP');
  try {
    gates.open(2);
    await arena.watch(id);
  } finally {
    process.kill(runnerPid, 'SIGCONT');
  }
  await expectRightMatch(id, { rated: false, unrated_reason: expect.stringContaining('its own timeout') });
  await expect
    .poll(async () => (await arena.detail(id)).turns[2]?.attempts.map((attempt) => attempt.outcome))
    .toEqual(['moved', 'unused']);
});

test('quick matches all finish, legal and unforfeited, while each part dies under them', async () => {
  const ids: string[] = [];
  for (const name of ['game-engine', 'nats', 'agent-runner', 'history']) {
    ids.push(...(await Promise.all(Array.from({ length: 15 }, () => arena.start('random', 'greedy')))));
    await (await kill(name))();
  }
  for (const id of ids) {
    const match = await arena.result(id);
    expect(['connect_four', 'draw']).toContain(match.reason);
    expect(whyUnplayable(match.moves.slice(0, -1))).toBeNull();
    expect(match.turns.map((turn) => turn.column)).toEqual(match.moves);
  }
  await expect.poll(() => arena.json('/api/history?status=playing')).toEqual([]);
  await expect
    .poll(
      async () =>
        (await bus.link.manager.consumers.info('MATCHES', bus.link.consumerName('game-engine')))
          .num_ack_pending,
    )
    .toBe(0);
}, 120_000);
