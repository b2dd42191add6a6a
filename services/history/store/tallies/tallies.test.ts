import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DRAWN_GAME, SEEDED, wholeGames, X_WINS } from '../../../../contracts/testing/fixtures.ts';
import { readProfile, readUsageAverages } from '../../requests/ratings.ts';
import { startHarness } from '../../testing/harness.ts';
import { ratingsIn, record } from '../../testing/record.ts';
import { configOf, game, graded, unusedCall } from '../../testing/records.ts';

const OTHER_WIN = [2, 3, 2, 3, 2, 3, 2];
const UNREADABLE = { fault: { kind: 'invalid_reply', message: 'No column.' } } as const;
const CUT_OFF = { fault: { kind: 'invalid_reply', cause: 'token_limit', message: 'Cut.' } } as const;
const BUSY = { fault: { kind: 'provider_unavailable', message: 'Later.' } } as const;
const REFUSED = { fault: { kind: 'provider_refused', message: 'No credit.' } } as const;
const PRICED = { cost_usd: 0.01, tokens: { input: 90, output: 10 }, latency_ms: 200, model: 'm-1' };
const LATER = '2026-02-01T00:00:00.000Z';

test('every figure counts each match once, however its parts reach two replicas', async () => {
  const won = game('ada', 'bob', X_WINS, { attempt: PRICED });
  const repeated = game('ada', 'bob', X_WINS, { attempt: PRICED });
  const drawn = game('bob', 'ada', DRAWN_GAME, { attempt: PRICED });
  const forfeited = game('bob', 'ada', [UNREADABLE, UNREADABLE], { attempt: PRICED });
  const events = [
    ...[won, repeated, drawn, forfeited].flat(),
    ...[
      graded(won, [5]),
      graded(repeated, [5]),
      graded(drawn),
      unusedCall(won, { ...PRICED, cost_usd: 0.11 }),
    ],
  ];
  const [orderly, chaotic] = [await startHarness(), await startHarness()];
  await record(orderly, events);
  const replicas = fc.sample(fc.shuffledSubarray(events, { minLength: events.length }), {
    seed: 4,
    numRuns: 2,
  });
  await Promise.all(
    replicas.map(async (shuffled) => {
      while (shuffled.length > 0) await record(chaotic, shuffled.splice(0, 5));
    }),
  );

  const [ada, bob] = await ratingsIn(orderly);
  expect(ada).toMatchObject({
    agent: 'ada',
    model: 'm-1',
    games: 4,
    distinct_games: 3,
    graded_games: 3,
    wins: 3,
    draws: 1,
    losses: 0,
  });
  expect(ada).toMatchObject({
    accuracy: 1,
    forfeits: 0,
    provisional: true,
    cost_per_game_usd: 0.1,
    tokens_per_game: 750,
  });
  expect(bob).toMatchObject({
    accuracy: 25 / 27,
    blunder_rate: 2 / 27,
    forfeits: 1,
    unreadable_rate: 2 / 29,
  });
  expect(Math.abs(bob!.median_latency_ms! - 200)).toBeLessThan(3);
  const profile = await readProfile(orderly.db, { agent: 'bob' });
  expect(profile).toMatchObject({
    value: {
      versions: [{ games: 4 }],
      head_to_head: [{ agent: 'ada', wins: 0, draws: 1, losses: 3 }],
      worst_blunders: [
        { opponent: 'ada', moves: X_WINS.slice(0, 5), column: 1, threw_away: 'draw', missed_block: true },
      ],
    },
  });
  expect(await ratingsIn(chaotic)).toEqual([ada, bob]);
  expect(await readProfile(chaotic.db, { agent: 'bob' })).toEqual(profile);
});

test('a rating belongs to a configuration, and self-play and unrated matches count for none', async () => {
  const harness = await startHarness();
  await record(harness, [
    ...game('ada', 'bob', X_WINS),
    ...game('ada', 'bob', [3, ...X_WINS], { setup: { config_a: configOf('edited') }, time: LATER }),
    ...game('twin', 'bob', OTHER_WIN, { setup: { config_a: configOf('ada') }, time: LATER }),
    ...game('ada', 'twin', X_WINS, { setup: { config_b: configOf('ada') } }),
    ...game('cy', 'cy', X_WINS, { setup: { config_b: configOf('cy again') } }),
    ...game('di', 'bob', [REFUSED]),
    ...game('ed', 'bob', [3]),
  ]);

  expect(await ratingsIn(harness)).toMatchObject([
    { agent: 'twin', aliases: ['ada'], config_id: configOf('ada'), wins: 2, games: 2 },
    { agent: 'bob', games: 3 },
    { agent: 'ada', aliases: [], config_id: configOf('edited'), losses: 1 },
  ]);
  expect(await readProfile(harness.db, { agent: 'ada' })).toMatchObject({
    value: { config_id: configOf('edited') },
  });
  expect(await readProfile(harness.db, { agent: 'ada', config_id: configOf('ada') })).toMatchObject({
    value: { rating: { wins: 2 } },
  });
  expect(await readProfile(harness.db, { agent: 'di' })).toMatchObject({
    value: { rating: null, head_to_head: [] },
  });
  for (const unknown of [{ agent: 'nobody' }, { agent: 'ada', config_id: configOf('bob') }])
    expect(await readProfile(harness.db, unknown)).toMatchObject({ problem: { status: 404 } });
});

test('an unknown cost is null, a built-in bot is free, and habits go by what is known', async () => {
  const harness = await startHarness();
  await record(harness, [
    ...game('ada', 'bob', X_WINS, { attempt: PRICED }),
    ...game('ada', 'bob', OTHER_WIN, { attempt: { latency_ms: 100 } }),
    ...game('cy', 'di', X_WINS, { attempt: { prompt: null } }),
  ]);
  const ratings = await ratingsIn(harness);
  expect(ratings.find(({ agent }) => agent === 'ada')).toMatchObject({
    cost_per_game_usd: null,
    known_cost_per_game_usd: 0.02,
    cost_is_lower_bound: true,
    tokens: { input: 360, output: 40, cached_input: null, unreported_calls: 4 },
    tokens_per_game: null,
    accuracy: null,
  });
  expect(ratings.find(({ agent }) => agent === 'cy')).toMatchObject({
    cost_per_game_usd: 0,
    tokens_per_game: 0,
  });
  expect(ratings.map(({ group }) => group)).toEqual([1, 1, 2, 2]);
  expect(await readUsageAverages(harness.db, ['ada', 'nobody'].map(configOf))).toEqual([
    {
      config_id: configOf('ada'),
      games: 2,
      played_out: { games: 2, moves: 8 },
      calls_per_move: 1,
      mean_latency_ms: 150,
      tokens_per_call: { ...PRICED.tokens, cached_input: 0, cache_write: 0 },
      cost_per_call_usd: 0.01,
    },
  ]);
  expect(await readUsageAverages(harness.db, [configOf('di')])).toMatchObject([
    { played_out: { games: 1, moves: 3 }, cost_per_call_usd: 0 },
  ]);
});

test('a cut reply, a full column and an unreadable reply are counted apart, as are the kinds of token', async () => {
  const harness = await startHarness();
  const tokens = { input: 90, output: 10, cached_input: 60, cache_write: 0, reasoning: 7 };
  const answers = [0, 0, 0, 0, 0, 0, 0, 0, CUT_OFF, 1, 2, UNREADABLE, CUT_OFF];
  await record(harness, game('ada', 'bob', answers, { attempt: { ...PRICED, tokens } }));
  expect(await ratingsIn(harness)).toMatchObject([
    { agent: 'bob', unreadable_rate: 0, token_limit_rate: 0, column_full_rate: 0 },
    {
      unreadable_rate: 1 / 9,
      token_limit_rate: 2 / 9,
      column_full_rate: 2 / 9,
      tokens: {
        input: 810,
        output: 90,
        cached_input: 540,
        cache_write: 0,
        reasoning: 63,
        unreported_calls: 0,
      },
    },
  ]);
  expect(await readUsageAverages(harness.db, [configOf('ada')])).toMatchObject([
    { calls_per_move: 9 / 5, tokens_per_call: { input: 90, cached_input: 60 } },
  ]);
});

test('habits take the length of a game from those played out, and the cost of a call from those paid for', async () => {
  const harness = await startHarness();
  await record(harness, [
    ...game('ada', 'bob', X_WINS, { attempt: PRICED }),
    ...game('ada', 'bob', [3, UNREADABLE, UNREADABLE], { attempt: PRICED }),
    ...game('ada', 'bob', [BUSY, BUSY, 3, UNREADABLE, UNREADABLE], { attempt: { cost_usd: 0 } }),
  ]);
  expect(await readUsageAverages(harness.db, [configOf('ada')])).toMatchObject([
    { games: 3, played_out: { games: 1, moves: 4 }, calls_per_move: 1, cost_per_call_usd: 0.01 },
  ]);
});

test("a tournament's leaderboard has its own matches, also those that repeat one played elsewhere", async () => {
  const harness = await startHarness();
  const tournament_id = randomUUID();
  expect(await ratingsIn(harness, tournament_id)).toEqual([]);
  await record(harness, game('ada', 'bob', X_WINS));
  await record(harness, game('ada', 'bob', X_WINS, { setup: { tournament_id } }));
  expect((await ratingsIn(harness))[0]).toMatchObject({ games: 2, distinct_games: 1 });
  expect((await ratingsIn(harness, tournament_id))[0]).toMatchObject({ games: 1, distinct_games: 1 });
});

const FORFEIT = [UNREADABLE, UNREADABLE];
const times = <Item>(count: number, make: () => Item[]) => Array.from({ length: count }, make).flat();

test('a record of 20 to 20 is rated level, though every loss is the same forfeit', async () => {
  const harness = await startHarness();
  const played = fc.sample(wholeGames, SEEDED).filter(({ length }) => length < 42);
  const wonBy = (side: number) => played.filter(({ length }) => length % 2 === side).slice(0, 10);
  await record(harness, [
    ...wonBy(1).flatMap((moves) => game('ada', 'bob', moves)),
    ...wonBy(0).flatMap((moves) => game('bob', 'ada', moves)),
    ...times(10, () => [...game('ada', 'bob', FORFEIT), ...game('bob', 'ada', [3, ...FORFEIT])]),
  ]);
  const level = { wins: 20, losses: 20, distinct_games: 22, rating: 1500 };
  expect(await ratingsIn(harness)).toMatchObject([level, level]);
});

test('playing the same games again narrows no interval', async () => {
  const harness = await startHarness();
  const round = () =>
    [game('ada', 'bob', X_WINS), game('bob', 'ada', X_WINS), game('ada', 'bob', DRAWN_GAME)].flatMap(
      (events) => [...events, graded(events, [4, 5])],
    );
  await record(harness, round());
  const [once] = await ratingsIn(harness);
  await record(harness, times(9, round));
  const often = (await ratingsIn(harness)).find(({ agent }) => agent === once!.agent)!;
  expect(often).toMatchObject({ games: 30, distinct_games: 3 });
  expect(often.high - often.low).toBeGreaterThanOrEqual(once!.high - once!.low);
  expect(often.accuracy_low).toBeCloseTo(once!.accuracy_low!);
});

test('games with less time count in their own table alone', async () => {
  const harness = await startHarness();
  const tournament_id = randomUUID();
  await record(harness, game('ada', 'bob', X_WINS, { setup: { tournament_id, own_table_only: true } }));
  expect(await ratingsIn(harness)).toEqual([]);
  expect(await readUsageAverages(harness.db, [configOf('ada')])).toEqual([]);
  expect((await ratingsIn(harness, tournament_id))[0]).toMatchObject({ wins: 1, own_table_only: true });
});

test('a pool of tournaments is rated as if they were one', async () => {
  const harness = await startHarness();
  const ids = [randomUUID(), randomUUID()];
  for (const [place, tournament_id] of ids.entries()) {
    for (const moves of [X_WINS, X_WINS, place ? DRAWN_GAME : OTHER_WIN]) {
      const events = game('ada', 'bob', moves, { setup: { tournament_id }, attempt: PRICED });
      await record(harness, [...events, graded(events, [2])]);
    }
  }
  const pooled = await ratingsIn(harness, ...ids);
  expect(pooled[0]).toMatchObject({ games: 6, distinct_games: 3 });
  expect(pooled).toEqual(await ratingsIn(harness));
});

test('each model behind an alias has its own row, in whatever order the games arrive', async () => {
  const on = (day: number, model: string | null, answers: Parameters<typeof game>[2]) => {
    const events = game('opus', 'bob', answers, { time: `2026-03-${10 + day}T00:00:00.000Z` });
    for (const { data } of events) if ('attempt' in data && data.player === 'X') data.attempt.model = model;
    return events;
  };
  const timeout = [{ fault: { kind: 'timeout', message: 'Late.' } }] as const;
  const changing = on(15, 'new', X_WINS);
  Object.assign((changing[1]!.data as { attempt: object }).attempt, { model: 'old' });
  const games = [
    on(0, null, timeout),
    on(1, 'old', X_WINS),
    on(8, null, timeout),
    on(9, 'new', X_WINS),
    on(10, 'new', OTHER_WIN),
    changing,
  ];
  for (const order of [games, games.toReversed()]) {
    const harness = await startHarness();
    for (const events of order) await record(harness, events);
    const rows = (await ratingsIn(harness)).filter(({ agent }) => agent === 'opus');
    expect(Object.fromEntries(rows.map(({ model, wins, losses }) => [model, [wins, losses]]))).toEqual({
      old: [1, 1],
      new: [2, 1],
      'new, old': [1, 0],
    });
    expect(await readProfile(harness.db, { agent: 'opus', model: 'old' })).toMatchObject({
      value: { rating: { games: 2 }, versions: [{ model: 'new, old' }, { model: 'new' }, { model: 'old' }] },
    });
    expect(await readProfile(harness.db, { agent: 'opus', model: 'odd' })).toMatchObject({
      problem: { detail: expect.stringContaining('played as odd') },
    });
  }
});
