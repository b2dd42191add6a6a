import { randomUUID } from 'node:crypto';
import { Kysely, PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { isCall, type MatchEvent, type MatchSetup, summaryOf } from '#contracts';
import { createDatabase } from '#harness/servers';
import { applyMigrations } from '#kit/postgres';
import { X_WINS } from '../../../contracts/testing/fixtures.ts';
import { callOf } from '../calls.ts';
import { listMatches } from '../requests/list-matches.ts';
import { silent, startHarness } from '../testing/harness.ts';
import { ratingsIn, record } from '../testing/record.ts';
import { game, graded, lastOf } from '../testing/records.ts';
import { Store } from './database.ts';
import { MIGRATIONS } from './migrations/index.ts';
import type { Database, Tables } from './tables.ts';
import { withTalliesLocked } from './tallies/count-matches.ts';

const CUT_OFF = {
  fault: { kind: 'invalid_reply', message: 'The reply was cut off at the token limit.' },
} as const;
const [HURRIED, GENEROUS] = [randomUUID(), randomUUID()];

const clocks = (timeout_a_ms: number, timeout_b_ms = timeout_a_ms) => ({ timeout_a_ms, timeout_b_ms });
const versusBot = { kind_b: 'builtin' } as const;

/** X, O, the setup, and where the match must count. */
const CASES: [string, string, Partial<MatchSetup>, 'overall' | 'own table' | 'nowhere'][] = [
  ['ada', 'bot', versusBot, 'overall'],
  ['ada', 'bot', { ...versusBot, opening: [6, 6] }, 'nowhere'],
  ['ada', 'bot', { ...versusBot, ...clocks(5000) }, 'nowhere'],
  ['ada', 'bot', { ...versusBot, ...clocks(100), tournament_id: HURRIED }, 'own table'],
  ['ada', 'bot', { ...versusBot, ...clocks(90_000), tournament_id: GENEROUS, opening: [6, 6] }, 'overall'],
  ['slow', 'bot', { ...versusBot, ...clocks(600_000, 60_000) }, 'overall'],
  ['slow', 'bot', versusBot, 'nowhere'],
  ['quick', 'bot', { ...versusBot, ...clocks(2000, 60_000) }, 'overall'],
  ['quick', 'rapid', clocks(2000), 'overall'],
  ['quick', 'rapid', clocks(300), 'nowhere'],
  ['ada', 'rapid', { ...clocks(100), tournament_id: HURRIED }, 'own table'],
];

const GAMES = CASES.map(([a, b, setup], place) =>
  game(a, b, [CUT_OFF, ...X_WINS], {
    setup,
    attempt: { model: `m\0${place % 2}`, reply: '"timeout_a_ms":1' },
  }),
);

/** A database as it was at migration 006, with totals that must not survive. */
async function upgradedFrom(games: MatchEvent[][]) {
  const { url, drop } = await createDatabase();
  const old = new Kysely<Tables>({
    dialect: new PostgresDialect({ pool: new pg.Pool({ connectionString: url }) }),
  });
  await applyMigrations(old, Object.fromEntries(Object.entries(MIGRATIONS).slice(0, 6)));
  for (const events of games) {
    const match = summaryOf(lastOf(events));
    const row = { ...match, last_index: events.length - 1, summary: match };
    const calls = events.map(
      (event) => isCall(event) && JSON.stringify({ ...callOf(event), cause: undefined }),
    );
    await sql`insert into matches select * from json_populate_record(null::matches, ${JSON.stringify(row)}::json)`.execute(
      old,
    );
    await old
      .insertInto('match_events')
      .values(
        events.map((event, index) => ({
          match_id: match.id,
          index,
          seq: 1,
          event: JSON.stringify(event),
          call: calls[index] || null,
        })),
      )
      .execute();
    await old
      .insertInto('gradings')
      .values({ match_id: match.id, grading: JSON.stringify(graded(events, [2]).data) })
      .execute();
    await old.insertInto('counted_matches').values({ match_id: match.id, graded: true }).execute();
  }
  await sql`insert into meetings values ('overall', 'stale', 'rows', '{}', '{}')`.execute(old);
  await old.destroy();
  const replicas = [new Store(url, silent), new Store(url, silent)];
  onTestFinished(() => Promise.all(replicas.map((store) => store.close())).then(drop));
  return (await Promise.all(replicas.map((store) => store.open())))[0]!;
}

async function verdictsIn(db: Database) {
  const listed = await listMatches(db, { limit: 50 });
  return GAMES.map(([first]) => {
    const match = listed.ok ? listed.value.matches.find(({ id }) => id === first!.subject) : undefined;
    return match?.own_table_only ? 'own table' : match?.rated ? 'overall' : 'nowhere';
  });
}

test('stored matches are rated again, and those that are still in the log get the same rule', async () => {
  const expected = CASES.map((row) => row[3]);
  const db = await upgradedFrom(GAMES);
  expect(await verdictsIn(db)).toEqual(expected);
  const ratings = await ratingsIn({ db });
  expect(ratings.reduce((sum, { wins }) => sum + wins, 0)).toBe(5);
  expect(ratings.filter(({ agent }) => agent === 'quick')).toMatchObject([
    { games: 1, graded_games: 1, token_limit_rate: 1 / 5 },
    { games: 1 },
  ]);
  expect((await ratingsIn({ db }, HURRIED))[0]).toMatchObject({ own_table_only: true });

  const late = { ...(await startHarness()), db: await upgradedFrom(GAMES.slice(0, 2)) };
  for (const events of GAMES) await record(late, [...events, graded(events, [2])]);
  expect(await verdictsIn(late.db)).toEqual(expected);
  expect(await ratingsIn(late)).toEqual(ratings);
});

test('a match that states its handicap is taken at its word', async () => {
  const harness = await startHarness();
  await record(harness, game('ada', 'bob', X_WINS));
  await record(harness, game('ada', 'bob', X_WINS, { setup: { ...clocks(500), own_table_only: false } }));
  expect((await ratingsIn(harness))[0]).toMatchObject({ games: 2 });
});

test('a long recount is owned up to, and holds back only history', async () => {
  const { db, databaseUrl } = await startHarness();
  const store = new Store(databaseUrl, silent, 1);
  onTestFinished(() => store.close());
  const ask = () => store.answer((open) => listMatches(open, { limit: 1 }));
  await withTalliesLocked(db, async () => {
    void store.open();
    await expect.poll(() => store.isInLongRecount).toBe(true);
    expect(await ask()).toMatchObject({
      problem: { status: 503, detail: expect.stringContaining('rating') },
    });
  });
  await expect.poll(ask).toMatchObject({ ok: true });
});
