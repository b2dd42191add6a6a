/**
 * A page costs the same however many matches are stored, whatever its filters. Each index is ordered by its
 * key, then status, then start. So a page is merged from the heads of a few short scans, one for each status.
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

/** Newest first. */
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
    // An agent's matches are sifted from the tournament's, whose number has a limit.
    return tournament.map((id) => {
      const { where, order } = scanBy('tournament_id', id);
      return { where: agent ? sql`${where} and ${agent} = any(array[agent_a, agent_b])` : where, order };
    });
  }
  if (agent) return [scanBy('agent_a', agent), scanBy('agent_b', agent)];
  return [{ where: sql`true`, order: NEWEST_FIRST }];
}

/**
 * With a plain `=`, Postgres may walk all matches from the newest, in the hope of meeting a common value soon,
 * which fails for an agent that has retired. With `any`, only the column's own index gives this order.
 */
function scanBy(column: 'agent_a' | 'agent_b' | 'tournament_id', value: string): Scan {
  const key = sql.ref(column);
  return { where: sql`${key} = any(${[value]})`, order: sql`${key} desc, ${NEWEST_FIRST}` };
}
