import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { type MatchEvent, RESULT_LOG, type ResultEvent, type UnusedCallEvent } from '#contracts';
import { EventLog } from '#kit';
import { DRAWN_GAME, X_WINS } from '../../../../contracts/testing/fixtures.ts';
import { readHabits, readLeaderboard, readProfile } from '../../requests/ratings.ts';
import { configOf, delivered, game, graded, tournamentEvent, unusedCall } from '../../testing/records.ts';
import { type Rig, silent, startRig } from '../../testing/rig.ts';
import { recordGradings } from '../gradings.ts';
import { MIGRATIONS } from '../migrations/index.ts';
import { recordEvents, recordUnusedCalls } from '../record-events.ts';
import { recordTournaments } from '../tournaments.ts';

type AnyEvent = MatchEvent | ResultEvent | UnusedCallEvent;

const OTHER_WIN = [2, 3, 2, 3, 2, 3, 2];
const UNREADABLE = { fault: { kind: 'invalid_reply', message: 'No column.' } } as const;
const REFUSED = { fault: { kind: 'provider_refused', message: 'No credit.' } } as const;
const PRICED = { cost_usd: 0.01, tokens: { input: 90, output: 10 }, latency_ms: 200, model: 'm-1' };
const LATER = '2026-02-01T00:00:00.000Z';

async function record({ db, bus }: Rig, events: AnyEvent[]) {
  const from = <Event>(prefix: string) =>
    events.filter(({ type }) => type.startsWith(prefix)).map((event) => delivered(event as Event));
  await Promise.all([
    recordEvents(db, new EventLog(bus, RESULT_LOG), from<MatchEvent>('agora.match'), silent),
    recordGradings(db, from<ResultEvent>('agora.result')),
    recordUnusedCalls(db, from<UnusedCallEvent>('agora.call')),
  ]);
}

async function ratingsIn({ db }: Rig, tournament?: string) {
  const read = await readLeaderboard(db, { tournament });
  return read.ok ? read.value : expect.fail(read.problem.detail);
}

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
  const [orderly, chaotic] = [await startRig(), await startRig()];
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
    accuracy: 23 / 24,
    blunder_rate: 1 / 24,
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

  // Tallies that were stored before they counted graded games.
  await sql`update tallies set tally = (tally::jsonb - 'graded')::json`.execute(orderly.db);
  await MIGRATIONS['006-graded-games']!.up(orderly.db);
  expect(await ratingsIn(orderly)).toEqual([ada, bob]);
});

test('a rating belongs to a configuration, and self-play and unrated matches count for none', async () => {
  const rig = await startRig();
  await record(rig, [
    ...game('ada', 'bob', X_WINS),
    ...game('ada', 'bob', [3, ...X_WINS], { setup: { config_a: configOf('edited') }, time: LATER }),
    ...game('twin', 'bob', OTHER_WIN, { setup: { config_a: configOf('ada') }, time: LATER }),
    ...game('ada', 'twin', X_WINS, { setup: { config_b: configOf('ada') } }),
    ...game('cy', 'cy', X_WINS, { setup: { config_b: configOf('cy again') } }),
    ...game('di', 'bob', [REFUSED]),
    ...game('ed', 'bob', [3]),
  ]);

  expect(await ratingsIn(rig)).toMatchObject([
    { agent: 'twin', aliases: ['ada'], config_id: configOf('ada'), wins: 2, games: 2 },
    { agent: 'bob', games: 3 },
    { agent: 'ada', aliases: [], config_id: configOf('edited'), losses: 1 },
  ]);
  expect(await readProfile(rig.db, { agent: 'ada' })).toMatchObject({
    value: { config_id: configOf('edited') },
  });
  expect(await readProfile(rig.db, { agent: 'ada', config_id: configOf('ada') })).toMatchObject({
    value: { rating: { wins: 2 } },
  });
  expect(await readProfile(rig.db, { agent: 'di' })).toMatchObject({
    value: { rating: null, head_to_head: [] },
  });
  for (const unknown of [{ agent: 'nobody' }, { agent: 'ada', config_id: configOf('bob') }])
    expect(await readProfile(rig.db, unknown)).toMatchObject({ problem: { status: 404 } });
});

test('an unknown cost is null, a built-in bot is free, and habits go by what is known', async () => {
  const rig = await startRig();
  await record(rig, [
    ...game('ada', 'bob', X_WINS, { attempt: PRICED }),
    ...game('ada', 'bob', OTHER_WIN, { attempt: { latency_ms: 100 } }),
    ...game('cy', 'di', X_WINS, { attempt: { prompt: null } }),
  ]);
  const ratings = await ratingsIn(rig);
  expect(ratings.find(({ agent }) => agent === 'ada')).toMatchObject({
    cost_per_game_usd: null,
    tokens_per_game: null,
    accuracy: null,
  });
  expect(ratings.find(({ agent }) => agent === 'cy')).toMatchObject({
    cost_per_game_usd: 0,
    tokens_per_game: 0,
  });
  expect(ratings.map(({ group }) => group)).toEqual([1, 1, 2, 2]);
  expect(await readHabits(rig.db, ['ada', 'nobody'].map(configOf))).toEqual([
    {
      config_id: configOf('ada'),
      games: 2,
      calls_per_game: 4,
      mean_latency_ms: 150,
      tokens_per_call: PRICED.tokens,
      cost_per_call_usd: 0.01,
    },
  ]);
  expect(await readHabits(rig.db, [configOf('di')])).toMatchObject([
    { calls_per_game: 3, cost_per_call_usd: 0 },
  ]);
});

test("a tournament's leaderboard has its own matches, also those that repeat one played elsewhere", async () => {
  const rig = await startRig();
  const tournament_id = randomUUID();
  expect(await readLeaderboard(rig.db, { tournament: tournament_id })).toMatchObject({
    problem: { status: 404 },
  });
  await recordTournaments(rig.db, [delivered(tournamentEvent(tournament_id, 0))]);
  expect(await ratingsIn(rig, tournament_id)).toEqual([]);
  await record(rig, game('ada', 'bob', X_WINS));
  await record(rig, game('ada', 'bob', X_WINS, { setup: { tournament_id } }));
  expect((await ratingsIn(rig))[0]).toMatchObject({ games: 2, distinct_games: 1 });
  expect((await ratingsIn(rig, tournament_id))[0]).toMatchObject({ games: 1, distinct_games: 1 });
});
