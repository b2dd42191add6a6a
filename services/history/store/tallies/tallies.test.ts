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
const CUT_OFF = { fault: { kind: 'invalid_reply', cause: 'token_limit', message: 'Cut.' } } as const;
const BUSY = { fault: { kind: 'provider_unavailable', message: 'Later.' } } as const;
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
  expect(await readHabits(rig.db, ['ada', 'nobody'].map(configOf))).toEqual([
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
  expect(await readHabits(rig.db, [configOf('di')])).toMatchObject([
    { played_out: { games: 1, moves: 3 }, cost_per_call_usd: 0 },
  ]);
});

test('a cut reply, a full column and an unreadable reply are counted apart, as are the kinds of token', async () => {
  const rig = await startRig();
  const tokens = { input: 90, output: 10, cached_input: 60, cache_write: 0, reasoning: 7 };
  const answers = [0, 0, 0, 0, 0, 0, 0, 0, CUT_OFF, 1, 2, UNREADABLE, CUT_OFF];
  await record(rig, game('ada', 'bob', answers, { attempt: { ...PRICED, tokens } }));
  expect(await ratingsIn(rig)).toMatchObject([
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
  expect(await readHabits(rig.db, [configOf('ada')])).toMatchObject([
    { calls_per_move: 9 / 5, tokens_per_call: { input: 90, cached_input: 60 } },
  ]);
});

test('habits take the length of a game from those played out, and the cost of a call from those paid for', async () => {
  const rig = await startRig();
  await record(rig, [
    ...game('ada', 'bob', X_WINS, { attempt: PRICED }),
    ...game('ada', 'bob', [3, UNREADABLE, UNREADABLE], { attempt: PRICED }),
    ...game('ada', 'bob', [BUSY, BUSY, 3, UNREADABLE, UNREADABLE], { attempt: { cost_usd: 0 } }),
  ]);
  expect(await readHabits(rig.db, [configOf('ada')])).toMatchObject([
    { games: 3, played_out: { games: 1, moves: 4 }, calls_per_move: 1, cost_per_call_usd: 0.01 },
  ]);
});

test('history that was stored before cut replies were told apart is counted again', async () => {
  const rig = await startRig();
  const cut = {
    fault: { kind: 'invalid_reply', message: 'The reply was cut off at the token limit.' },
  } as const;
  const options = {
    setup: { tournament_id: randomUUID() },
    attempt: { ...PRICED, model: 'm\0"cause":"token_limit"', reply: JSON.stringify(cut) },
  };
  const won = game('ada', 'bob', [cut, 0, UNREADABLE, ...X_WINS.slice(1)], options);
  const unfinished = game('bob', 'ada', [cut, cut], options);
  await record(rig, [
    ...won,
    unusedCall(won, { cost_usd: 0 }),
    ...game('ada', 'bob', [0, 0, 0, 0, 0, 0, 0, 0, 0], { attempt: { cost_usd: 0 } }),
    ...game('bob', 'ada', DRAWN_GAME, { attempt: { prompt: null } }),
    ...game('ada', 'ada', [cut, ...X_WINS], options),
    ...game('ada', 'bob', [cut, REFUSED], options),
    ...unfinished.slice(0, 2),
  ]);
  const readTallies = () =>
    rig.db.selectFrom('tallies').selectAll().orderBy('scope').orderBy('config_id').execute();
  const expected = await readTallies();

  await sql`update match_events set call = replace(call::text, ',"cause":"token_limit"', '')::json`.execute(
    rig.db,
  );
  for (const { scope, config_id, tally } of expected) {
    const {
      playedOut,
      tokenParts,
      usage: { cutOff, columnFull, ...usage },
      spend: { free_calls, ...spend },
      ...rest
    } = tally;
    const old = { ...rest, spend, usage: { ...usage, unreadable: usage.unreadable + cutOff } };
    await rig.db
      .updateTable('tallies')
      .set({ tally: JSON.stringify(old) })
      .where('scope', '=', scope)
      .where('config_id', '=', config_id)
      .execute();
  }
  await MIGRATIONS['008-reply-faults']!.up(rig.db);
  expect(await readTallies()).toEqual(expected);

  await record(rig, unfinished.slice(2));
  expect((await ratingsIn(rig)).find(({ agent }) => agent === 'bob')).toMatchObject({
    token_limit_rate: 2 / 30,
    unreadable_rate: 1 / 30,
  });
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
