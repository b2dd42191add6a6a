import { expect, test } from 'vitest';
import { estimatedCostOf, HUMAN, type RosterEntry, type UsageAverages } from '#contracts';
import { estimateOf, examEstimateOf } from './estimate.ts';

const agent = (id: string, rest: Partial<RosterEntry>): RosterEntry => ({
  ...HUMAN,
  id,
  config_id: id,
  ...rest,
});
const BOT = agent('bot', { kind: 'builtin' });
const MODEL = agent('model', { kind: 'api', price: { input: 2, output: 10, call: 0 } });
const HABITS: UsageAverages = {
  config_id: 'model',
  games: 3,
  played_out: { games: 2, moves: 12 },
  calls_per_move: 1,
  mean_latency_ms: 1000,
  tokens_per_call: { input: 500, output: 100, cached_input: 0, cache_write: 0 },
  cost_per_call_usd: 9,
};

function estimate(first: RosterEntry, habits: UsageAverages[] = []) {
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

test('forfeited games do not shrink it, and calls that had to be repeated add to it', () => {
  const forfeited = { ...HABITS, games: 50, played_out: { games: 0, moves: 0 } };
  expect(estimate(MODEL, [forfeited])).toMatchObject({ calls: 100, cost_usd: expect.closeTo(0.2) });
  expect(estimate(MODEL, [{ ...forfeited, calls_per_move: 1.5 }]).calls).toBe(150);
});

test('cached input and cache writes are priced at their own rates', () => {
  const tokens_per_call = { input: 10_000, output: 100, cached_input: 8000, cache_write: 1000 };
  const price = { input: 2, output: 10, call: 0, cached_input: 0.2, cache_write: 2.5 };
  const callUsd = (1000 * 2 + 8000 * 0.2 + 1000 * 2.5 + 100 * 10) / 1e6;
  expect(estimate({ ...MODEL, price }, [{ ...HABITS, tokens_per_call }]).cost_usd).toBeCloseTo(
    80 * callUsd,
    9,
  );
  expect(estimate(MODEL, [{ ...HABITS, tokens_per_call }]).cost_usd).toBeCloseTo(80 * 0.021, 9);
});

test.each<[Partial<RosterEntry>, number]>([
  [{ reasoning: { effort: null } }, 20_000],
  [{ reasoning: { effort: 'high' } }, 20_000],
  [{ reasoning: { effort: 'low' } }, 5000],
  [{ reasoning: { effort: 'none' } }, 1000],
  [{ reasoning: { effort: 'high' }, max_tokens: 4096 }, 4096],
  [{ kind: 'cli' }, 20_000],
  [{ max_tokens: 16 }, 16],
])('%j is assumed to write %d tokens a move', (settings, tokens) => {
  const { cost_usd, agents } = estimate({ ...MODEL, ...settings, price: { input: 0, output: 10, call: 0 } });
  expect(cost_usd).toBeCloseTo((100 * tokens * 10) / 1e6, 9);
  expect(agents[0]?.basis).toContain(`${tokens} out`);
});

test('an agent of unknown cost makes the total a lower bound', () => {
  const agents = [
    { agent: 'model', calls: 10, cost_usd: 1.5, basis: '' },
    { agent: 'cli', calls: 10, cost_usd: null, basis: '' },
  ];
  expect(estimatedCostOf({ ...estimate(MODEL), agents })).toMatchObject({
    known_cost_usd: 1.5,
    unpriced_calls: 10,
  });
});

const IN_EXAMS: UsageAverages = {
  ...HABITS,
  games: 0,
  exam_answers: 200,
  played_out: { games: 0, moves: 0 },
};

test("a tournament's estimate rests on exams when the agent has no games", () => {
  expect(estimate(MODEL, [IN_EXAMS]).agents[0]).toMatchObject({
    calls: 100,
    cost_usd: expect.closeTo(0.2),
    basis: 'its price, and the calls in its 200 earlier exam answers',
  });
});

test("an exam's estimate leaves out the answers that will be reused", () => {
  const unpriced = agent('unpriced', { kind: 'command', has_price: false });
  const plan = { agents: [MODEL, BOT, unpriced], positions: 3 };
  expect(examEstimateOf({}, plan, [IN_EXAMS], [[1, 7], [], [0, 1, 2]])).toMatchObject({
    calls: 2,
    cost_usd: expect.closeTo(0.004),
    agents: [
      { calls: 2, reused: 1 },
      { calls: 0, reused: 0 },
      { calls: 0, reused: 3, cost_usd: 0 },
    ],
  });
  expect(examEstimateOf({}, plan, [], [])).toMatchObject({ calls: 6, cost_usd: null, duration_ms: null });
});

test("an exam's time includes Agora's own work, which is most of it for a fast agent", () => {
  const durationAt = (mean_latency_ms: number) =>
    examEstimateOf({}, { agents: [MODEL], positions: 5000 }, [{ ...IN_EXAMS, mean_latency_ms }], [])
      .duration_ms;
  expect(durationAt(50)).toBe(81_250);
  expect(durationAt(8000)).toBe(5_050_000);
  expect(examEstimateOf({}, { agents: [BOT], positions: 800 }, [], []).duration_ms).toBe(1000);
});
