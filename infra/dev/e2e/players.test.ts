import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { RosterEntry } from '#contracts';
import { Arena } from '#harness/arena';
import { GATED_BOT, GATED_BOT_FILES, Gates } from '#harness/gated-bot';
import { type Stack, startStack } from '#harness/stack';
import { isRunning } from '../../../services/agent-runner/process/testing/processes.ts';

const KEY = 'sk-test-0123456789';
const shell = (script: string, more = '') =>
  `{ kind: command, command: [sh, -c, ${JSON.stringify(script)}], ${more} }`;
const AGENTS = `agents:
  gated: ${GATED_BOT}
  gated.too: ${GATED_BOT}
  mumbler: ${shell('echo "Error: 429"')}
  learner: ${shell('grep -q "not accepted" && echo "I choose column 0." || echo "3 or 4"')}
  stubborn: ${shell('echo 3')}
  crasher: ${shell('echo 3; echo "it broke" >&2; exit 7')}
  sleeper: ${shell('echo $$ >&2; exec sleep 600', 'timeout_ms: 1500')}
  flooder: ${shell('yes')}
  thinker: ${shell('printf "<think>%04000000d</think>0" 0')}
  binary: ${shell('head -c 131000 /dev/zero; head -c 20000 /dev/zero >&2')}
  leaker: ${shell('echo "$MINE"; env >&2', `env: { MINE: "\${MY_API_KEY}" }`)}
  absent: { kind: command, command: [no-such-program] }
`;

let stack: Stack;
let arena: Arena;

beforeAll(async () => {
  stack = await startStack({
    agents: AGENTS,
    files: GATED_BOT_FILES,
    env: { AGORA_RUNNER_SLOTS: '1', MY_API_KEY: KEY },
    without: ['mongodb', 'analyst'],
  });
  arena = new Arena(stack.url);
});
afterAll(() => stack?.stop());

const entryOf = async (id: string) =>
  (await arena.json<RosterEntry[]>('/api/roster')).find((agent) => agent.id === id);

describe('forfeits', () => {
  test('a second unreadable reply, even one that looks like an outage', async () => {
    const match = await arena.play('mumbler', 'random');
    expect(match).toMatchObject({ reason: 'invalid_reply', winner: 'random', rated: true, moves: [] });
    expect(match.turns).toMatchObject([
      { column: null, attempts: [{ reply: 'Error: 429\n' }, { reply: 'Error: 429\n' }] },
    ]);
  });

  test('a third full column, of which the agent is told', async () => {
    const match = await arena.play('stubborn', 'stubborn');
    expect(match).toMatchObject({ reason: 'column_full', winner_player: 'O', moves: [3, 3, 3, 3, 3, 3] });
    const told = match.turns[6]?.attempts.map(({ prompt }) =>
      prompt?.includes('Column 3 is full. The open columns are 0, 1, 2, 4, 5, 6.'),
    );
    expect(told).toEqual([false, true, true]);
  });

  test('a failed process, whatever it printed', async () => {
    const match = await arena.play('random', 'crasher');
    expect(match).toMatchObject({
      reason: 'agent_error',
      winner: 'random',
      rated: true,
      detail: expect.stringContaining('7'),
    });
    expect(match.turns[1]?.attempts).toMatchObject([{ reply: '3\n', stderr: 'it broke\n', cost_usd: null }]);
  });

  test('a timeout, which ends the process', async () => {
    const match = await arena.play('sleeper', 'random');
    expect(match).toMatchObject({
      reason: 'timeout',
      winner: 'random',
      rated: true,
      detail: 'No answer within 1.5 s.',
    });
    expect(isRunning(Number(match.turns[0]?.attempts[0]?.stderr))).toBe(false);
  });

  test('endless output, which is not rated', async () => {
    const match = await arena.play('flooder', 'random');
    expect(match).toMatchObject({
      reason: 'agent_error',
      rated: false,
      detail: expect.stringContaining('4 MiB'),
    });
  });
});

test('a retry that mends the reply costs nothing, turn after turn', async () => {
  const match = await arena.play('learner', 'stubborn');
  expect(match).toMatchObject({ reason: 'connect_four', winner: 'learner', moves: [0, 3, 0, 3, 0, 3, 0] });
  expect(match.turns[6]?.attempts.map((attempt) => attempt.outcome)).toEqual(['rejected', 'moved']);
});

test('megabytes of reasoning are kept whole, and out of the way of the move', async () => {
  const match = await arena.play('thinker', 'random', { opening: [0, 1, 0, 1, 0, 1] });
  expect(match).toMatchObject({ reason: 'connect_four', winner: 'thinker' });
  const { reply, reasoning } = match.turns[0]!.attempts[0]!;
  expect([reply, reasoning === '0'.repeat(4e6)]).toEqual(['0', true]);
});

test('the least printable replies are kept whole', async () => {
  const id = await arena.start('binary', 'random');
  await arena.watch(id);
  await expect.poll(() => arena.json('/api/history?agent=binary&status=finished')).toHaveLength(1);
  const { turns } = await arena.detail(id);
  expect(turns[0]?.attempts.map(({ reply }) => reply === '\0'.repeat(131_000))).toEqual([true, true]);
});

test("a key that an agent prints is kept nowhere, and a bot never gets the runner's logins", async () => {
  const match = await arena.play('leaker', 'random');
  expect(match.turns[0]?.attempts[0]?.reply).toBe('[secret]\n');
  expect(JSON.stringify(match) + stack.output()).not.toMatch(new RegExp(`${KEY}|NATS_URL|MY_API_KEY`));
});

test('time in the queue is off the clock, and built-in bots do not queue', async () => {
  const gates = new Gates(stack.dir, 0);
  // The first match holds the only slot for longer than the second match's clock allows.
  const blocker = await arena.start('gated', 'random');
  await gates.reached(0);
  const queued = await arena.start('stubborn', 'learner', { move_timeout_ms: 3000 });
  expect((await arena.play('random', 'random')).status).toBe('finished');
  const since = Date.parse((await arena.detail(queued)).started_at);
  await expect.poll(() => Date.now() - since).toBeGreaterThan(3200);
  expect((await arena.detail(queued)).moves).toEqual([]);
  await arena.post(`/api/game/${blocker}/cancel`);
  gates.open(0);
  expect(await arena.result(queued)).toMatchObject({ reason: 'connect_four' });
});

test("a cancel ends the agent's process, and its call is recorded", async () => {
  const gates = new Gates(stack.dir, 1);
  const id = await arena.start('gated', 'gated.too');
  const { pid } = await gates.reached(1);
  const cancelled = await arena.post(`/api/game/${id}/cancel`);
  expect(await cancelled.json()).toMatchObject({
    status: 'cancelled',
    reason: 'cancelled',
    winner: null,
    rated: false,
    moves: [0],
  });
  await expect.poll(() => isRunning(pid)).toBe(false);
  await expect
    .poll(async () => (await arena.detail(id)).turns[1])
    .toMatchObject({ agent: 'gated.too', column: null, attempts: [{ outcome: 'unused' }] });
  expect((await arena.post(`/api/game/${id}/cancel`)).status).toBe(200);
  gates.open(1);
});

test('an agent that cannot play is on the roster with the remedy, and starts nothing', async () => {
  expect(await entryOf('absent')).toMatchObject({
    available: false,
    runners: 0,
    problem: expect.stringContaining('no-such-program'),
  });
  expect(await entryOf('claude')).toMatchObject({
    available: false,
    kind: 'cli',
    problem: expect.stringContaining('AGORA_DETECT_CLIS'),
  });
  expect(await arena.json('/api/agents')).not.toContain('absent');
  const refused = await arena.post('/api/game/start', { agent_a: 'random', agent_b: 'absent' });
  expect(await refused.json()).toMatchObject({
    status: 400,
    detail: expect.stringContaining('no-such-program'),
  });
});

describe('edits without a restart', () => {
  const write = (text: string) => writeFileSync(join(stack.dir, 'agora.yaml'), text);

  test("editing a bot's file gives it a new config_id, and unrates the match that it was in", async () => {
    const gates = new Gates(stack.dir, 2);
    const id = await arena.start('gated', 'gated');
    await gates.reached(2);
    const { config_a } = await arena.detail(id);
    appendFileSync(join(stack.dir, 'gated.sh'), '# better now\n');
    await expect.poll(async () => (await entryOf('gated'))?.config_id).not.toBe(config_a);
    gates.open(2);
    expect(await arena.result(id)).toMatchObject({ reason: 'connect_four', config_a, rated: false });
  });

  test('a running match keeps the definition that it pinned', async () => {
    const gates = new Gates(stack.dir, 2);
    const id = await arena.start('gated', 'gated');
    await gates.reached(2);
    write(`agents:\n  gated: ${shell('exit 1')}\n  fresh: ${shell('echo 3')}`);
    await expect.poll(() => arena.json('/api/agents')).toEqual(expect.arrayContaining(['fresh']));
    gates.open(2);
    expect(await arena.result(id)).toMatchObject({ reason: 'connect_four', rated: true });
    expect(await arena.play('gated', 'fresh')).toMatchObject({ reason: 'agent_error' });
  });

  test('a wrong edit is reported with its line and field, and the last good file stays', async () => {
    write('agents:\n  newer:\n    kind: command\n    comand: [sh]\n');
    const problem = expect.stringContaining(
      'agora.yaml, line 4: agents.newer.comand: unknown key; did you mean "command"?',
    );
    await expect.poll(() => arena.json('/api/roster/problems')).toEqual([problem]);
    expect(await arena.json('/api/agents')).toContain('fresh');
    expect(
      await (await arena.post('/api/game/start', { agent_a: 'newer', agent_b: 'random' })).json(),
    ).toMatchObject({ detail: problem });
  });
});
