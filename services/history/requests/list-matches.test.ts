import { Kysely, Migrator, PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type HistoryQuery, matchStatusSchema } from '#contracts';
import { createDatabase } from '#harness/servers';
import { printCursor } from '../store/cursor.ts';
import { Store } from '../store/database.ts';
import { MIGRATIONS } from '../store/migrations/index.ts';
import type { Database, Tables } from '../store/tables.ts';
import { silent } from '../testing/harness.ts';
import { listMatches } from './list-matches.ts';

const TOURNAMENT = '00000000-0000-4000-8000-00000000000a';
const LIMIT = 5;

/** Oldest first, and lopsided in every way that could tempt Postgres into a long scan. */
const ROWS = (
  [
    [10, 'rare', 'ada', 'finished', null],
    [10, 'ada', 'bob', 'playing', TOURNAMENT],
    [600, 'bob', 'ada', 'finished', TOURNAMENT],
    [1500, 'retired', 'ada', 'finished', null],
    [1000, 'bob', 'human', 'cancelled', null],
    [1500, 'loner', 'loner', 'finished', null],
  ] as const
)
  .flatMap(([count, agent_a, agent_b, status, tournament_id]) =>
    Array.from({ length: count }, () => ({ agent_a, agent_b, status, tournament_id })),
  )
  .map((row, place) => ({
    ...row,
    id: `00000000-0000-4000-8000-${String(place).padStart(12, '0')}`,
    started_at: new Date(Date.UTC(2026, 0, 1, 0, 0, Math.floor(place / 3))).toISOString(),
  }));

const QUERIES = [undefined, 'rare', 'retired', 'loner', 'ada', 'nobody'].flatMap((agent) =>
  [undefined, [TOURNAMENT]].flatMap((tournament) =>
    [undefined, ...matchStatusSchema.options].flatMap((status) =>
      [undefined, ROWS[1000]].map((from) => ({ agent, tournament, status, from })),
    ),
  ),
);

let db: Database;
let close: () => Promise<void>;
afterAll(() => close());

/** The rows are stored before the indexes' migration, as a user's would be. */
beforeAll(async () => {
  const { url, drop } = await createDatabase();
  const old = new Kysely<Tables>({
    dialect: new PostgresDialect({ pool: new pg.Pool({ connectionString: url }) }),
  });
  await new Migrator({ db: old, provider: { getMigrations: async () => MIGRATIONS } }).migrateTo(
    '004-tallies',
  );
  const rest = { last_index: 0, config_a: '', config_b: '', rated: true };
  const rows = ROWS.map((row) => ({ ...row, ...rest, summary: row }));
  await sql`insert into matches select * from json_populate_recordset(null::matches, ${JSON.stringify(rows)})`.execute(
    old,
  );
  await old.destroy();
  const store = new Store(url, silent);
  close = () => store.close().then(drop);
  db = await store.open();
  await sql`analyze matches`.execute(db);
});

/** A page, and how many rows Postgres fetched for it. */
function list(query: HistoryQuery) {
  return db.transaction().execute(async (transaction) => {
    const fetched = async () => {
      const { rows } = await sql<{ count: string }>`
        select seq_tup_read + idx_tup_fetch as count from pg_stat_xact_user_tables where relname = 'matches'
      `.execute(transaction);
      return Number(rows[0]?.count);
    };
    const before = await fetched();
    const page = await listMatches(transaction, query);
    return { matches: page.ok && page.value.matches, rowsRead: (await fetched()) - before };
  });
}

test('every mix of filters gives the right page, from a bounded number of rows', async () => {
  for (const { from, ...filters } of QUERIES) {
    const { agent, tournament, status } = filters;
    const expected = ROWS.slice(0, from && ROWS.indexOf(from))
      .filter((row) => !agent || row.agent_a === agent || row.agent_b === agent)
      .filter((row) => (!tournament || row.tournament_id) && (!status || row.status === status));
    const { matches, rowsRead } = await list({ ...filters, limit: LIMIT, cursor: from && printCursor(from) });
    const about = JSON.stringify({ ...filters, from: from?.id });
    expect(matches, about).toEqual(
      expected
        .reverse()
        .slice(0, LIMIT)
        .map((match) => ({ ...match, voided: false })),
    );
    expect(rowsRead, about).toBeLessThan(agent && tournament ? 700 : 60);
  }
});
