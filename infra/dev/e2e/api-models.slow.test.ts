import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MATCH_LOG, type RosterEntry } from '#contracts';
import { Arena } from '#harness/arena';
import { connectToStack } from '#harness/bus';
import { type Answer, type ModelApi, type ModelCall, startModelApi } from '#harness/model-api';
import { type Stack, startStack } from '#harness/stack';
import { pause } from '#kit';
import { SEEDED } from '../../../contracts/testing/fixtures.ts';

const KEY = 'open-sesame-0123';
const PROVIDERS = ['anthropic', 'openai', 'google', 'openai-compatible'];
/** X wins with column 0. */
const ONE_TO_WIN = { opening: [0, 1, 0, 1, 0, 1] };
/** Five of these are a move's clock, which must also cover a runner's first call on a busy machine. */
const THINKING_MS = 1000;

let answer: (call: ModelCall) => Answer | Promise<Answer>;
let api: ModelApi;
let stack: Stack;
let arena: Arena;

beforeAll(async () => {
  api = await startModelApi((call) => answer(call));
  const entry = (id: string, provider: string, more = '') =>
    `  ${id}: { kind: api, provider: ${provider}, model: ${id}, base_url: "${api.url}", api_key_env: SESAME, ${more} }`;
  const entries = [
    ...PROVIDERS.map((name) => entry(name, name, 'concurrency: 8, price: { call: 0.01 }')),
    entry('pair', 'openai', 'concurrency: 2'),
    entry('local-a', 'openai'),
    entry('local-b', 'google'),
  ];
  stack = await startStack({
    agents: `agents:\n${entries.join('\n')}`,
    runners: 2,
    without: ['mongodb', 'analyst'],
    env: { SESAME: KEY },
  });
  arena = new Arena(stack.url);
});
afterAll(() => Promise.all([stack?.stop(), api?.stop()]));

const winAll = (agents: string[], rest = {}) =>
  Promise.all(agents.map((agent) => arena.play(agent, 'random', { ...ONE_TO_WIN, ...rest })));
const entryOf = async (id: string) =>
  (await arena.json<RosterEntry[]>('/api/roster')).find((agent) => agent.id === id);

/** Answers once `ready` has, and counts the calls that overlap. */
function countOverlap(ready: () => Promise<unknown>) {
  const calls = { now: 0, most: 0, total: 0 };
  answer = async () => {
    calls.total++;
    calls.most = Math.max(calls.most, ++calls.now);
    await ready();
    calls.now--;
    return { text: '0' };
  };
  return calls;
}

test(`429 or 500 to a third of calls decides no match, and no key shows (seed ${SEEDED.seed})`, async () => {
  const statuses = fc.sample(fc.constantFrom(429, 500, 200, 200, 200, 200), SEEDED);
  answer = ({ body }) => {
    const status = statuses.pop() ?? 200;
    if (status !== 200) return { status, message: `Not now, ${KEY}.` };
    return { text: body.includes('player X') ? '0' : '1', reasoning: KEY };
  };
  const matches = await Promise.all(
    PROVIDERS.map((agent, index) => arena.play(agent, PROVIDERS.at(index - 1) ?? '')),
  );
  for (const match of matches) expect(match).toMatchObject({ reason: 'connect_four', rated: true });
  const costs = matches.flatMap(({ turns }) =>
    turns.flatMap(({ attempts }) => attempts.map((a) => a.cost_usd)),
  );
  expect(costs).toHaveLength(api.calls.length);
  expect(costs.filter((cost) => cost === 0.01)).toHaveLength(7 * matches.length);
  expect(costs).toContain(0);

  const bus = await connectToStack(stack);
  const { state } = await bus.link.manager.streams.info(MATCH_LOG.stream);
  const events: string[] = [];
  for (let seq = 1; seq <= state.last_seq; seq++)
    events.push((await bus.link.manager.streams.getMessage(MATCH_LOG.stream, { seq })).string());
  await bus.close();
  const published = JSON.stringify([events, matches, stack.output(), await arena.json('/api/roster')]);
  expect(published).toContain('Not now, [secret].');
  expect(published).not.toContain(KEY);
});

test('agents on one local server take turns, off the clock', async () => {
  const calls = countOverlap(() => pause(THINKING_MS));
  await winAll(['local-a', 'local-b', 'local-a', 'local-b', 'local-a', 'local-b'], {
    move_timeout_ms: 5 * THINKING_MS,
  });
  expect(calls).toMatchObject({ most: 1, total: 6 });
});

test('a limit holds across two runners and an edit', async () => {
  const gate = new AbortController();
  const opened = new Promise((resolve) => gate.signal.addEventListener('abort', resolve));
  const calls = countOverlap(() => opened.then(() => pause(THINKING_MS)));
  const before = winAll(['pair', 'pair', 'pair', 'pair']);
  await expect.poll(() => calls.now).toBe(2);

  const file = join(stack.dir, 'agora.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace('model: pair', 'model: edited'));
  await expect.poll(() => entryOf('pair')).toMatchObject({ model: 'edited', runners: 2, concurrency: 2 });
  const after = await Promise.all([1, 2].map(() => arena.start('pair', 'random', ONE_TO_WIN)));
  await arena.play('random', 'random');
  gate.abort();

  for (const match of [...(await before), ...(await Promise.all(after.map((id) => arena.result(id))))]) {
    expect(match.reason).toBe('connect_four');
    expect(match.turns.at(-1)?.attempts).toMatchObject([{ config_id: match.config_a }]);
  }
  expect(calls).toMatchObject({ most: 2, total: 6 });
});
