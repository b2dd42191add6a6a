import { sql } from 'kysely';
import type { z } from 'zod';
import {
  accept,
  type ChunkRequest,
  matchEventSchema,
  type Page,
  type PageRequest,
  type Result,
  type TextChunkEvent,
  textChunkEventSchema,
  unusedCallEventSchema,
} from '#contracts';
import { PAGE_BYTES } from '../store/page-size.ts';
import type { Database } from '../store/tables.ts';

export const readEvents = pageReader(matchEventSchema, 'match_events', 'index');
export const readUnusedCalls = pageReader(unusedCallEventSchema, 'unused_calls', 'position');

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

/** Makes the function that reads one page of a match's rows in `table`, ordered by the column `order`. */
function pageReader<Item>(
  schema: z.ZodType<Item>,
  table: 'match_events' | 'unused_calls',
  order: 'index' | 'position',
): (db: Database, request: PageRequest) => Promise<Result<Page<Item>>> {
  return async (db, { match_id, offset }) => {
    const rest = sql`
      select event, ${sql.ref(order)} as position from ${sql.table(table)}
      where match_id = ${match_id} order by position offset ${offset}
    `;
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
  };
}
