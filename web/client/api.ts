import type { z } from 'zod';
import { ApiClient, type Listing, MAX_PAGE_SIZE, type Paging } from '#contracts';

export const TIMEOUT_MS = 20_000;
/** The timeout of requests that carry a mission's files, however small the files are. */
export const UPLOAD_TIMEOUT_MS = 300_000;

/** The dashboard's API client. It has no token, because the session cookie authenticates its requests. */
export const api = new ApiClient('', undefined, { timeoutMs: TIMEOUT_MS, longTimeoutMs: UPLOAD_TIMEOUT_MS });

/** Reads pages until it has `limit` items, because the gateway shortens a page that holds long texts. */
export async function fetchListing<Item>(
  path: string,
  schema: z.ZodType<Item>,
  { limit, cursor, ...filter }: Paging,
): Promise<Listing<Item>> {
  const items: Item[] = [];
  let next = cursor;
  do {
    const paging = { limit: Math.min(limit - items.length, MAX_PAGE_SIZE), cursor: next };
    const page = await api.page(path, { ...filter, ...paging }, schema);
    items.push(...page.items);
    next = page.nextCursor ?? undefined;
  } while (next && items.length < limit);
  return { items, nextCursor: next ?? null };
}
