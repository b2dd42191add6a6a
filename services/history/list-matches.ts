import { type SelectQueryBuilder, sql } from 'kysely';
import { z } from 'zod';
import { accept, type HistoryQuery, type MatchSummary, matchIdSchema, type Result, refuse } from '#contracts';
import type { Database, Tables } from './tables.ts';

const cursorSchema = z.tuple([z.iso.datetime().regex(/^[12]/), matchIdSchema]);
type Cursor = z.infer<typeof cursorSchema>;

type PageQuery = SelectQueryBuilder<
  Tables,
  'matches',
  { id: string; started_at: Date; summary: MatchSummary }
>;

/** Newest first. The cursor is the last row's place in that order, so new matches shift no page. */
export async function listMatches(
  db: Database,
  query: HistoryQuery,
): Promise<Result<{ matches: MatchSummary[]; next_cursor: string | null }>> {
  const cursor = query.cursor === undefined ? null : parseCursor(query.cursor);
  if (cursor === undefined)
    return refuse(400, "cursor: use the one in the previous page's Link header, unchanged");
  const page = pageQuery(db, query, cursor);
  // One ordered index scan for each side; an OR would sort all of the agent's matches.
  const { agent } = query;
  const sides = agent
    ? [page.where('agent_a', '=', agent), page.where('agent_b', '=', agent).where('agent_a', '<>', agent)]
    : [page];
  const { rows } = await sql<{ summary: MatchSummary }>`
    select summary from (${sql.join(sides, sql` union all `)}) as page
    order by started_at desc, id desc
    limit ${query.limit + 1}
  `.execute(db);
  const matches = rows.slice(0, query.limit).map((row) => row.summary);
  const last = matches.at(-1);
  return accept({ matches, next_cursor: last && rows.length > query.limit ? printCursor(last) : null });
}

function pageQuery(db: Database, { status, limit }: HistoryQuery, cursor: Cursor | null): PageQuery {
  let page = db
    .selectFrom('matches')
    .select(['id', 'started_at', 'summary'])
    .orderBy('started_at', 'desc')
    .orderBy('id', 'desc')
    .limit(limit + 1);
  if (status) page = page.where('status', '=', status);
  if (cursor)
    page = page.where(sql<boolean>`(started_at, id) < (${cursor[0]}::timestamptz, ${cursor[1]}::uuid)`);
  return page;
}

function printCursor({ started_at, id }: MatchSummary): string {
  return Buffer.from(`${started_at} ${id}`).toString('base64url');
}

function parseCursor(text: string): Cursor | undefined {
  return cursorSchema.safeParse(Buffer.from(text, 'base64url').toString().split(' ')).data;
}
