/** Lists are ordered by start and id. A cursor is a row's place in that order, so new rows shift no page. */
import { type RawBuilder, sql } from 'kysely';
import { z } from 'zod';
import { accept, type Result, refuse } from '#contracts';

const cursorSchema = z.tuple([z.iso.datetime().regex(/^[12]/), z.uuid()]);

export const BAD_CURSOR = refuse(400, "cursor: use the one in the previous page's Link header, unchanged");

export function printCursor({ started_at, id }: { started_at: string; id: string }): string {
  return Buffer.from(`${started_at} ${id}`).toString('base64url');
}

/** The condition that a row is older than the cursor's. With no cursor, every row meets it. */
export function olderThan(cursor: string | undefined): Result<RawBuilder<boolean>> {
  if (cursor === undefined) return accept(sql`true`);
  const place = cursorSchema.safeParse(Buffer.from(cursor, 'base64url').toString().split(' ')).data;
  return place ? accept(sql`(started_at, id) < (${place[0]}::timestamptz, ${place[1]}::uuid)`) : BAD_CURSOR;
}
