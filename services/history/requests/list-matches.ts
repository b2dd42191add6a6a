/**
 * Lists matches in time that does not grow with the table. Each index is ordered by its column, then status, then
 * start time, so a page is merged from a few short index scans, one for each status.
 */
import { type RawBuilder, sql } from 'kysely';
import { accept, type HistoryQuery, type MatchSummary, matchStatusSchema, type Result } from '#contracts';
import { olderThan, printCursor } from '../store/cursor.ts';
import type { Database } from '../store/tables.ts';
import { withVoidMarks } from '../store/voids.ts';

interface Scan {
  where: RawBuilder<unknown>;
  order: RawBuilder<unknown>;
}

const NEWEST_FIRST = sql`started_at desc, id desc`;

/** One page of the matches that pass the filters, newest first. */
export async function listMatches(
  db: Database,
  query: HistoryQuery,
): Promise<Result<{ matches: MatchSummary[]; next_cursor: string | null }>> {
  const { status, limit, cursor } = query;
  const older = olderThan(cursor);
  if (!older.ok) return older;
  const heads = scansFor(query).map(
    ({ where, order }) => sql`(
      select id, started_at, summary from matches
      where ${where} and status = wanted.status and ${older.value}
      order by ${order} limit ${limit + 1}
    )`,
  );
  // Distinct, since an agent that plays itself is found on both sides.
  const { rows } = await sql<{ summary: MatchSummary }>`
    select distinct on (started_at, id) summary
    from unnest(${status ? [status] : matchStatusSchema.options}::text[]) as wanted (status),
      lateral (${sql.join(heads, sql` union all `)}) as heads
    order by ${NEWEST_FIRST} limit ${limit + 1}
  `.execute(db);
  const matches = await withVoidMarks(
    db,
    rows.slice(0, limit).map((row) => row.summary),
  );
  const last = matches.at(-1);
  return accept({ matches, next_cursor: last && rows.length > limit ? printCursor(last) : null });
}

export async function readStoredMatch(db: Database, id: string): Promise<Result<MatchSummary | null>> {
  const row = await db.selectFrom('matches').select('summary').where('id', '=', id).executeTakeFirst();
  return accept(row?.summary ?? null);
}

function scansFor({ agent, tournament }: HistoryQuery): Scan[] {
  if (tournament) {
    // Filtering a tournament's matches by agent needs no index, since a tournament's size is limited.
    return tournament.map((id) => {
      const { where, order } = scanBy('tournament_id', id);
      return { where: agent ? sql`${where} and ${agent} = any(array[agent_a, agent_b])` : where, order };
    });
  }
  if (agent) return [scanBy('agent_a', agent), scanBy('agent_b', agent)];
  return [{ where: sql`true`, order: NEWEST_FIRST }];
}

/**
 * Uses `= any(…)` to force the column's index. With a plain `=`, Postgres may scan all matches from the newest,
 * expecting to meet a common value soon, which is slow for an agent that no longer plays.
 */
function scanBy(column: 'agent_a' | 'agent_b' | 'tournament_id', value: string): Scan {
  const key = sql.ref(column);
  return { where: sql`${key} = any(${[value]})`, order: sql`${key} desc, ${NEWEST_FIRST}` };
}
