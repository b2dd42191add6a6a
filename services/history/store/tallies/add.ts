/** Adds to the running totals. They are read, summed and written back, so the caller must hold the tallies' lock. */
import { type RawBuilder, sql } from 'kysely';
import type { MatchSummary } from '#contracts';
import { addCounts, addTallies } from '../../ratings/tally.ts';
import type { Database } from '../tables.ts';
import type { ScopedMeeting, ScopedTally } from './shares.ts';

export async function addToTallies(db: Database, additions: ScopedTally[]): Promise<void> {
  if (additions.length === 0) return;
  const stored = await db
    .selectFrom('tallies')
    .selectAll()
    .where(isAmong(additions, ['scope', 'config_id']))
    .execute();
  const totals = sumBy([...stored, ...additions], ['scope', 'config_id'], (a, b) => ({
    ...a,
    tally: addTallies(a.tally, b.tally),
  }));
  await db
    .insertInto('tallies')
    .values(totals.map((row) => ({ ...row, tally: JSON.stringify(row.tally) })))
    .onConflict((conflict) =>
      conflict.columns(['scope', 'config_id']).doUpdateSet(({ ref }) => ({ tally: ref('excluded.tally') })),
    )
    .execute();
}

export async function addToMeetings(db: Database, additions: ScopedMeeting[]): Promise<void> {
  if (additions.length === 0) return;
  const key = ['scope', 'config_a', 'config_b'] as const;
  const stored = await db.selectFrom('meetings').selectAll().where(isAmong(additions, key)).execute();
  const totals = sumBy([...stored, ...additions], key, (a, b) => ({
    ...a,
    results: addCounts(a.results, b.results),
    distinct_results: addCounts(a.distinct_results, b.distinct_results),
  }));
  await db
    .insertInto('meetings')
    .values(
      totals.map((row) => ({
        ...row,
        results: JSON.stringify(row.results),
        distinct_results: JSON.stringify(row.distinct_results),
      })),
    )
    .onConflict((conflict) =>
      conflict.columns(key).doUpdateSet(({ ref }) => ({
        results: ref('excluded.results'),
        distinct_results: ref('excluded.distinct_results'),
      })),
    )
    .execute();
}

/** Every ended match counts here, rated or not, and once for a version that played itself. */
export async function addToVersions(db: Database, matches: MatchSummary[]): Promise<void> {
  if (matches.length === 0) return;
  const seats = matches.flatMap(({ id, agent_a, agent_b, config_a, config_b, started_at }) => [
    sql`(${id}, ${agent_a}, ${config_a}, ${started_at}::timestamptz)`,
    sql`(${id}, ${agent_b}, ${config_b}, ${started_at}::timestamptz)`,
  ]);
  await sql`
    insert into versions (agent, config_id, games, last_played_at)
    select agent, config_id, count(distinct match_id), max(started_at)
    from (values ${sql.join(seats)}) as seats (match_id, agent, config_id, started_at)
    group by agent, config_id
    on conflict (agent, config_id) do update set
      games = versions.games + excluded.games,
      last_played_at = greatest(versions.last_played_at, excluded.last_played_at)
  `.execute(db);
}

/** The condition that a row has the key of one of these. */
function isAmong<Column extends string>(
  rows: readonly Record<NoInfer<Column>, string>[],
  key: readonly Column[],
): RawBuilder<boolean> {
  const lists = key.map((column) => sql`${rows.map((row) => row[column])}::text[]`);
  return sql`(${sql.join(key.map((column) => sql.ref(column)))}) in (select * from unnest(${sql.join(lists)}))`;
}

/** One row for each key. */
function sumBy<Row>(rows: readonly Row[], key: readonly (keyof Row)[], add: (a: Row, b: Row) => Row): Row[] {
  const totals = new Map<string, Row>();
  for (const row of rows) {
    const id = key.map((column) => row[column]).join(' ');
    const total = totals.get(id);
    totals.set(id, total ? add(total, row) : row);
  }
  return [...totals.values()];
}
