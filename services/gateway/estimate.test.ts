import { expect, test } from 'vitest';
import { type Habits, HUMAN, type RosterEntry } from '#contracts';
import { estimateOf } from './estimate.ts';

const agent = (id: string, rest: Partial<RosterEntry>): RosterEntry => ({
  ...HUMAN,
  id,
  config_id: id,
  ...rest,
});
const BOT = agent('bot', { kind: 'builtin' });
const MODEL = agent('model', { kind: 'api', price: { input: 2, output: 10, call: 0 } });
const HABITS: Habits = {
  config_id: 'model',
  games: 3,
  calls_per_game: 8,
  mean_latency_ms: 1000,
  tokens_per_call: { input: 500, output: 100 },
  cost_per_call_usd: 9,
};

function estimate(first: RosterEntry, habits: Habits[] = []) {
  const pairings = [{ a: 0, b: 1, begun: 0, wins_a: 0, wins_b: 0, draws: 0 }];
  return estimateOf({ agents: [], pairs: 5, concurrency: 4 }, { agents: [first, BOT], pairings }, habits);
}

test("rests on earlier games, at today's price", () => {
  expect(estimate(MODEL, [HABITS])).toMatchObject({
    matches: 10,
    calls: 80,
    cost_usd: expect.closeTo(0.16),
    duration_ms: 20_250,
  });
});

test("takes an agent's own limit on calls at once into account", () => {
  expect(estimate({ ...MODEL, concurrency: 1 }, [HABITS]).duration_ms).toBe(80_000);
});

test('says when it guesses', () => {
  expect(estimate(MODEL)).toMatchObject({
    cost_usd: expect.closeTo(1.03),
    duration_ms: null,
    agents: [{ basis: expect.stringContaining('a guess') }, { cost_usd: 0 }],
  });
});

test('an unknown cost is not zero', () => {
  expect(estimate(agent('cli', { kind: 'cli', has_price: false }))).toMatchObject({
    calls: 100,
    cost_usd: null,
  });
});
