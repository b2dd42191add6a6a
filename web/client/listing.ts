import type { z } from 'zod';
import { type Listing, MAX_PAGE_SIZE, type Paging } from '#contracts';
import { stringifySearch } from '../search.ts';
import { nextCursorOf, request } from './http.ts';

/** Follows `Link` until it has `limit` items, since a page of long texts is cut short. */
export async function fetchListing<Item>(
  path: string,
  schema: z.ZodType<Item>,
  { limit, cursor, ...filter }: Paging,
): Promise<Listing<Item>> {
  const items: Item[] = [];
  let next = cursor;
  do {
    const paging = { limit: Math.min(limit - items.length, MAX_PAGE_SIZE), cursor: next };
    const response = await request(path + stringifySearch({ ...filter, ...paging }));
    items.push(...schema.array().parse(await response.json()));
    next = nextCursorOf(response.headers.get('Link')) ?? undefined;
  } while (next && items.length < limit);
  return { items, nextCursor: next ?? null };
}
