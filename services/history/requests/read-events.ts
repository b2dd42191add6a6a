import { type RawBuilder, sql } from 'kysely';
import type { z } from 'zod';
import {
  accept,
  type ChunkRequest,
  type MatchEvent,
  matchEventSchema,
  type Page,
  type PageRequest,
  type Result,
  type TextChunkEvent,
  textChunkEventSchema,
  type UnusedCallEvent,
  unusedCallEventSchema,
} from '#contracts';
import { PAGE_BYTES } from '../store/page-size.ts';
import type { Database } from '../store/tables.ts';

export function readEvents(
  db: Database,
  { match_id, offset }: PageRequest,
): Promise<Result<Page<MatchEvent>>> {
  const rest = sql`select event, index as position from match_events where match_id = ${match_id} order by index offset ${offset}`;
  return readPage(db, matchEventSchema, rest);
}

export function readUnusedCalls(
  db: Database,
  { match_id, offset }: PageRequest,
): Promise<Result<Page<UnusedCallEvent>>> {
  const rest = sql`select event, position from unused_calls where match_id = ${match_id} order by position offset ${offset}`;
  return readPage(db, unusedCallEventSchema, rest);
}

export async function readTextChunk(
  db: Database,
  { attempt_id, index }: ChunkRequest,
): Promise<Result<TextChunkEvent | null>> {
  const row = await db
    .selectFrom('text_chunks')
    .select('event')
    .where('attempt_id', '=', attempt_id)
    .where('index', '=', index)
    .executeTakeFirst();
  return accept(row ? textChunkEventSchema.parse(JSON.parse(row.event)) : null);
}

async function readPage<Item>(
  db: Database,
  schema: z.ZodType<Item>,
  rest: RawBuilder<unknown>,
): Promise<Result<Page<Item>>> {
  const { rows } = await sql<{ event: string; remaining: number }>`
    select event, remaining from (
      select event, position,
        count(*) over ()::integer as remaining,
        row_number() over (order by position) as place,
        sum(octet_length(event)) over (order by position) as bytes
      from (${rest}) as rest
    ) as sized
    where place = 1 or bytes <= ${PAGE_BYTES}
    order by position
  `.execute(db);
  const items = rows.map(({ event }) => schema.parse(JSON.parse(event)));
  return accept({ items, more: (rows[0]?.remaining ?? 0) > rows.length });
}
