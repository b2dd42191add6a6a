import { sql } from 'kysely';
import { accept, type HistoryQuery, type MatchSummary, type Result } from '#contracts';
import { olderThan, printCursor } from './cursor.ts';
import type { Database } from './tables.ts';

/** Newest first. */
export async function listMatches(
  db: Database,
  { agent, tournament, status, limit, cursor }: HistoryQuery,
): Promise<Result<{ matches: MatchSummary[]; next_cursor: string | null }>> {
  const older = olderThan(cursor);
  if (!older.ok) return older;
  let page = db
    .selectFrom('matches')
    .select(['id', 'started_at', 'summary'])
    .where(older.value)
    .orderBy('started_at', 'desc')
    .orderBy('id', 'desc')
    .limit(limit + 1);
  if (status) page = page.where('status', '=', status);
  if (tournament) page = page.where('tournament_id', '=', tournament);
  // One ordered index scan for each side; an OR would sort all of the agent's matches.
  const sides = agent
    ? [page.where('agent_a', '=', agent), page.where('agent_b', '=', agent).where('agent_a', '<>', agent)]
    : [page];
  const { rows } = await sql<{ summary: MatchSummary }>`
    select summary from (${sql.join(sides, sql` union all `)}) as page
    order by started_at desc, id desc
    limit ${limit + 1}
  `.execute(db);
  const matches = rows.slice(0, limit).map((row) => row.summary);
  const last = matches.at(-1);
  return accept({ matches, next_cursor: last && rows.length > limit ? printCursor(last) : null });
}
